"""One side of a game as a Python agent meets it: what it knows, its skills and its commands."""

import operator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rts_gym.game.calls import (
    call_assign,
    call_command,
    call_make,
    call_order_squad,
    call_refusal_to_make,
    call_send_scout,
)
from rts_gym.game.commands import Refusal
from rts_gym.game.grid import NOWHERE, STRAIGHT, STRIDE, tile_at, x_of, y_of
from rts_gym.game.state import ARMY, NOBODY, SQUADS, Order, Stance
from rts_gym.game.vision import VISION_TICKS
from rts_gym.rules import Rules

Place = tuple[int, int]  # x, y
_REFUSALS, _ORDERS = list(Refusal), list(Order)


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


class PlayerView:
    """Good for one call of `act`. Skills and commands return a Refusal, which is false if taken."""

    def __init__(self, games: Any, index: int, seat: int, rules: Rules, seed: int) -> None:
        self._at = games, index, seat
        self._game = games[index]
        self._player = self._game["players"][seat]
        self.rules = rules
        self.seed = seed  # of the game, for an agent's own random choices
        self.tick = int(self._game["tick"])

    # What the player knows.

    @property
    def gold(self) -> int:
        """Less what is held for buildings whose workers are on their way; likewise `wood`."""
        return int(self._player["gold"] - self._player["promised_gold"])

    @property
    def wood(self) -> int:
        return int(self._player["wood"] - self._player["promised_wood"])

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
        tiles = self._game["mines"]["tile"][: self._game["mine_count"]].tolist()
        amounts = self._player["known_gold"].tolist()
        return [KnownMine(_place(tile), gold) for tile, gold in zip(tiles, amounts, strict=False)]

    @property
    def terrain(self) -> NDArray[np.int8]:
        """`Terrain` values by [y, x], as last seen."""
        chart = self._player["chart"].reshape(STRIDE, STRIDE)
        return chart[1 : self._game["height"] + 1, 1 : self._game["width"] + 1].copy()

    @property
    def home(self) -> Place:
        return _place(int(self._player["start"]))

    @property
    def enemy_home(self) -> Place:
        """Where the enemy started."""
        return _place(int(self._game["players"][1 - self._at[2]]["start"]))

    @property
    def rally(self) -> Place:
        """A little way from home towards the enemy."""
        return _place(int(self._player["rally"]))

    def distance_from_home(self, place: Place) -> int:
        """In tiles, by land over the empty map. Thousands where there is no way."""
        return int(self._player["from_home"][self._tile(place)]) // STRAIGHT

    def why_not(self, name: str) -> Refusal:
        """Why `make` would refuse, short of finding no site."""
        return _REFUSALS[call_refusal_to_make(*self._at, self.rules.kind(name))]

    # Skills.

    def make(self, name: str, near: Place | None = None) -> Refusal:
        """Train, research, upgrade or build. A hall goes by the next free mine."""
        return _REFUSALS[call_make(*self._at, self.rules.kind(name), self._tile(near))]

    def set_gold_percent(self, percent: int) -> None:
        """The share of the workers that mine; the others chop."""
        self._player["habits"]["gold_percent"] = _checked("percent", percent, 0, 100)

    def set_habits(self, *, harvest: bool = True, repair: bool = True, guard: bool = True) -> None:
        """Whether workers harvest, repair, and fight or flee, without being told."""
        habits = self._player["habits"]
        habits["employs_workers"], habits["repairs"] = bool(harvest), bool(repair)
        habits["guards_workers"] = bool(guard)

    def scout(self) -> Refusal:
        return _REFUSALS[call_send_scout(*self._at)]

    def gather(self, at: Place | None = None, squad: int = ARMY) -> None:
        self._order_squad(squad, Stance.GATHER, at or self.rally)

    def defend(self, at: Place | None = None, squad: int = ARMY) -> None:
        """Like `gather`, but the squad goes wherever something of the player's is hit."""
        self._order_squad(squad, Stance.DEFEND, at or self.rally)

    def attack(self, near: Place | None = None, squad: int = ARMY) -> None:
        """Destroy the known buildings, the nearest first, and then search for more."""
        self._order_squad(squad, Stance.ATTACK, near)

    def retreat(self, to: Place | None = None, squad: int = ARMY) -> None:
        """Go back without fighting on the way."""
        self._order_squad(squad, Stance.RETREAT, to or self.rally)

    def assign(self, unit: int, squad: int = ARMY) -> Refusal:
        """Move a soldier to a squad. New soldiers join squad 1, the army."""
        return _REFUSALS[call_assign(*self._at, _checked_id(unit), _checked_squad(squad))]

    def set_drilled(self, drilled: bool, squad: int = ARMY) -> None:
        """Whether the squad holds formation, focuses fire and dances."""
        self._player["squads"][_checked_squad(squad)]["drilled"] = bool(drilled)

    # Commands.

    def command(
        self, unit: int, order: Order, place: Place | None = None, subject: int | str = NOBODY
    ) -> Refusal:
        """Order one unit or building; a soldier leaves its squad until it is assigned again.

        `subject` is the name of what to make, or the id of whom to attack, repair or heal.
        """
        makes = order in (Order.BUILD, Order.PRODUCE)
        if makes != isinstance(subject, str):
            raise ValueError(
                f"{Order(order).name} takes {'a name' if makes else 'no name'} as its subject"
            )
        number = self.rules.kind(subject) if isinstance(subject, str) else _checked_id(subject)
        arguments = _checked_id(unit), Order(order), self._tile(place), number
        return _REFUSALS[call_command(*self._at, *arguments)]

    def _order_squad(self, squad: int, stance: Stance, place: Place | None) -> None:
        call_order_squad(*self._at, _checked_squad(squad), stance, self._tile(place))

    def _tile(self, place: Place | None) -> int:
        if place is None:
            return NOWHERE
        x, y = place
        width, height = int(self._game["width"]), int(self._game["height"])
        return tile_at(_checked("x", x, 0, width - 1), _checked("y", y, 0, height - 1))


def _place(tile: int) -> Place:
    return x_of(tile), y_of(tile)


def _rows(records: Any, fields: tuple[str, ...]) -> Any:
    return zip(*(records[field].tolist() for field in fields), strict=True)


def _checked(name: str, value: int, low: int, high: int) -> int:
    if not low <= operator.index(value) <= high:
        raise ValueError(f"{name} must be from {low} to {high}, not {value}")
    return int(value)


def _checked_id(value: int) -> int:
    return _checked("an id", value, 0, 2**31 - 1)


def _checked_squad(value: int) -> int:
    return _checked("squad", value, 1, SQUADS - 1)
