"""The one timing loop."""

import contextlib
import statistics
import time
from collections.abc import Callable, Generator
from typing import NamedTuple

Timer = Callable[[], float]


class Clock:
    """Runs inside `with clock:`. The work that it times adds to `count`, and may add to `units`."""

    def __init__(self, timer: Timer) -> None:
        self.timer = timer
        self.clear()

    def clear(self) -> None:
        """Forget the warming up."""
        self.seconds, self.count = 0.0, 0
        self.units: list[float] = []  # how many were in each game, on average

    def __enter__(self) -> None:
        self._began = self.timer()

    def __exit__(self, *error: object) -> None:
        self.seconds += self.timer() - self._began


# Work goes on for ever, and yields wherever it is fair to stop: after whole games, as a rule.
Rounds = Generator[None]
Work = Callable[[Clock], Rounds]


class Timing(NamedTuple):
    per_second: float
    counted: int
    mean_units: float | None


def time_work(work: Work, seconds: float, timer: Timer = time.perf_counter) -> Timing:
    """One round to warm up, and then whole rounds until `seconds` have passed."""
    clock = Clock(timer)
    with contextlib.closing(work(clock)) as rounds:
        next(rounds)
        clock.clear()
        deadline = time.monotonic() + seconds
        while clock.seconds == 0 or time.monotonic() < deadline:
            next(rounds)
    mean_units = statistics.fmean(clock.units) if clock.units else None
    return Timing(clock.count / clock.seconds, clock.count, mean_units)
