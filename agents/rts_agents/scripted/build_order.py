"""What a build order file may say, and its translation into the interpreter's instructions."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import Field, PlainValidator, model_validator

from rts_agents.scripted.interpreter import Condition, Instruction, Operation
from rts_agents.scripted.ranges import Lottery, Range, checked_range
from rts_gym.compiled import new_records
from rts_gym.errors import InputError
from rts_gym.files import blaming
from rts_gym.game.state import MAX_UNITS
from rts_gym.rules import Rules
from rts_gym.rules.schema import FIRST_KINDS, Exact

MAX_STEPS = 1000
MAX_TICKS = 1_000_000
_SALT = 0x0B1D

Counts = dict[str, Annotated[Range, PlainValidator(partial(checked_range, highest=MAX_UNITS))]]
Ticks = Annotated[Range, PlainValidator(partial(checked_range, highest=MAX_TICKS))]
Percent = Annotated[Range, PlainValidator(partial(checked_range, highest=100))]


class Step(Exact):
    want: Counts | None = None
    add: Counts | None = None
    wait: Counts | None = None
    home: Counts | None = None
    wave: Counts | None = None
    pause: Ticks | None = None
    not_before: Ticks | None = None
    gold_percent: Percent | None = None
    when: Literal["always", "shore", "no_shore", "enemy_has_no_hall"] = "always"

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        if len(self.model_fields_set - {"when"}) != 1:
            deeds = ", ".join(key for key in type(self).model_fields if key != "when")
            raise InputError(f"a step has exactly one of {deeds}")
        return self


class BuildOrder(Exact):
    format_version: Literal[1]
    description: str = Field(default="", max_length=200)
    workers_fight: bool = False
    guards_return: bool = False
    steps: list[Step] = Field(max_length=MAX_STEPS)
    loop: list[Step] = Field(default=[], max_length=MAX_STEPS)


class _Row(NamedTuple):
    operation: Operation
    kind: int = 0
    amount: Range = Range(0, 0)


class Program:
    """A build order's instructions. Raises InputError if it cannot work by these rules."""

    def __init__(self, order: BuildOrder, rules: Rules) -> None:
        obtained = Counter(FIRST_KINDS)
        opening = [_Row(Operation.GUARDS_RETURN)] if order.guards_return else []
        opening += _translate(order.steps, "steps", rules, obtained)
        loop = _translate(order.loop, "loop", rules, obtained)
        rows = [*opening, *loop, _Row(Operation.JUMP, 0, Range(len(opening), len(opening)))]
        self._instructions = new_records(Instruction, len(rows))
        self._instructions[:] = [(row.operation, row.kind, 0) for row in rows]
        self._amounts = Lottery([row.amount for row in rows], _SALT)

    def __len__(self) -> int:
        return len(self._instructions)

    def draw(self, seed: int) -> Any:
        """The instructions for one game."""
        instructions = self._instructions.copy()
        instructions["amount"] = self._amounts.draw(seed)
        return instructions


def _translate(
    steps: list[Step], section: str, rules: Rules, obtained: Counter[str]
) -> Iterator[_Row]:
    """`obtained` gathers what the player starts with or has asked for, by the lowest draws."""
    for number, step in enumerate(steps):
        with blaming(f"{section}.{number}"):
            rows = list(_rows_of(step, rules))
            _gather(step, obtained)
            for name in sorted(_named(step.wait, step.wave)):
                _check_obtainable(name, rules, obtained)
            _check_enough(step.wait or {}, obtained)
        if step.when != "always":
            condition = Condition[step.when.upper()]
            yield _Row(Operation.SKIP_UNLESS, condition, Range(len(rows), len(rows)))
        yield from rows


def _gather(step: Step, obtained: Counter[str]) -> None:
    asked = step.want or step.add or step.home or step.wave or {}
    for name in _named(asked):
        least = asked[name].low
        obtained[name] = max(obtained[name], least) if step.want else obtained[name] + least


def _check_enough(awaited: Counts, obtained: Counter[str]) -> None:
    """With ranges, this slip would show in some games only. Farms are built unasked."""
    for name, count in awaited.items():
        if name != "farm" and count.high > obtained[name]:
            raise InputError(
                f"it may wait for {count.high} of {name}, with {obtained[name]} wanted"
            )


def _named(*tables: Counts | None) -> set[str]:
    return {name for counts in tables for name, count in (counts or {}).items() if count.high > 0}


def _check_obtainable(name: str, rules: Rules, obtained: Counter[str]) -> None:
    """The commonest slip, which would leave the script waiting in silence for the whole game."""
    if name in FIRST_KINDS:
        return
    if name not in obtained:
        raise InputError(f"it waits for {name}, which is never asked for before")
    if missing := [need for need in rules.spec.products[name].needs if need not in obtained]:
        raise InputError(f"it waits for {name}, which needs a `want` of {' and '.join(missing)}")


def _rows_of(step: Step, rules: Rules) -> Iterator[_Row]:
    (key,) = step.model_fields_set - {"when"}
    operation, value = Operation[key.upper()], getattr(step, key)
    if isinstance(value, Range):
        yield _Row(operation, 0, value)
        return
    if operation == Operation.HOME:
        yield _Row(Operation.DISBAND_HOME)
    for name, count in value.items():
        kind = rules.kind(name)
        is_soldier = name in rules.spec.units and not rules.spec.units[name].worker
        if operation in (Operation.HOME, Operation.WAVE) and not is_soldier:
            raise InputError(f"{name} is not a soldier, so it cannot be in a force")
        if name in rules.spec.upgrades and count.high > 1:
            raise InputError(f"{name} can be researched only once")
        yield _Row(operation, kind, count)
    if operation == Operation.WAVE:
        yield _Row(Operation.SEND_WAVE)
