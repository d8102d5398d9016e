"""A learned fuzzy measure, and its JSON file."""

import functools
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field, field_validator

from rts_agents.micro.fuzzy.integrals import (
    SETS,
    TYPES,
    Integral,
    MeasureTable,
    coefficients,
    terms,
)
from rts_gym.arena.state import Fight
from rts_gym.arena.units import PROTOSS, Units
from rts_gym.compiled import Matrix, Vector, new_records
from rts_gym.errors import InputError
from rts_gym.files import FilePath, Strict, read_json, validated

SHIPPED_FILE = Path(__file__).with_name("measure.json")
# Of the non-empty sets, in the order of their bits.
SET_NAMES = tuple(
    "+".join(name for kind, name in enumerate(PROTOSS) if members >> kind & 1)
    for members in range(1, SETS)
)

IntegralName = Literal["choquet", "max", "mean", "order"]
# A unit counts `(hp / max_hp) ** exponent`. The paper's is 1; less makes a kill worth more.
HpExponent = Annotated[float, Field(gt=0, le=1)]
_Value = Annotated[float, Field(strict=True, ge=-1e9, le=1e9, allow_inf_nan=False)]


class Measure(Strict):
    """A value for each non-empty set of the eight Protoss types, and the integral it is for."""

    format_version: Literal[1]
    integral: IntegralName
    most_units: float = Field(ge=1e-9, allow_inf_nan=False)  # the statistic's N
    hp_exponent: HpExponent = 1.0
    origin: str = ""  # how it was learned
    values: dict[str, _Value]

    @field_validator("values")
    @classmethod
    def _has_every_set(cls, values: dict[str, float]) -> dict[str, float]:
        if unknown := sorted(values.keys() - SET_NAMES):
            raise InputError(f"{unknown[0]!r} is not a set of types, written as in {SET_NAMES[-1]}")
        if missing := [name for name in SET_NAMES if name not in values]:
            raise InputError(f"{len(missing)} sets have no value, the first being {missing[0]!r}")
        return values

    def table(self) -> Any:
        """A new array of one `MeasureTable`."""
        tables = new_records(MeasureTable, 1)
        tables["integral"], tables["coefficients"] = self._integral, self._coefficients()
        tables["hp_exponent"] = self.hp_exponent
        return tables

    def powers(self, armies: Matrix[np.float64]) -> Vector[np.float64]:
        """Of armies given as rows, with a column for each type: its number of whole units."""
        return terms(self._integral, armies) @ self._coefficients()

    def check(self, fight: Fight, units: Units) -> None:
        """Raise an InputError if a unit of either side is of a type that has no measure."""
        kinds = {int(kind) for army in fight.armies for kind in army.kind[: army.slots]}
        if strangers := [units.names[kind] for kind in sorted(kinds) if kind >= TYPES]:
            raise InputError(
                f"the fuzzy evaluation knows only {', '.join(PROTOSS)}, and this fight has "
                f"{', '.join(strangers)}: use the same search with LTD2"
            )

    @property
    def _integral(self) -> Integral:
        return Integral[self.integral.upper()]

    def _coefficients(self) -> Vector[np.float64]:
        column = np.array([[self.values[name]] for name in SET_NAMES])
        return coefficients(self._integral, column).ravel() / self.most_units


type MeasureChoice = FilePath | Measure | None


def load_measure(choice: MeasureChoice = None) -> Measure:
    """The measure in a JSON file, or the shipped one for None. Raises InputError for a bad file."""
    if isinstance(choice, Measure):
        return choice
    return _shipped() if choice is None else _read(choice)


@functools.cache
def _shipped() -> Measure:
    return _read(SHIPPED_FILE)


def _read(path: FilePath) -> Measure:
    return validated(Measure, read_json(path), path)
