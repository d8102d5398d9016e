"""Our strategy manager. It sets goals, and plans each by breaking it into its prerequisites."""

import math

from rts_agents.manager.base import STRATEGY
from rts_agents.manager.messages import ArmyOrder, Mix, Setback
from rts_agents.manager.strategy_2008 import SMALL_DISTANCE, Strategy
from rts_agents.planner import Act, Parallel, Sequential, Step, Subgoal, Wait, alternative, daemon

# Priorities of requests. Farms have 9, and the mix of soldiers gets what is left.
DEFENCE, WORKERS, TECH, CAPACITY = 10, 8, 6, 4


class PlanningStrategy(Strategy):
    WORKERS_BEFORE_ARMY = 8
    WORKERS_AT_ONE_HALL = 30
    MOST_WORKERS = 44
    WORKERS_PER_BARRACKS = 9
    WORKERS_PER_GUARD = 2
    MOST_BARRACKS = 7
    # The workers and soldiers that it wants before it pays for each stage.
    BEFORE_UPGRADES = (18, 3)
    BEFORE_TIER_TWO = (24, 10)
    BEFORE_EXPANSION = (28, 16)
    BEFORE_TIER_THREE = (30, 20)
    LOW_MINE_GOLD = 25_000
    LEAST_ATTACK_WORTH = 8000
    LEAST_RAID_WORTH = 3600  # against an enemy that was seen with workers and no army
    FAR_RAID_WORTH = 1800  # after a long walk, a later raid would find an army there
    FAR_TILES = 90
    VERY_FAR_TILES = 120
    ATTACK_RATIO = 1.4  # of the army's worth to that of the enemy's known army and towers
    SURE_ATTACK_WORTH = 60_000
    REGROUP_TICKS = 900
    ARCHER_EVERY = 5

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

    @alternative(open_game, specificity=1)
    def open_for_a_long_walk(self) -> Step | None:
        """The barracks may not wait for spare money, or a raid would arrive too late."""
        if self.intel.base_distance < self.VERY_FAR_TILES:
            return None
        return Sequential(
            Wait(self.has, "peasant", self.WORKERS_BEFORE_ARMY + 4),
            Subgoal(self.achieve, "barracks", 1, WORKERS + 1),
        )

    @daemon(priority=STRATEGY)
    def climb_tiers(self) -> Step | None:
        if not self.has_opened:
            return None
        return Sequential(
            Wait(self.can_spare, *self.BEFORE_UPGRADES),
            self.in_turn("sword_1", "shield_1", "sword_2", "shield_2"),
            Wait(self.can_spare, *self.BEFORE_TIER_TWO),
            self.in_turn("stables"),
            Wait(self.can_spare, *self.BEFORE_TIER_THREE),
            self.in_turn("paladin", "arrow_2", "mage"),
            Wait(self.has_reached, self.view.tick + 1800),
        )

    def in_turn(self, *names: str) -> Step:
        return Sequential(*(Subgoal(self.achieve, name, 1, TECH) for name in names))

    def can_spare(self, workers: int, soldiers: int) -> bool:
        return self.has("peasant", workers) and self.intel.soldiers >= soldiers

    @daemon(priority=STRATEGY)
    def grow(self) -> None:
        if not self.is_informed():
            return
        intel = self.intel
        workers = intel.own["peasant"]
        self.request("peasant", min(intel.total("peasant") + 1, self.most_workers()), WORKERS)
        self.request("hall", 1, DEFENCE)
        if self.has_opened:
            barracks = workers // self.WORKERS_PER_BARRACKS + (self.view.gold > 3000)
            self.request("barracks", min(max(barracks, 1), self.MOST_BARRACKS), CAPACITY)
            self.tell(Mix(self.mix()))

    def most_workers(self) -> int:
        return self.MOST_WORKERS if self.has("hall", 2) else self.WORKERS_AT_ONE_HALL

    @daemon(priority=STRATEGY)
    def keep_guard(self) -> None:
        """Before all else, as many soldiers as the enemy is known or likely to have."""
        if self.is_informed() and self.has("barracks"):
            intel, brawler = self.intel, self.mix()[0]
            likely = self.likely_enemy_soldiers()
            if intel.soldiers + intel.coming[brawler] < max(likely, intel.enemy_soldiers):
                self.request(brawler, intel.total(brawler) + 1, DEFENCE)

    def likely_enemy_soldiers(self) -> int:
        return (self.intel.own["peasant"] - self.WORKERS_BEFORE_ARMY) // self.WORKERS_PER_GUARD

    def mix(self) -> tuple[str, ...]:
        can_ride = self.has("stables") and self.has("blacksmith")
        brawler = "footman" if not can_ride else "paladin" if self.has("church") else "knight"
        if self.intel.enemy["gryphon_rider"]:
            self.request("lumber_mill", 1, CAPACITY)
            return (brawler, "archer")
        return (brawler,) * (self.ARCHER_EVERY - 1) + ("archer",)

    @daemon(priority=STRATEGY)
    def expand(self) -> Step | None:
        """A second hall once the first is fully worked, and another whenever the gold runs low."""
        if not self.has_opened or not self.has("peasant", self.WORKERS_BEFORE_ARMY):
            return None
        wants_second = not self.has("hall", 2) and self.can_spare(*self.BEFORE_EXPANSION)
        if wants_second or self.gold_at_halls() < self.LOW_MINE_GOLD:
            self.note("expand")
            self.request("hall", self.intel.own["hall"] + 1, CAPACITY)
        return Wait(self.has_reached, self.view.tick + 900)

    def gold_at_halls(self) -> int:
        rules = self.view.rules
        kinds = {name for name in rules.spec.buildings if "hall" in rules.lineage(name)}
        halls = [unit.place for unit in self.view.units if unit.name in kinds]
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
        needed = max(self.least_attack_worth(), self.ATTACK_RATIO * self.intel.enemy_army_worth)
        return self.intel.army_worth >= min(needed, self.SURE_ATTACK_WORTH)

    def least_attack_worth(self) -> int:
        is_greedy = self.intel.enemy["peasant"] > 0 and self.intel.enemy_soldiers == 0
        if not is_greedy:
            return self.LEAST_ATTACK_WORTH
        is_far = self.intel.base_distance >= self.FAR_TILES
        return self.FAR_RAID_WORTH if is_far else self.LEAST_RAID_WORTH

    def has_setback(self, since: int) -> bool:
        setback = self.memory.first(Setback)
        return (setback is not None and setback.tick >= since) or self.intel.soldiers == 0

    def regroup(self) -> Step | None:
        return Wait(self.has_reached, self.view.tick + self.REGROUP_TICKS)
