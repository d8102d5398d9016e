"""Play a list of games between two agents, on any number of cores or on a cluster."""

import contextlib
import functools
import itertools
import sys
import time
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from rts_baselines.results import Match, Player
from rts_baselines.workers import run_jobs, worker_count
from rts_gym.files import FilePath
from rts_gym.game.maps import MapChoice
from rts_gym.game.match import Fixture, play
from rts_gym.game.splits import Split, game_seed
from rts_gym.replays import GameRecorder, ReplayFolder
from rts_gym.rules import RulesChoice

GAMES_PER_SEED = 100_000

Place = TypeVar("Place")
Play = Callable[[Sequence[Any]], list[Any]]  # from fixtures to records


def fixtures(maps: Sequence[MapChoice], games: int, split: Split, seed: int = 0) -> list[Fixture]:
    return [Fixture(*game) for game in schedule(maps, games, split, seed)]


def schedule(
    places: Sequence[Place], games: int, split: Split, seed: int
) -> list[tuple[Place, int, int]]:
    """Each game's place, seed and seat: places in turn, and seats swapped every other game.

    Each game has a seed of its own: maps are symmetric, so the same seed from the other seat would
    nearly repeat a game and make the intervals too narrow.
    """
    if not 1 <= games <= GAMES_PER_SEED:
        raise ValueError(f"games must be from 1 to {GAMES_PER_SEED:,}, not {games}")
    first = seed * GAMES_PER_SEED
    return [
        (places[game // 2 % len(places)], game_seed(split, first + game), game % 2)
        for game in range(games)
    ]


def play_match(
    a: Any,
    b: Any,
    games: Sequence[Fixture],
    rules: RulesChoice = None,
    jobs: int = 1,
    handicap: float = 0.0,
    replays: FilePath | None = None,
) -> Match:
    """Play each game to its end in up to `jobs` processes, whose number changes no result."""
    players = Player.of(a), Player.of(b)
    play_share = functools.partial(play, a, b, rules=rules, handicap=handicap)
    if replays is not None:
        recorder = functools.partial(GameRecorder, keep=ReplayFolder(replays))
        play_share = functools.partial(play_share, new_batch=recorder)
    return Match(*players, *play_in_processes(play_share, _warm_up, games, jobs))


def play_in_processes(
    play_share: Play, warm_up: Callable[[], object], games: Sequence[Any], jobs: int
) -> tuple[list[Any], float]:
    """A record for each game, and the seconds that the busiest process played for."""
    count = min(worker_count(jobs), len(games))
    warm_up()  # here first, so that the workers find the engine compiled
    edges = [len(games) * share // count for share in range(count + 1)]
    shares = [games[start:stop] for start, stop in itertools.pairwise(edges)]
    played = run_jobs(functools.partial(_play_timed, play_share, warm_up), shares, jobs)
    records = [record for share, _ in played for record in share]
    return records, max(seconds for _, seconds in played)


def _play_timed(
    play_share: Play, warm_up: Callable[[], object], games: Sequence[Any]
) -> tuple[list[Any], float]:
    with contextlib.redirect_stdout(sys.stderr):  # an agent's prints must not spoil JSON output
        warm_up()
        start = time.perf_counter()
        return play_share(games), time.perf_counter() - start


@functools.cache
def _warm_up() -> None:
    """Compile or load the engine off the clock."""
    play("soldiers-rush", "random", fixtures(["small"], 1, "train"))
