"""What a build order file may say, and its translation into the interpreter's instructions."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from rts_agents.scripted.interpreter import Instruction, Operation
from rts_gym.compiled import new_records
from rts_gym.game.state import MAX_UNITS
from rts_gym.rules import Rules
from rts_gym.rules.schema import FIRST_KINDS, Exact

MAX_STEPS = 1000

Counts = dict[str, Annotated[int, Field(ge=0, le=MAX_UNITS)]]


class Step(Exact):
    want: Counts | None = None
    add: Counts | None = None
    wait: Counts | None = None
    home: Counts | None = None
    wave: Counts | None = None
    pause: int | None = Field(default=None, ge=0, le=1_000_000)
    gold_percent: int | None = Field(default=None, ge=0, le=100)

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        if len(self.model_fields_set) != 1:
            raise ValueError(f"a step has exactly one of {', '.join(type(self).model_fields)}")
        return self


class BuildOrder(Exact):
    format_version: Literal[1]
    workers_fight: bool = False
    steps: list[Step] = Field(max_length=MAX_STEPS)
    loop: list[Step] = Field(default=[], max_length=MAX_STEPS)


def assemble(order: BuildOrder, rules: Rules) -> Any:
    """The instructions of a build order. Raises ValueError if it cannot work by these rules."""
    obtained = set(FIRST_KINDS)
    opening = list(_translate(order.steps, "steps", rules, obtained))
    loop = _translate(order.loop, "loop", rules, obtained)
    rows = [*opening, *loop, (Operation.JUMP, 0, len(opening))]
    program = new_records(Instruction, len(rows))
    program[:] = rows
    return program


def _translate(
    steps: list[Step], section: str, rules: Rules, obtained: set[str]
) -> Iterator[tuple[int, int, int]]:
    """`obtained` gathers the names that the player starts with or has asked for."""
    for number, step in enumerate(steps):
        try:
            yield from _instructions(step, rules)
            obtained |= _named(step.want, step.add, step.home, step.wave)
            for name in sorted(_named(step.wait, step.wave)):
                _check_obtainable(name, rules, obtained)
        except ValueError as error:
            raise ValueError(f"{section}.{number}: {error}") from None


def _named(*tables: Counts | None) -> set[str]:
    return {name for counts in tables for name, count in (counts or {}).items() if count > 0}


def _check_obtainable(name: str, rules: Rules, obtained: set[str]) -> None:
    """The commonest slip, which would leave the script waiting in silence for the whole game."""
    if name in FIRST_KINDS:
        return
    if name not in obtained:
        raise ValueError(f"it waits for {name}, which is never asked for before")
    product = rules.spec.products[name]
    maker = getattr(product, "made_at", None) or getattr(product, "upgrades", None)
    if missing := [need for need in [*product.requires, maker] if need and need not in obtained]:
        raise ValueError(f"it waits for {name}, which needs a `want` of {' and '.join(missing)}")


def _instructions(step: Step, rules: Rules) -> Iterator[tuple[int, int, int]]:
    (key,) = step.model_fields_set
    operation, value = Operation[key.upper()], getattr(step, key)
    if isinstance(value, int):
        yield operation, 0, value
        return
    if operation == Operation.HOME:
        yield Operation.DISBAND_HOME, 0, 0
    for name, count in value.items():
        kind = rules.kind(name)
        is_soldier = name in rules.spec.units and not rules.spec.units[name].worker
        if operation in (Operation.HOME, Operation.WAVE) and not is_soldier:
            raise ValueError(f"{name} is not a soldier, so it cannot be in a force")
        if name in rules.spec.upgrades and count > 1:
            raise ValueError(f"{name} can be researched only once")
        yield operation, kind, count
    if operation == Operation.WAVE:
        yield Operation.SEND_WAVE, 0, 0
