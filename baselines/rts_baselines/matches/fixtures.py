"""Which games are played. Results are cited by these lists, so they must never change."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from rts_gym.errors import InputError
from rts_gym.game.splits import Split, game_seed

GAMES_PER_SEED = 100_000


class Fixture(NamedTuple):
    """A game to be played."""

    place: Any  # a map, or in the arena a scenario
    seed: int
    seat: int  # the first agent's; in the arena it has the first army in either seat


def schedule(places: Sequence[Any], games: int, split: Split, seed: int = 0) -> list[Fixture]:
    """Places in turn, and seats swapped every other game.

    Each game has a seed of its own: maps are symmetric, so the same seed from the other seat would
    nearly repeat a game and make the intervals too narrow.
    """
    check_game_count(places, games)
    first = seed * GAMES_PER_SEED
    return [
        Fixture(places[game // 2 % len(places)], game_seed(split, first + game), game % 2)
        for game in range(games)
    ]


def check_game_count(places: Sequence[Any], games: int) -> None:
    if not 1 <= games <= GAMES_PER_SEED:
        raise InputError(f"games must be from 1 to {GAMES_PER_SEED:,}, not {games}")
    if games <= 2 * (len(places) - 1):
        raise InputError(
            f"each map or scenario gets two games in turn, so {games} would leave some out: "
            f"give at least {2 * len(places)} games for these {len(places)}"
        )
