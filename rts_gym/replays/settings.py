"""All that a decider may change in a game without a command.

A replay can set these fields and no others, and only to values that are safe for the engine.
"""

import functools
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rts_gym.errors import InputError
from rts_gym.game.commands import Refusal
from rts_gym.game.grid import NOWHERE, TILES
from rts_gym.game.lookup import SLOT_MASK
from rts_gym.game.skills.income import MOST_SITE_HELPERS
from rts_gym.game.skills.scouting import LEGS
from rts_gym.game.state import MAX_UNITS, NOBODY, SLOTS, SQUADS, Stance
from rts_gym.game.terrain import MAX_SIDE, Terrain
from rts_gym.replays.files import Change
from rts_gym.rules.tables import MAX_SIGHT

Check = Callable[[Any, int], bool]  # of a game and a value


def _up_to(most: int) -> Check:
    return lambda _, value: 0 <= value <= most


def _is_place(game: Any, tile: int) -> bool:
    return tile == NOWHERE or (0 < tile < TILES and game.terrain[tile] != Terrain.EDGE)


def is_id(_: Any, value: int) -> bool:
    return 0 <= value < 2**31 and value & SLOT_MASK < SLOTS


_FLAG, _COUNT = _up_to(1), _up_to(2**31 - 1)
# By their paths in a Player.
CHECKS: dict[str, Check] = {
    "habits.employs_workers": _FLAG,
    "habits.repairs": _FLAG,
    "habits.guards_workers": _FLAG,
    "habits.largest_mob": _up_to(MAX_UNITS),
    "habits.gold_percent": _up_to(100),
    "habits.scout": is_id,
    "habits.scout_leg": _up_to(LEGS),
    "habits.scout_stays": _FLAG,
    "squads.kites": _FLAG,
    "habits.evades": _FLAG,
    "squads.avoids_overkill": _FLAG,
    "squads.besieges": _FLAG,
    "habits.site_helpers": _up_to(MOST_SITE_HELPERS),
    "squads.leash": _up_to(MAX_SIDE),
    "squads.stance": _up_to(max(Stance)),
    "squads.drilled": _FLAG,
    "squads.post": _is_place,
    "squads.goal": _is_place,
    "squads.ordered_at": _COUNT,
    "units.squad": _up_to(SQUADS - 1),
    "units.foe": _up_to(NOBODY),  # it can only be forgotten
    "units.calm_until": _COUNT,
    "kinds.reaction": _up_to(2 * MAX_SIGHT),
    "tally.illegal_actions": _COUNT,
    "tally.refusal": _up_to(max(Refusal)),
}


class Settings:
    """Those of one game. An index counts through seat 0's values, and then seat 1's."""

    def __init__(self, games: Any, index: int) -> None:
        self._game = games[index]
        players = games["players"][index]
        self._fields = {
            name: functools.reduce(operator.getitem, name.split("."), players) for name in CHECKS
        }

    def read(self) -> NDArray[np.int32]:
        return np.concatenate(list(self._fields.values()), axis=None, dtype=np.int32)

    def changes_since(self, before: NDArray[np.int32]) -> list[Change]:
        now = self.read()
        return [(*self._labels[place], int(now[place])) for place in np.flatnonzero(now != before)]

    def apply(self, name: str, index: int, value: int) -> None:
        field = self._fields.get(name)
        if field is None or index >= field.size or not CHECKS[name](self._game, value):
            raise InputError(f"no decider can set {name}[{index}] to {value}")
        field.flat[index] = value

    @functools.cached_property
    def _labels(self) -> list[tuple[str, int]]:
        return [(name, n) for name, field in self._fields.items() for n in range(field.size)]
