"""What a build order file may say, and its translation into the interpreter's instructions."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from rts_agents.scripted.interpreter import Instruction, Operation
from rts_gym.compiled import new_records
from rts_gym.files import Strict
from rts_gym.game.state import MAX_UNITS
from rts_gym.rules import Rules

MAX_STEPS = 1000

Counts = dict[str, Annotated[int, Field(ge=0, le=MAX_UNITS, strict=True)]]


class Step(Strict):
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


class BuildOrder(Strict):
    format_version: Literal[1]
    workers_fight: bool = False
    steps: list[Step] = Field(max_length=MAX_STEPS)
    loop: list[Step] = Field(default=[], max_length=MAX_STEPS)


def assemble(order: BuildOrder, rules: Rules) -> Any:
    """The instructions of a build order. Raises ValueError for names that the rules lack."""
    opening = list(_translate(order.steps, "steps", rules))
    rows = [*opening, *_translate(order.loop, "loop", rules), (Operation.JUMP, 0, len(opening))]
    program = new_records(Instruction, len(rows))
    program[:] = rows
    return program


def _translate(steps: list[Step], section: str, rules: Rules) -> Iterator[tuple[int, int, int]]:
    for number, step in enumerate(steps):
        try:
            yield from _instructions(step, rules)
        except ValueError as error:
            raise ValueError(f"{section}.{number}: {error}") from None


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
