"""Arena agents written in Python: any object with an `act(view)` method."""

import copy
import functools
from typing import Any, NamedTuple, Protocol

import numpy as np
import pydantic

from rts_gym.arena.agents import MAX_PERIOD, ArenaAgent, Mind, ask_every
from rts_gym.arena.bout import DECISION_FRAMES
from rts_gym.arena.orders import DRINK, STOP, Direction, Verb, order_to
from rts_gym.arena.state import facing
from rts_gym.arena.units import Units
from rts_gym.errors import InputError
from rts_gym.files import validated


class Fighter(NamedTuple):
    """A living unit, placed in the viewer's frame."""

    slot: int
    name: str
    x: int
    y: int
    hp: int  # with shields
    shields: int
    reload: int  # frames until it can attack
    mana: int
    spell_wait: int  # frames until its spell has cooled down
    potions: int
    slowed: int  # frames that it stays so
    stunned: int
    waves: int  # that are left of its storm


# Of an army, in the order of a Fighter's fields.
_COLUMNS = (
    *("kind", "x", "y", "hp", "shields", "loaded_at"),
    *("mana", "spell_at", "potions", "slowed_until", "stunned_until", "waves"),
)
_PLACE, _HP = slice(1, 3), _COLUMNS.index("hp")
_TIMES = [row for row, name in enumerate(_COLUMNS) if name.endswith(("_at", "_until"))]


class ArenaView:
    """A fight as one seat sees it. An order stands until the unit is given another."""

    def __init__(self, bout: Any, seat: int, units: Units) -> None:
        fight = bout["fight"]  # a record's fields are ten times slower to read as attributes
        self.frame, self.units = int(fight["frame"]), units
        armies = self._fighters(fight["armies"], facing(seat))
        self.own, self.enemies = armies[seat], armies[1 - seat]
        # The actor may sort its lists, or take from them.
        self._armies = {"own": frozenset(self.own), "enemies": frozenset(self.enemies)}
        self._orders = bout["moves"]["orders"][seat]

    def stop(self, unit: Fighter) -> None:
        self._give(unit, STOP)

    def move(self, unit: Fighter, direction: Direction) -> None:
        self._give(unit, order_to(Verb.MOVE, Direction(direction)))

    def attack(self, unit: Fighter, enemy: Fighter) -> None:
        self._give(unit, order_to(Verb.ATTACK, self._slot(enemy, "enemies")))

    def flee(self, unit: Fighter, enemy: Fighter) -> None:
        self._give(unit, order_to(Verb.FLEE, self._slot(enemy, "enemies")))

    def cast(self, unit: Fighter, target: Fighter) -> None:
        """A healing spell takes a friend, and any other an enemy. The unit stands until it can."""
        self._slot(unit, "own")
        spell = self.units.spec.units[unit.name].spell
        if spell is None:
            raise InputError(f"a {unit.name} has no spell")
        army = "own" if spell.effect == "heal" else "enemies"
        self._give(unit, order_to(Verb.CAST, self._slot(target, army)))

    def drink(self, unit: Fighter) -> None:
        self._give(unit, DRINK)

    def _give(self, unit: Fighter, order: int) -> None:
        self._orders[self._slot(unit, "own")] = order

    def _slot(self, unit: Fighter, army: str) -> int:
        if not isinstance(unit, Fighter) or unit not in self._armies[army]:
            raise InputError(f"{unit!r} is not one of this view's `{army}`")
        return unit.slot

    def _fighters(self, armies: Any, sign: int) -> list[list[Fighter]]:
        """By seat."""
        size, names = max(armies["slots"].tolist()), self.units.names
        table = np.array([armies[name] for name in _COLUMNS])[:, :, :size]
        table[_PLACE] *= sign
        table[_TIMES] = np.maximum(table[_TIMES] - self.frame, 0)
        return [
            [Fighter(slot, names[row[0]], *row[1:]) for slot, row in enumerate(rows) if row[_HP]]
            for rows in table.transpose(1, 2, 0).tolist()
        ]


class Actor(Protocol):
    def act(self, view: ArenaView) -> None: ...


class _Traits(pydantic.BaseModel):
    """The attributes that an actor may have."""

    model_config = pydantic.ConfigDict(from_attributes=True)

    name: str = ""
    period: int = pydantic.Field(default=DECISION_FRAMES, ge=1, le=MAX_PERIOD)


class PythonAgent(ArenaAgent):
    """Each fight is played by a fresh deep copy of the actor, so it may keep notes on itself."""

    def __init__(self, actor: Actor) -> None:
        traits = validated(_Traits, actor, type(actor).__name__)
        self.actor, self.period = actor, traits.period
        self.name = traits.name or type(actor).__name__

    def join(self, bouts: Any, seat: int, units: Units) -> Mind:
        ask_every(bouts, seat, self.period)
        return functools.partial(_act, copy.deepcopy(self.actor), seat, units)


def _act(actor: Actor, seat: int, units: Units, bouts: Any) -> None:
    actor.act(ArenaView(bouts[0], seat, units))
