"""Our strategy manager. It sets goals, and plans each by breaking it into its prerequisites."""

import functools
import math

import numpy as np

from rts_agents.manager.base import STRATEGY
from rts_agents.manager.messages import ArmyOrder, Ratio, Setback, Shares
from rts_agents.manager.strategy_2008 import UPGRADES, Strategy
from rts_agents.planner import Act, Parallel, Sequential, Step, Subgoal, Wait, daemon
from rts_gym.game.knowledge import Place
from rts_gym.game.state import MAX_UNITS
from rts_gym.game.terrain import Terrain

# Priorities of requests.
FARMS, MAGES, UPGRADE, DEFENCE, TIERS, WORKERS, ARMY, HALLS, TECH, CAPACITY = range(13, 3, -1)


class PlanningStrategy(Strategy):
    """It keeps just enough of an army to be safe, and puts the rest into workers and mages."""

    MOST_BARRACKS, MOST_TOWERS = 10, 6
    AT_BARRACKS = ("footman", "archer", "knight", "paladin", "ballista")
    FEW_SOLDIERS = 3  # so few tell little of the enemy's army
    REGROUP_TICKS = 600
    REVIEW_TICKS = 600  # of expansions and of the army's mix
    FULL_ARMY = MAX_UNITS - 15  # units, with the workers
    LAST_CALL_TICKS = 20 * 1800  # before the time limit, from when it attacks at ever worse odds

    mainstay = "archer"  # the soldier of which it makes most

    def achieve(self, name: str, total: int, priority: int) -> Step | None:
        """Get `name`, and beside it whatever it needs, in the same way."""
        missing = [need for need in self.items[name].needs if not self.has(need)]
        if missing:
            self.note(f"{name} needs {', '.join(missing)}")
        needs = [Subgoal(self.achieve, need, 1, priority) for need in missing]
        return Parallel(self.get(name, total, priority), *needs)

    def has_workers(self, count: float) -> bool:
        return self.intel.own["peasant"] >= count

    def is_time_for(self, stage: str) -> bool:
        """By the number of workers that is named `STAGE_at`."""
        return self.has_workers(getattr(self.numbers, f"{stage}_at"))

    def open_game(self) -> Step | None:
        return Sequential(
            Wait(self.is_time_for, "barracks").until(self.has, "barracks"),
            Subgoal(self.achieve, "barracks", 1, TIERS),
        )

    @daemon(priority=STRATEGY)
    def grow(self) -> None:
        if not self.is_informed():
            return
        intel, numbers = self.intel, self.numbers
        workers = min(intel.total("peasant") + 2 * intel.own["hall"], self.most_workers())
        self.request("peasant", workers, WORKERS)
        self.request("hall", 1, DEFENCE, self.view.home if not intel.own["hall"] else None)
        if self.has_workers(numbers.mill_at) and not intel.total("lumber_mill"):
            self.request("lumber_mill", 1, TIERS, self.woods)
        if self.is_arming():
            self.add_barracks()
        self.tell(Ratio(round(self.gold_percent())))

    @functools.cached_property
    def woods(self) -> Place | None:
        """The trees nearest to the hall, on its far side from the enemy if there are any there."""
        view = self.view
        trees = np.argwhere(view.terrain == Terrain.FOREST)[:, ::-1]
        costs = np.hypot(*(trees - view.home).T) - np.hypot(*(trees - view.rally).T) / 4
        return tuple(trees[costs.argmin()].tolist()) if len(trees) else None

    def is_arming(self) -> bool:
        """Soldiers eat, and the wood for their farms would be missed on the way to mages."""
        is_time = self.is_time_for("army") or self.has("castle")
        is_rich = self.view.gold > self.numbers.idle_gold + self.numbers.savings
        return self.has_opened and (is_time or is_rich or self.is_attacking())

    def most_workers(self) -> int:
        return round(self.numbers.most_workers)

    def gold_percent(self) -> float:
        numbers = self.numbers
        if self.is_arming():
            return numbers.late_gold_percent
        is_building_up = self.has_workers(numbers.saving_at)
        return numbers.tech_gold_percent if is_building_up else numbers.early_gold_percent

    def add_barracks(self) -> None:
        """By the number of workers, and one more whenever money lies idle."""
        intel, numbers = self.intel, self.numbers
        planned = 1 + int(
            (intel.own["peasant"] - numbers.barracks_at) / numbers.workers_per_barracks
        )
        are_busy = sum(map(intel.coming.__getitem__, self.AT_BARRACKS)) >= intel.own["barracks"] - 1
        is_rich = are_busy and self.view.gold > numbers.idle_gold
        wanted = max(
            planned, intel.own["barracks"] + is_rich * int(self.view.gold / numbers.idle_gold), 1
        )
        self.request("barracks", min(wanted, self.MOST_BARRACKS), CAPACITY)
        lacks_mages = (
            intel.total("mage") < numbers.first_mages + numbers.mage_share * intel.soldiers
        )
        if is_rich and lacks_mages and self.has("mage_tower"):
            self.request("mage_tower", min(intel.own["mage_tower"] + 1, self.MOST_TOWERS), TECH)

    @daemon(priority=STRATEGY)
    def keep_guard(self) -> None:
        """Before all else, enough soldiers to hold the base, with the workers' help."""
        if not self.is_informed():
            return
        intel, numbers = self.intel, self.numbers
        own = self.intel.strength + self.strength(intel.coming)
        needed = self.wanted_guard()
        needed -= numbers.worker_worth * min(intel.own["peasant"], 30)
        if not intel.threat:
            needed -= numbers.guard_per_tile * intel.base_distance
            if intel.total("keep") and not intel.total("mage"):
                needed *= numbers.teching_guard
        missing = needed - own
        if missing <= 0 or self.is_attacking():
            return
        barracks = min(1 + int(missing / numbers.guard_per_barracks), intel.own["peasant"] // 6)
        is_nearly_there = intel.total("keep") and not intel.total("mage") and not intel.threat
        priority = (
            TECH
            if is_nearly_there or (intel.total("castle") and not self.has("mage_tower"))
            else DEFENCE
        )
        self.request("barracks", min(max(barracks, 1), self.MOST_BARRACKS), priority)
        if not intel.total("lumber_mill"):
            self.request("lumber_mill", 1, priority, self.woods)
        name = self.mainstay if self.is_unlocked(self.mainstay) else "footman"
        if self.has("mage_tower"):
            self.request("mage", intel.total("mage") + 1, MAGES)
        soldiers = min(
            math.ceil(missing / max(self.items[name].field_worth, 1)), intel.own["barracks"]
        )
        self.request(name, intel.total(name) + soldiers, priority)

    def wanted_guard(self) -> float:
        ratio = self.numbers.alarm_guard_ratio if self.intel.threat else self.numbers.guard_ratio
        return ratio * self.intel.likely_enemy_worth

    @daemon(priority=STRATEGY)
    def improve_archers(self) -> Step | None:
        if not self.has_opened or self.has("arrow_2"):
            return None
        return Sequential(
            Wait(self.has, "archer", round(self.numbers.archers_per_upgrade)),
            self.together(UPGRADE, "arrow_1"),
            Wait(self.has, "archer", round(2 * self.numbers.archers_per_upgrade)),
            self.together(UPGRADE, "arrow_2"),
        )

    @daemon(priority=STRATEGY)
    def improve_brawlers(self) -> Step | None:
        if not self.has_opened or all(map(self.has, UPGRADES)):
            return None
        return Sequential(
            Wait(self.has_brawlers, self.numbers.brawlers_per_upgrade),
            self.together(UPGRADE, "sword_1", "shield_1"),
            Wait(self.has_brawlers, 2 * self.numbers.brawlers_per_upgrade),
            self.together(UPGRADE, "shield_2", "sword_2"),
        )

    def has_brawlers(self, count: float) -> bool:
        own = self.intel.own
        return own["footman"] + own["knight"] + own["paladin"] >= count

    @daemon(priority=STRATEGY)
    def climb_tiers(self) -> Step | None:
        """Everything is asked for at once, so that each stage begins as the one before it ends."""
        if not self.has_opened or self.has("mage_tower"):
            return None
        mage_towers = Subgoal(self.achieve, "mage_tower", round(self.numbers.mage_towers), TIERS)
        return Sequential(Wait(self.is_time_for, "keep"), mage_towers)

    def together(self, priority: int, *names: str) -> Step:
        return Parallel(*(Subgoal(self.achieve, name, 1, priority) for name in names))

    @daemon(priority=STRATEGY)
    def review(self) -> Step | None:
        if not self.is_informed():
            return None
        self.expand()
        if self.has_opened:
            self.choose_army()
        return Wait(self.has_reached, self.view.tick + self.REVIEW_TICKS)

    def expand(self) -> None:
        """By the number of workers, and again whenever the gold by its halls runs low."""
        intel, numbers = self.intel, self.numbers
        halls = 1 + self.is_time_for("hall") + self.has_workers(numbers.third_hall_at)
        if self.view.gold_by_halls < numbers.low_gold_per_worker * intel.own["peasant"]:
            halls = intel.own["hall"] + 1
        if halls > intel.total("hall") and not intel.threat:
            self.note("expand")
            self.request("hall", halls, HALLS)

    def choose_army(self) -> None:
        shares, numbers = self.army_shares(), self.numbers
        self.mainstay = max(
            shares.keys() - {"ballista", "gryphon_rider"}, key=lambda name: (shares[name], name)
        )
        shares = {name: round(share, 1) for name, share in shares.items() if share >= 0.1}
        for name in shares:
            for need in self.items[name].needs:
                self.request(need, 1, HALLS)
        shares = shares if self.is_arming() else {}
        if self.intel.total("castle"):
            shares["mage"] = numbers.mage_share
        if self.has("mage", round(numbers.mages_before_flyer)):
            self.request("inventor", 1, TECH)
            self.request("flying_machine", 1, TECH + 1)
        priority = DEFENCE if self.is_attacking() and numbers.attack_first > 0.5 else ARMY
        self.tell(Shares(tuple(shares.items()), priority))

    def army_shares(self) -> dict[str, float]:
        """Archers, who kite footmen and reach flyers; and others for what they cannot kite."""
        numbers, enemy = self.numbers, self.intel.enemy
        seen = self.intel.enemy_soldiers + self.FEW_SOLDIERS
        riders, flyers = enemy["knight"] + enemy["paladin"], enemy["gryphon_rider"]
        brawlers = numbers.brawler_share + (numbers.brawlers_v_riders * riders - flyers) / seen
        can_ride = self.has("stables") and self.has("blacksmith")
        is_sky_safe = self.has("keep") and not enemy["archer"] + enemy["mage"]
        others = {
            "knight" if can_ride else "footman": max(brawlers, 0),
            "ballista": numbers.ballistas_v_archers * enemy["archer"] / seen,
            "gryphon_rider": numbers.gryphon_share * is_sky_safe,
        }
        return {"archer": max(1 - sum(others.values()), 0)} | others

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
        if intel.threat and intel.threat.strength > self.intel.strength / 4:
            return False
        if intel.soldiers + intel.own["peasant"] >= self.FULL_ARMY:
            return True
        ratio, least = self.attack_terms()
        ticks_left = self.view.rules.spec.game.time_limit - self.view.tick
        patience = min(ticks_left / self.LAST_CALL_TICKS, 1) ** 2
        towers = intel.enemy_army_worth - sum(
            n * self.items[k].field_worth for k, n in intel.enemy.items()
        )
        needed = max(ratio * (intel.likely_enemy_worth + max(towers, 0)), least)
        return self.intel.strength >= max(patience * needed, 1)

    def attack_terms(self) -> tuple[float, float]:
        """The ratio to the enemy's army, and the least worth, with which to set out."""
        return self.numbers.attack_ratio, self.numbers.least_attack_worth

    def has_setback(self, since: int) -> bool:
        setback = self.memory.first(Setback)
        return (setback is not None and setback.tick >= since) or self.intel.soldiers == 0

    def regroup(self) -> Step | None:
        return Wait(self.has_reached, self.view.tick + self.REGROUP_TICKS)
