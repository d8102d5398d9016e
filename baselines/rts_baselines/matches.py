"""Play a list of games between two agents, on any number of cores."""

import contextlib
import functools
import itertools
import sys
import time
from collections.abc import Sequence
from typing import Any

import joblib

from rts_baselines.results import Match, Player
from rts_gym.game.maps import MapChoice
from rts_gym.game.match import Fixture, GameRecord, play
from rts_gym.game.splits import Split, game_seed
from rts_gym.rules import RulesChoice

GAMES_PER_SEED = 100_000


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


def play_match(
    a: Any, b: Any, games: Sequence[Fixture], rules: RulesChoice = None, jobs: int = 1
) -> Match:
    """Play each game to its end in up to `jobs` processes, whose number changes no result."""
    if jobs < 1:
        raise ValueError(f"jobs must be at least 1, not {jobs}")
    players = Player.of(a), Player.of(b)
    _warm_up()  # here first, so that the workers find the engine compiled
    jobs = min(jobs, len(games), joblib.cpu_count())
    edges = [len(games) * job // jobs for job in range(jobs + 1)]
    shares = joblib.Parallel(jobs)(
        joblib.delayed(_play_timed)(a, b, games[start:stop], rules)
        for start, stop in itertools.pairwise(edges)
    )
    records = [record for share, _ in shares for record in share]
    return Match(*players, records, max(seconds for _, seconds in shares))


def _play_timed(
    a: Any, b: Any, games: Sequence[Fixture], rules: RulesChoice
) -> tuple[list[GameRecord], float]:
    _warm_up()
    start = time.perf_counter()
    with contextlib.redirect_stdout(sys.stderr):  # an agent's prints must not spoil JSON output
        records = play(a, b, games, rules)
    return records, time.perf_counter() - start


@functools.cache
def _warm_up() -> None:
    """Compile or load the engine off the clock."""
    play("soldiers-rush", "random", fixtures(["small"], 1, "train"))
