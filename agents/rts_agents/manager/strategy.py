"""Our strategy manager. It sets goals, and plans each by breaking it into its prerequisites."""

import math

from rts_agents.manager.base import STRATEGY
from rts_agents.manager.messages import ArmyOrder, Mix, Setback
from rts_agents.manager.strategy_2008 import SMALL_DISTANCE, Strategy
from rts_agents.planner import Act, Parallel, Sequential, Step, Subgoal, Wait, alternative, daemon

# Priorities of requests. Farms have 9, and the mix of soldiers gets what is left.
DEFENCE, WORKERS, CAPACITY, TECH = 10, 8, 6, 4


class PlanningStrategy(Strategy):
    WORKERS_BEFORE_ARMY = 8
    WORKERS_AT_ONE_HALL = 28
    MOST_WORKERS = 44
    WORKERS_PER_BARRACKS = 9
    WORKERS_PER_GUARD = 2
    SMITH_SOLDIERS = 3
    MOST_BARRACKS = 7
    LOW_MINE_GOLD = 25_000
    LEAST_ATTACK_WORTH = 7000
    ATTACK_RATIO = 1.4  # of the army's worth to that of the enemy's known army and towers
    SURE_ATTACK_WORTH = 60_000
    REGROUP_TICKS = 900

    def achieve(self, name: str, total: int, priority: int) -> Step | None:
        """Get whatever `name` needs, side by side and in the same way, and then `name` itself."""
        missing = [need for need in self.items[name].needs if not self.has(need)]
        if missing:
            self.note(f"{name} needs {', '.join(missing)}")
        needs = [Subgoal(self.achieve, need, 1, priority) for need in missing]
        return Sequential(Parallel(*needs), self.get(name, total, priority))

    def open_game(self) -> Step | None:
        return Sequential(
            Wait(self.has, "peasant", self.WORKERS_BEFORE_ARMY),
            Subgoal(self.achieve, "footman", 1, CAPACITY),
        )

    @alternative(open_game, specificity=1)
    def open_with_soldiers(self) -> Step | None:
        if self.intel.base_distance >= SMALL_DISTANCE:
            return None
        return Sequential(
            Wait(self.has, "peasant", self.WORKERS_BEFORE_ARMY - 3),
            Subgoal(self.achieve, "footman", 2, CAPACITY),
        )

    @daemon(priority=STRATEGY)
    def climb_tiers(self) -> Step | None:
        if not self.has_opened:
            return None
        return Sequential(
            Wait(self.can_spare, 14, self.SMITH_SOLDIERS),
            Subgoal(self.achieve, "blacksmith", 1, TECH),
            *(
                Subgoal(self.achieve, upgrade, 1, TECH)
                for upgrade in ("shield_1", "sword_1", "shield_2")
            ),
            Wait(self.can_spare, 24, 12),
            Parallel(
                Subgoal(self.achieve, "stables", 1, TECH), Subgoal(self.achieve, "sword_2", 1, TECH)
            ),
            Wait(self.can_spare, 28, 20),
            Subgoal(self.achieve, "paladin", 1, TECH),
            Subgoal(self.achieve, "arrow_2", 1, TECH),
            Subgoal(self.achieve, "mage", 2, TECH),
            Wait(self.has_reached, self.view.tick + 1800),
        )

    def can_spare(self, workers: int, soldiers: int) -> bool:
        return self.has("peasant", workers) and self.intel.soldiers >= soldiers

    @daemon(priority=STRATEGY)
    def grow(self) -> None:
        if not self.is_informed():
            return
        intel = self.intel
        workers = intel.own["peasant"]
        most = self.MOST_WORKERS if intel.own["hall"] > 1 else self.WORKERS_AT_ONE_HALL
        self.request("peasant", min(intel.total("peasant") + 1, most), WORKERS)
        self.request("hall", 1, DEFENCE)
        if self.has_opened:
            barracks = workers // self.WORKERS_PER_BARRACKS + (self.view.gold > 3000)
            self.request("barracks", min(max(barracks, 1), self.MOST_BARRACKS), CAPACITY)
            self.tell(Mix(self.mix()))

    @daemon(priority=STRATEGY)
    def keep_guard(self) -> None:
        """Before all else, as many soldiers as the enemy is known or likely to have."""
        if self.is_informed() and self.has("barracks"):
            intel, brawler = self.intel, self.mix()[0]
            likely = (intel.own["peasant"] - self.WORKERS_BEFORE_ARMY) // self.WORKERS_PER_GUARD
            if intel.soldiers + intel.coming[brawler] < max(likely, intel.enemy_soldiers):
                self.request(brawler, intel.total(brawler) + 1, DEFENCE)

    def mix(self) -> tuple[str, ...]:
        can_ride = self.has("stables") and self.has("blacksmith")
        brawler = "footman" if not can_ride else "paladin" if self.has("church") else "knight"
        if self.intel.enemy["gryphon_rider"]:
            self.request("lumber_mill", 1, CAPACITY)
            return (brawler, "archer")
        return (brawler,) * 4 + ("archer",)

    @daemon(priority=STRATEGY)
    def expand(self) -> Step | None:
        """A second hall once the first is fully worked, and another whenever the gold runs low."""
        if not self.has_opened or not self.can_spare(self.WORKERS_AT_ONE_HALL - 2, 10):
            return None
        if not self.has("hall", 2) or self.gold_at_halls() < self.LOW_MINE_GOLD:
            self.note("expand")
            self.request("hall", self.intel.own["hall"] + 1, CAPACITY)
        return Wait(self.has_reached, self.view.tick + 900)

    def gold_at_halls(self) -> int:
        halls = [
            unit.place for unit in self.view.units if "hall" in self.view.rules.lineage(unit.name)
        ]
        return sum(
            mine.gold
            for mine in self.view.mines
            if any(math.dist(mine.place, hall) < 14 for hall in halls)
        )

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
        needed = max(self.LEAST_ATTACK_WORTH, self.ATTACK_RATIO * self.intel.enemy_army_worth)
        return self.intel.army_worth >= min(needed, self.SURE_ATTACK_WORTH)

    def has_setback(self, since: int) -> bool:
        setback = self.memory.first(Setback)
        return (setback is not None and setback.tick >= since) or self.intel.soldiers == 0

    def regroup(self) -> Step | None:
        return Wait(self.has_reached, self.view.tick + self.REGROUP_TICKS)
