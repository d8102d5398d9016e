"""The first half of our strategy manager: workers, halls, and the way to mages."""

import functools

import numpy as np

from rts_agents.manager.base import STRATEGY
from rts_agents.manager.messages import (
    CAPACITY,
    DEFENCE,
    HALLS,
    TECH,
    TIERS,
    UPGRADES,
    WORKERS,
    Ratio,
)
from rts_agents.manager.strategy_2008 import Strategy
from rts_agents.planner import Parallel, Sequential, Step, Subgoal, Wait, daemon
from rts_gym.game.knowledge import Place
from rts_gym.game.terrain import Terrain


class GrowingStrategy(Strategy):
    """It sets goals, and plans each by breaking it into its prerequisites."""

    MOST_BARRACKS, MOST_MAGE_TOWERS = 10, 6
    AT_BARRACKS = ("footman", "archer", "knight", "ballista")
    REVIEW_TICKS = 600  # between looks at its mines

    def achieve(self, name: str, total: int, priority: int) -> Step | None:
        """Get `name`, and beside it whatever it needs, in the same way."""
        missing = [need for need in self.items[name].needs if not self.has(need)]
        if missing:
            self.note(f"{name} needs {', '.join(missing)}")
        needs = [Subgoal(self.achieve, need, 1, priority) for need in missing]
        return Parallel(self.get(name, total, priority), *needs)

    def is_time_for(self, stage: str) -> bool:
        """By the number of workers that is named `STAGE_at`."""
        return self.has("peasant", getattr(self.numbers, f"{stage}_at"))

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
        workers = min(intel.total("peasant") + 2 * intel.own["hall"], round(numbers.most_workers))
        self.request("peasant", workers, WORKERS)
        if not intel.total("hall"):
            self.request("hall", 1, DEFENCE, self.view.home)
        if self.has("peasant", numbers.mill_at):
            self.request_mill(TIERS)
        if self.is_arming():
            self.add_capacity()
            percent = numbers.late_gold_percent
        elif self.has("peasant", numbers.saving_at):
            percent = numbers.tech_gold_percent
        else:
            percent = numbers.early_gold_percent
        self.tell(Ratio(round(percent)))

    def request_mill(self, priority: int) -> None:
        if not self.intel.total("lumber_mill"):
            self.request("lumber_mill", 1, priority, self.woods)

    @functools.cached_property
    def woods(self) -> Place | None:
        """The trees nearest to the hall, on its far side from the enemy if there are any there."""
        view = self.view
        trees = np.argwhere(view.terrain == Terrain.FOREST)[:, ::-1]
        costs = np.hypot(*(trees - view.home).T) - np.hypot(*(trees - view.rally).T) / 4
        return tuple(trees[costs.argmin()].tolist()) if len(trees) else None

    def is_arming(self) -> bool:
        """Soldiers eat, and the wood for their farms would be missed on the way to mages."""
        if not self.has_opened:
            return False
        is_rich = self.view.gold > self.numbers.idle_gold + self.numbers.savings
        return is_rich or self.is_time_for("army") or self.has("castle") or self.is_attacking()

    def add_capacity(self) -> None:
        """Barracks by the number of workers, and more of all that trains if money lies idle."""
        intel, numbers = self.intel, self.numbers
        later_workers = intel.own["peasant"] - numbers.barracks_at
        planned = 1 + int(later_workers / numbers.workers_per_barracks)
        training = sum(map(intel.coming.__getitem__, self.AT_BARRACKS))
        are_busy = training >= intel.own["barracks"] - 1
        more = int(self.view.gold / numbers.idle_gold) if are_busy else 0
        barracks = max(planned, intel.own["barracks"] + more, 1)
        self.request("barracks", min(barracks, self.MOST_BARRACKS), CAPACITY)
        mages = numbers.first_mages + numbers.mage_share * intel.soldiers
        if more > 0 and self.has("mage_tower") and intel.total("mage") < mages:
            self.request(
                "mage_tower", min(intel.own["mage_tower"] + 1, self.MOST_MAGE_TOWERS), TECH
            )

    @daemon(priority=STRATEGY)
    def climb_tiers(self) -> Step | None:
        """Everything is asked for at once, so that each stage begins as the one before it ends."""
        if not self.has_opened or self.has("mage_tower"):
            return None
        mage_towers = Subgoal(self.achieve, "mage_tower", round(self.numbers.mage_towers), TIERS)
        return Sequential(Wait(self.is_time_for, "keep"), mage_towers)

    @daemon(priority=STRATEGY)
    def expand(self) -> Step | None:
        """By the number of workers, and again whenever the gold by its halls runs low."""
        if not self.is_informed():
            return None
        view, intel, numbers = self.view, self.intel, self.numbers
        halls = 1 + self.is_time_for("hall") + self.has("peasant", numbers.third_hall_at)
        is_running_out = view.gold_by_halls < numbers.low_gold_per_worker * intel.own["peasant"]
        if is_running_out:
            halls = intel.own["hall"] + 1
        is_safe = not intel.threat or intel.threat.strength < intel.strength
        if halls > intel.total("hall") and is_safe and view.next_mine:
            self.note("expand")
            self.request("hall", halls, UPGRADES if is_running_out else HALLS)
        return Wait(self.has_reached, view.tick + self.REVIEW_TICKS)
