"""Play some drivers for a long time, checking every step and watching the memory."""

import dataclasses
import time
from typing import Any

import numpy as np
import psutil
from reliability.invariants import check_step, inspector

LAPS = 10
# A leak grows in every lap, and so shows in the median; code that loads late does not.
MOST_MEGABYTES_A_LAP = 1.0


@dataclasses.dataclass
class Totals:
    steps: int = 0
    illegal: int = 0
    games: int = 0
    most_units: int = 0
    seconds: float = 0.0
    megabytes: list[float] = dataclasses.field(default_factory=list)  # resident, after each lap

    @property
    def growth(self) -> float:
        return float(np.median(np.diff(self.megabytes)))

    def __str__(self) -> str:
        return (
            f"{self.steps:,} steps ({self.illegal:,} illegal), {self.games:,} games, up to "
            f"{self.most_units} units a side, {self.seconds:.0f} CPU seconds; "
            f"{self.megabytes[0]:.0f} MB after the first lap and {self.megabytes[-1]:.0f} after "
            f"the last, with a median growth of {self.growth:.2f} MB a lap"
        )


class Runner:
    """Keeps one env for the whole soak, so that whatever it hoards adds up."""

    def __init__(self, driver: Any, calls_a_lap: int) -> None:
        self.driver, self._calls = driver, calls_a_lap
        self._inspectors = [inspector(batch) for batch in driver.batches]
        self._games = getattr(driver.env, "num_envs", 1)

    def run_lap(self, dice: np.random.Generator, totals: Totals) -> None:
        driver, masks = self.driver, self.driver.masks()
        for _ in range(self._calls):
            actions = driver.heads.draw(masks, dice)
            is_legal = driver.heads.are_legal(masks, actions).reshape(self._games, -1).all(axis=1)
            step, masks = driver.step(actions), driver.masks()
            check_step(driver, step, masks)
            totals.most_units = max(totals.most_units, *(each.check() for each in self._inspectors))
            totals.steps += self._games
            totals.illegal += self._games - int(is_legal.sum())
            totals.games += step.finished


def endure(runners: list[Runner], seed: int) -> Totals:
    dice, totals, began = np.random.default_rng(seed), Totals(), time.process_time()
    for lap in range(LAPS):
        for number, runner in enumerate(runners):
            try:
                runner.run_lap(dice, totals)
            except Exception as error:
                error.add_note(f"In lap {lap} of course {number}, after {totals.steps:,} steps.")
                raise
        totals.megabytes.append(psutil.Process().memory_info().rss / 1e6)
    totals.seconds = time.process_time() - began
    assert totals.growth < MOST_MEGABYTES_A_LAP, f"memory grows: {totals}"
    return totals
