"""What one player knows of a game, as plain Python values."""

import operator
from collections import Counter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rts_gym.errors import InputError
from rts_gym.game.calls import (
    call_along_road,
    call_forces_near,
    call_gold_by_depots,
    call_nearest_threat,
    call_next_mine,
    call_refusal_to_make,
)
from rts_gym.game.commands import Refusal
from rts_gym.game.grid import NOWHERE, STRAIGHT, STRIDE, tile_at, x_of, y_of
from rts_gym.game.lookup import SLOT_MASK
from rts_gym.game.state import ARMY, NO_SQUAD, NOBODY, SQUADS, Order, Stance
from rts_gym.game.vision import VISION_TICKS
from rts_gym.rules import Rules
from rts_gym.rules.tables import Role

Place = tuple[int, int]  # x, y
REFUSALS, _ORDERS, _STANCES = list(Refusal), list(Order), list(Stance)


class OwnUnit(NamedTuple):
    id: int
    name: str
    place: Place  # of a building, its top left tile
    hp: int
    order: Order
    squad: int
    unfinished: bool


class Enemy(NamedTuple):
    """An enemy unit or building as it was last seen."""

    id: int
    name: str
    place: Place
    hp: int
    seen_at: int
    in_sight: bool


class KnownMine(NamedTuple):
    place: Place
    gold: int


class SquadState(NamedTuple):
    stance: Stance
    members: int
    centre: Place
    fight: Place | None  # where a member's foe stands


class Alarm(NamedTuple):
    tick: int
    place: Place  # where the blow came from


class Forces(NamedTuple):
    """The worth in gold and wood of armed soldiers and towers, less for the wounded."""

    own: float
    enemy: float


class Threat(NamedTuple):
    """The enemy's soldiers that have been seen in the last ten seconds."""

    strength: float
    place: Place  # of the nearest to home
    distance: int  # as `distance_from_home` gives it


