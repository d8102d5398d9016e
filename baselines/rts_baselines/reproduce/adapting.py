"""The manager against each style, with its opponent model and without."""

import statistics
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rts_agents.scripted.styles import STYLE_NAMES
from rts_baselines.matches import FullGame, Match, schedule
from rts_gym.game.splits import Split


class Difference(NamedTuple):
    """A mean of the games with the model less the same games without, and its 95 % margin."""

    mean: float
    margin: float | None  # None for a single game


class Comparison(NamedTuple):
    with_model: Match
    without_model: Match

    def difference(self, field: str) -> Difference:
        """In a field of the games' records, such as `ticks`."""
        from scipy.stats import t  # slow to import, and of no use to workers

        pairs = zip(self.with_model.records, self.without_model.records, strict=True)
        changes = [getattr(ours, field) - getattr(plain, field) for ours, plain in pairs]
        if len(changes) == 1:
            return Difference(changes[0], None)
        error = statistics.stdev(changes) / len(changes) ** 0.5
        return Difference(statistics.fmean(changes), float(t.ppf(0.975, len(changes) - 1)) * error)


def comparisons(maps: Sequence[str], games: int, split: Split, jobs: int) -> Iterator[Comparison]:
    venue, fixtures = FullGame(), schedule(maps, games, split)
    for style in STYLE_NAMES:
        yield Comparison(
            venue.match("manager", style, fixtures, jobs=jobs),
            venue.match("manager-no-model", style, fixtures, jobs=jobs),
        )
