"""Play a list of games between two agents, on any number of cores, and sum up the results."""

import contextlib
import functools
import os
import statistics
import sys
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import joblib
from scipy.stats import binomtest

from rts_gym.game.maps import MapChoice
from rts_gym.game.match import Fixture, GameRecord, play
from rts_gym.game.splits import Split, game_seed

GAMES_PER_SEED = 100_000
# Fixed, so that even an agent with a generator of its own meets the same batches for any `jobs`.
GAMES_PER_BATCH = 50


def fixtures(maps: Sequence[MapChoice], games: int, split: Split, seed: int = 0) -> list[Fixture]:
    """Games on maps taken in turn, with the seats swapped every other game.

    Each game has a seed of its own: maps are symmetric, so the same seed from the other seat would
    nearly repeat a game and make the intervals too narrow.
    """
    if not 1 <= games <= GAMES_PER_SEED:
        raise ValueError(f"games must be from 1 to {GAMES_PER_SEED:,}, not {games}")
    first = seed * GAMES_PER_SEED
    return [
        Fixture(maps[game // 2 % len(maps)], game_seed(split, first + game), game % 2)
        for game in range(games)
    ]


@dataclass(frozen=True)
class Match:
    """Finished games, from the first agent's side."""

    records: Sequence[GameRecord]
    seconds: float  # spent playing, by the busiest process

    def count(self, outcome: str) -> int:
        return sum(record.outcome == outcome for record in self.records)

    @property
    def win_rate(self) -> float:
        """A draw is not a win."""
        return self.count("win") / len(self.records)

    @property
    def interval(self) -> tuple[float, float]:
        """The 95 % Wilson interval of the win rate."""
        bounds = binomtest(self.count("win"), len(self.records)).proportion_ci(method="wilson")
        return float(bounds.low), float(bounds.high)

    @property
    def wins_by_seat(self) -> list[int]:
        """Games won from seat 0 and from seat 1, by either side."""
        winners = [
            record.seat if record.outcome == "win" else 1 - record.seat
            for record in self.records
            if record.outcome != "draw"
        ]
        return [winners.count(0), winners.count(1)]

    @property
    def illegal_actions(self) -> int:
        return sum(record.illegal_actions for record in self.records)

    @property
    def first_attack_ticks(self) -> tuple[float | None, float | None]:
        """Each side's median, over the games in which it attacked."""
        return (
            _median(record.first_attack_tick for record in self.records),
            _median(record.opponent_first_attack_tick for record in self.records),
        )

    def summary(self) -> dict[str, Any]:
        return {
            "games": len(self.records),
            "wins": self.count("win"),
            "draws": self.count("draw"),
            "losses": self.count("loss"),
            "wins_by_seat": self.wins_by_seat,
            "win_rate": self.win_rate,
            "interval": list(self.interval),
            "mean_ticks": statistics.fmean(record.ticks for record in self.records),
            "mean_units": statistics.fmean(record.mean_units for record in self.records),
            "mean_units_lost": statistics.fmean(record.units_lost for record in self.records),
            "seconds": self.seconds,
        }


def _median(ticks: Iterable[int | None]) -> float | None:
    known = [tick for tick in ticks if tick is not None]
    return statistics.median(known) if known else None


def play_match(a: Any, b: Any, games: Sequence[Fixture], rules: Any = None, jobs: int = 1) -> Match:
    """Play each game to its end in `jobs` processes, whose number changes no result."""
    if jobs < 1:
        raise ValueError(f"jobs must be at least 1, not {jobs}")
    _warm_up()  # here first, so that the workers find the engine compiled
    batches = joblib.Parallel(jobs)(
        joblib.delayed(_play_batch)(a, b, games[start : start + GAMES_PER_BATCH], rules)
        for start in range(0, len(games), GAMES_PER_BATCH)
    )
    seconds: dict[int, float] = defaultdict(float)
    for batch in batches:
        seconds[batch.process] += batch.seconds
    return Match([record for batch in batches for record in batch.records], max(seconds.values()))


class _Batch(NamedTuple):
    records: list[GameRecord]
    seconds: float
    process: int


def _play_batch(a: Any, b: Any, games: Sequence[Fixture], rules: Any) -> _Batch:
    _warm_up()
    start = time.perf_counter()
    with contextlib.redirect_stdout(sys.stderr):  # an agent's prints must not spoil JSON output
        records = play(a, b, games, rules)
    return _Batch(records, time.perf_counter() - start, os.getpid())


@functools.cache
def _warm_up() -> None:
    """Compile or load the engine off the clock."""
    play("soldiers-rush", "random", fixtures(["small"], 1, "train"))
