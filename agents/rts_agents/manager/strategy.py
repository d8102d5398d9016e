"""The second half of our strategy manager: how large an army, of what, and when it attacks."""

import math

from rts_agents.manager.base import STRATEGY
from rts_agents.manager.economy import GrowingStrategy
from rts_agents.manager.messages import (
    ARMY,
    DEFENCE,
    HALLS,
    MAGES,
    TECH,
    UPGRADES,
    ArmyOrder,
    Setback,
    Shares,
)
from rts_agents.planner import Act, Parallel, Sequential, Step, Subgoal, Wait, daemon
from rts_gym.game.state import MAX_UNITS
from rts_gym.rules.tables import TICKS_PER_SECOND


class PlanningStrategy(GrowingStrategy):
    """It keeps just enough of an army to be safe, and puts the rest into workers and mages."""

    MOST_HELPERS = 30  # workers, in the defence of the base
    WORKERS_PER_BARRACKS = 6  # it can keep no more of them at work
    FEW_SOLDIERS = 3  # so few tell little of the enemy's army
    LEAST_SHARE = 0.1
    REGROUP_TICKS = 600
    FULL_ARMY = MAX_UNITS - 15  # units, with the workers
    LAST_CALL_TICKS = 20 * 60 * TICKS_PER_SECOND  # before the end, it attacks at ever worse odds

    mainstay = "archer"  # the soldier of which it makes most

    @daemon(priority=STRATEGY)
    def keep_guard(self) -> None:
        """Enough soldiers to hold the base. They wait only for a mage tower that is nearly due."""
        if not self.is_informed() or self.is_attacking():
            return
        intel = self.intel
        missing = self.needed_guard() - intel.strength
        if missing <= 0 or (missing := missing - self.strength(intel.coming)) <= 0:
            return
        is_tower_due = intel.total("castle") and not self.has("mage_tower")
        priority = TECH if is_tower_due or self.guard_share() < 1 else DEFENCE
        most = min(intel.own["peasant"] // self.WORKERS_PER_BARRACKS, self.MOST_BARRACKS)
        barracks = min(1 + int(missing / self.numbers.guard_per_barracks), most)
        self.request("barracks", max(barracks, 1), priority)
        self.request_mill(priority)
        if self.has("mage_tower"):
            self.request("mage", intel.total("mage") + 1, MAGES)
        name = self.mainstay if self.is_unlocked(self.mainstay) else "footman"
        soldiers = math.ceil(missing / max(self.items[name].field_worth, 1))
        self.request(name, intel.total(name) + min(soldiers, intel.own["barracks"]), priority)

    def needed_guard(self) -> float:
        """Less what its workers add, and what it can train while the enemy is on the way."""
        intel, numbers = self.intel, self.numbers
        helpers = min(intel.own["peasant"], self.MOST_HELPERS)
        needed = self.wanted_guard() - numbers.worker_worth * helpers
        if not intel.threat:
            needed -= numbers.guard_per_tile * intel.base_distance
        return needed * self.guard_share()

    def wanted_guard(self) -> float:
        ratio = self.numbers.alarm_guard_ratio if self.intel.threat else self.numbers.guard_ratio
        return ratio * self.intel.likely_enemy_worth

    def guard_share(self) -> float:
        """Between its keep and its first mage it takes a risk, the greater the longer the road."""
        intel = self.intel
        if intel.threat or intel.total("mage") or not intel.total("keep"):
            return 1
        return min(self.numbers.unguarded_tiles / max(intel.base_distance, 1), 1)

    @daemon(priority=STRATEGY)
    def improve_archers(self) -> Step | None:
        if not self.has_opened or self.has("arrow_2"):
            return None
        return Sequential(
            Wait(self.has, "archer", self.numbers.archers_per_upgrade),
            self.research("arrow_1"),
            Wait(self.has, "archer", 2 * self.numbers.archers_per_upgrade),
            self.research("arrow_2"),
        )

    @daemon(priority=STRATEGY)
    def improve_brawlers(self) -> Step | None:
        if not self.has_opened or (self.has("sword_2") and self.has("shield_2")):
            return None
        return Sequential(
            Wait(self.has_brawlers, self.numbers.brawlers_per_upgrade),
            self.research("sword_1", "shield_1"),
            Wait(self.has_brawlers, 2 * self.numbers.brawlers_per_upgrade),
            self.research("shield_2", "sword_2"),
        )

    def has_brawlers(self, count: float) -> bool:
        intel = self.intel
        return intel.own["footman"] + intel.own["knight"] >= count

    def research(self, *names: str) -> Step:
        return Parallel(*(Subgoal(self.achieve, name, 1, UPGRADES) for name in names))

    @daemon(priority=STRATEGY)
    def choose_army(self) -> Step | None:
        if not self.has_opened:
            return None
        shares = {name: round(share, 1) for name, share in self.army_shares().items()}
        shares = {name: share for name, share in shares.items() if share >= self.LEAST_SHARE}
        quick = [name for name in ("archer", "knight") if name in shares]
        self.mainstay = max(quick, key=shares.__getitem__, default="archer")
        for name in shares:
            for need in self.items[name].needs:
                self.request(need, 1, HALLS)
        self.tell(
            Shares(
                tuple(shares.items()) if self.is_arming() else (),
                DEFENCE if self.is_attacking() else ARMY,
                wants_mages=self.intel.total("castle") > 0,
            )
        )
        return Wait(self.has_reached, self.view.tick + self.REVIEW_TICKS)

    def army_shares(self) -> dict[str, float]:
        """Archers, who kite footmen and reach flyers; knights, who keep riders off the mages."""
        numbers, enemy = self.numbers, self.intel.enemy
        seen = self.intel.enemy_soldiers + self.FEW_SOLDIERS
        riders, flyers = enemy["knight"] + enemy["paladin"], enemy["gryphon_rider"]
        knights = numbers.knight_share + (numbers.knights_v_riders * riders - flyers) / seen
        can_ride = self.has("stables") and self.has("blacksmith")
        is_sky_safe = self.has("keep") and not enemy["archer"] + enemy["mage"]
        others = {
            "knight": min(max(knights, 0), 1) * can_ride,
            "ballista": numbers.ballistas_v_archers * enemy["archer"] / seen,
            "gryphon_rider": numbers.gryphon_share * is_sky_safe,
        }
        return {"archer": 1 - sum(others.values())} | others

    @daemon(priority=STRATEGY)
    def time_attack(self) -> Step | None:
        if not self.has_opened or not self.is_strong_enough():
            return None
        return Sequential(
            Act(self.tell, ArmyOrder("attack")),
            Wait(self.has_setback, self.view.tick),
            Act(self.tell, ArmyOrder("defend")),
            Subgoal(self.regroup),
        )

    def is_strong_enough(self) -> bool:
        intel = self.intel
        if intel.soldiers == 0 or (intel.threat and intel.threat.strength > intel.strength / 4):
            return False
        if intel.soldiers + intel.own["peasant"] >= self.FULL_ARMY:
            return True
        ratio, least = self.attack_terms()
        needed = max(ratio * (intel.likely_enemy_worth + intel.enemy_tower_worth), least)
        ticks_left = self.view.rules.spec.game.time_limit - self.view.tick
        return intel.strength >= needed * min(ticks_left / self.LAST_CALL_TICKS, 1) ** 2

    def attack_terms(self) -> tuple[float, float]:
        """The ratio to the enemy's army, and the least worth, with which to set out."""
        return self.numbers.attack_ratio, self.numbers.least_attack_worth

    def has_setback(self, since: int) -> bool:
        setback = self.memory.first(Setback)
        return (setback is not None and setback.tick >= since) or self.intel.soldiers == 0

    def regroup(self) -> Step | None:
        return Wait(self.has_reached, self.view.tick + self.REGROUP_TICKS)