class Knowledge:
    def __init__(self, games: Any, index: int, seat: int, rules: Rules, seed: int) -> None:
        self._at = games, index, seat
        self._player = self._of_game("players")[seat]
        self.seat = seat
        self.rules = rules
        self.seed = seed  # of the game, for an agent's own random choices
        self.tick = int(self._of_game("tick"))

    @property
    def gold(self) -> int:
        """Less what is held for buildings whose workers are on their way; likewise `wood`."""
        return int(self._player["gold"]) - int(self._player["promised_gold"])

    @property
    def wood(self) -> int:
        return int(self._player["wood"]) - int(self._player["promised_wood"])

    @property
    def spare_food(self) -> int:
        return int(self._player["food_made"] - self._player["food_used"])

    def count(self, name: str) -> int:
        """How many are finished. A keep or a castle also counts as a hall."""
        return int(self._player["owned"][self.rules.kind(name)])

    def coming(self, name: str) -> int:
        """How many are ordered and not finished."""
        return int(self._player["coming"][self.rules.kind(name)])

    @property
    def counts(self) -> dict[str, int]:
        """`count` for every name."""
        return dict(zip(self.rules.names, self._player["owned"].tolist(), strict=False))

    @property
    def counts_coming(self) -> dict[str, int]:
        return dict(zip(self.rules.names, self._player["coming"].tolist(), strict=False))

    @property
    def enemy_counts(self) -> Counter[str]:
        """`enemies`, counted by name."""
        kinds = self._player["sightings"]["kind"][: self._player["sighting_count"]].tolist()
        return Counter(map(self.rules.names.__getitem__, kinds))

    def enemy_counts_since(self, tick: int) -> Counter[str]:
        """Without the soldiers that it has not seen since a tick, which may be dead."""
        sightings = self._player["sightings"][: self._player["sighting_count"]]
        kinds = sightings["kind"]
        is_recent = sightings["tick"] >= checked("tick", tick, -(2**31), 2**31 - 1)
        is_known = is_recent | (self._player["kinds"]["role"][kinds] != Role.SOLDIER.value)
        return Counter(map(self.rules.names.__getitem__, kinds[is_known].tolist()))

    @property
    def gold_percent(self) -> int:
        return int(self._player["habits"]["gold_percent"])

    @property
    def soldier_ids(self) -> list[int]:
        units = self._player["units"][: self._player["slots"]]
        return units["id"][units["role"] == Role.SOLDIER.value].tolist()

    @property
    def alarm(self) -> Alarm | None:
        """The latest blow at a worker or a building."""
        home = self._player["squads"][NO_SQUAD]
        return Alarm(int(home["hit_at"]), _place(int(home["hit_from"]))) if home["hit_at"] else None

    @property
    def threat(self) -> Threat | None:
        strength, tile, cost = call_nearest_threat(*self._at)
        return Threat(strength, _place(tile), cost // STRAIGHT) if tile else None

    @property
    def worth_destroyed(self) -> int:
        """The gold and wood of all the enemies that it has seen die."""
        return int(self._player["tally"]["worth_destroyed"])

    @property
    def is_scouting(self) -> bool:
        scout = int(self._player["habits"]["scout"])
        return scout != NOBODY and self._player["units"]["id"][scout & SLOT_MASK] == scout

    def squad(self, number: int = ARMY) -> SquadState:
        """Its members and their places are counted once a second."""
        squad = self._player["squads"][checked_squad(number)]
        centre, fight = int(squad["centre"] or self._player["rally"]), int(squad["fight"])
        stance, members = _STANCES[squad["stance"]], int(squad["members"])
        return SquadState(stance, members, _place(centre), _place(fight) if fight else None)

    def forces_near(self, place: Place, tiles: int) -> Forces:
        """Both sides' strength within a distance. Enemies count where they were seen lately."""
        return Forces(
            *call_forces_near(*self._at, self._tile(place), checked("tiles", tiles, 0, 999))
        )

    @property
    def units(self) -> list[OwnUnit]:
        """Its units and buildings."""
        units = self._player["units"][: self._player["slots"]]
        fields = ("id", "kind", "tile", "hp", "order", "squad", "unfinished")
        return [
            OwnUnit(
                id_, self.rules.names[kind], _place(tile), hp, _ORDERS[order], squad, unfinished
            )
            for id_, kind, tile, hp, order, squad, unfinished in _rows(units, fields)
            if id_ != NOBODY
        ]

    @property
    def enemies(self) -> list[Enemy]:
        """Those that it has seen, and has not seen destroyed."""
        sightings = self._player["sightings"][: self._player["sighting_count"]]
        last_look = self.tick - self.tick % VISION_TICKS
        return [
            Enemy(label, self.rules.names[kind], _place(tile), hp, tick, tick >= last_look)
            for label, kind, tile, hp, tick in _rows(
                sightings, ("label", "kind", "tile", "hp", "tick")
            )
        ]

    @property
    def mines(self) -> list[KnownMine]:
        tiles = self._of_game("mines")["tile"][: self._of_game("mine_count")].tolist()
        amounts = self._player["known_gold"].tolist()
        return [KnownMine(_place(tile), gold) for tile, gold in zip(tiles, amounts, strict=False)]

    @property
    def mine_gold(self) -> list[int]:
        """The `gold` of `mines`, at a fraction of the cost."""
        return self._player["known_gold"][: self._of_game("mine_count")].tolist()

    @property
    def gold_by_halls(self) -> int:
        """What is left in the mines by which it has a hall."""
        return call_gold_by_depots(*self._at)

    @property
    def next_mine(self) -> Place | None:
        """The middle of the mine by which `make` would put a hall."""
        tile = call_next_mine(*self._at)
        return _place(tile) if tile else None

    @property
    def terrain(self) -> NDArray[np.int8]:
        """`Terrain` values by [y, x], as last seen."""
        chart = self._player["chart"].reshape(STRIDE, STRIDE)
        return chart[1 : self._of_game("height") + 1, 1 : self._of_game("width") + 1].copy()

    @property
    def home(self) -> Place:
        return _place(int(self._player["start"]))

    @property
    def enemy_home(self) -> Place:
        """Where the enemy started."""
        return _place(int(self._of_game("players")[1 - self._at[2]]["start"]))

    @property
    def rally(self) -> Place:
        """A little way from home towards the enemy."""
        return _place(int(self._player["rally"]))

    def distance_from_home(self, place: Place) -> int:
        """In tiles, by land over the empty map. Thousands where there is no way."""
        return int(self._player["from_home"][self._tile(place)]) // STRAIGHT

    def along_road(self, tiles: int) -> Place:
        """The place so far from home on the way to the enemy, and no nearer than `rally`."""
        return _place(call_along_road(*self._at, checked("tiles", tiles, 0, 999)))

    def why_not(self, name: str) -> Refusal:
        """Why `make` would refuse, short of finding no site."""
        return REFUSALS[call_refusal_to_make(*self._at, self.rules.kind(name))]

    def _of_game(self, field: str) -> Any:
        """Column first: that gives plain NumPy values, which read faster than a record's."""
        games, index, _ = self._at
        return games[field][index]

    def _tile(self, place: Place | None) -> int:
        if place is None:
            return NOWHERE
        try:
            x, y = place
        except TypeError, ValueError:
            raise TypeError(f"a place is a pair (x, y), not {place!r}") from None
        width, height = int(self._of_game("width")), int(self._of_game("height"))
        return tile_at(checked("x", x, 0, width - 1), checked("y", y, 0, height - 1))


def _place(tile: int) -> Place:
    return x_of(tile), y_of(tile)


def _rows(records: Any, fields: tuple[str, ...]) -> Any:
    return zip(*(records[field].tolist() for field in fields), strict=True)


def checked(name: str, value: int, low: int, high: int) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {value!r}") from None
    if not low <= number <= high:
        raise InputError(f"{name} must be from {low} to {high}, not {value}")
    return number


def checked_squad(value: int) -> int:
    return checked("squad", value, 1, SQUADS - 1)
