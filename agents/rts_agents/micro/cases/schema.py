"""What a case base says. docs/cases.md explains each key."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from rts_gym.arena.schema import MAX_HP, Mana
from rts_gym.arena.state import MAX_UNITS
from rts_gym.errors import InputError
from rts_gym.files import Strict

EVERY_KIND = "all"  # in place of a unit's name, among behaviours


def _plain(word: Any) -> Any:
    """Names are read as a scenario's are: "Storm Bolt" is `storm_bolt`."""
    return (
        word.strip().lower().replace(" ", "_").replace("-", "_") if isinstance(word, str) else word
    )


AnyCase = BeforeValidator(_plain)
Word = Annotated[str, AnyCase]
Slot = Annotated[int, Field(strict=True, ge=0, lt=MAX_UNITS)]
NotEmpty = Field(min_length=1, fail_fast=True)  # a million faults would take seconds to list
Coordinate = Annotated[int, Field(strict=True, ge=-4000, le=4000)]
Percent = Annotated[int, Field(strict=True, ge=0, le=100)]
Pixels = Annotated[int, Field(strict=True, ge=0, le=4000)]
Weight = Annotated[float, Field(ge=0, le=1000)]
MatchingName = Literal["sorted", "similar", "committed", "reversed", "steady"]
TaskName = Literal["fight", "attack", "hold", "move", "retreat", "cast", "drink"]

_NEEDED_BY = {"attack": {"target"}, "move": {"to"}, "cast": {"spell", "target"}}


class Weights(Strict):
    hp: Weight = 1
    mana: Weight = 1
    x: Weight = 1
    y: Weight = 1
    activity: Weight = 1


class Settings(Strict):
    """How cases are retrieved. The paper's way is `PAPER`."""

    matching: Annotated[MatchingName, AnyCase] = "steady"
    formation: bool = True
    activity: bool = True
    retrieval: Annotated[Literal["nearest", "random"], AnyCase] = "nearest"
    weights: Weights = Weights()


PAPER = Settings(matching="reversed", formation=False, activity=False)


class Condition(Strict):
    """What must hold beside what the actions need."""

    own: tuple[Word, ...] = ()  # kinds that are alive
    enemies: tuple[Word, ...] = ()
    spells: tuple[Word, ...] = ()  # that can be cast now
    potions: tuple[Word, ...] = ()  # kinds that have one


class Unit(Strict):
    slot: Slot
    unit: Word
    hp: int = Field(strict=True, ge=1, le=MAX_HP)
    mana: Mana = 0
    x: Coordinate
    y: Coordinate
    activity: Percent = 0


class Action(Strict):
    do: Annotated[TaskName, AnyCase] = "fight"
    spell: Word | None = None
    target: Slot | None = None  # an enemy, or for a healing spell a friend
    to: tuple[Coordinate, Coordinate] | None = None

    @model_validator(mode="after")
    def _has_its_objects(self) -> Self:
        for key in ("spell", "target", "to"):
            if (is_needed := key in _NEEDED_BY.get(self.do, ())) == (getattr(self, key) is None):
                raise InputError(f"{self.do} {'needs' if is_needed else 'takes no'} `{key}`")
        return self


class OwnUnit(Action, Unit):
    pass


class Behaviours(Strict):
    """What a unit does of itself between decisions. 0 or false is off."""

    retreat: Percent = 0  # while its health is below this
    dodge: Percent = 0  # it retreats when a second has cost it this share of what it has left
    safe_distance: Pixels = 0  # a retreat lasts while an enemy is this close
    leash: Pixels = 0  # this far from its army, a retreat turns into a circle round it
    kite: Pixels = 0  # while it reloads it backs away from enemies this close
    chase: Pixels = 0  # it gives up a target that is this far out of its range
    shun_storms: bool = False
    spare_friends: bool = False  # it aims its splash away from them
    cast: bool = False  # a harmful spell, when it is able and has a good target
    heal: Percent = 0  # a friend whose health is below this
    drink: Percent = 0  # when its health is below this


class Case(Strict):
    name: str = Field(min_length=1, max_length=200)
    note: str = Field(default="", max_length=2000)
    condition: Condition = Condition()
    own: Annotated[tuple[OwnUnit, ...], NotEmpty]  # the description, with each unit's action
    enemies: Annotated[tuple[Unit, ...], NotEmpty]
    behaviours: dict[Word, Behaviours] = {}  # by kind, laid over those of EVERY_KIND

    @field_validator("behaviours", mode="before")
    @classmethod
    def _names_each_kind_once(cls, table: Any) -> Any:
        if isinstance(table, dict) and len(set(map(_plain, table))) < len(table):
            raise InputError("a kind is named twice, in different spellings")
        return table


class CaseBase(Strict):
    format_version: Literal[1] = 1
    origin: str = ""  # who taught it, and how
    settings: Settings = Settings()
    cases: tuple[Case, ...] = ()

    def with_cases(self, *cases: Case) -> CaseBase:
        """The same base with these cases in place of its own."""
        return self.model_copy(update={"cases": cases})
