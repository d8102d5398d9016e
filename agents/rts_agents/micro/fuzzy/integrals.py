"""The Choquet integral, and the max-, mean- and order-based integrals of Li et al.

A set of unit types is the bits of an integer, and a measure has a value for each set. Every
integral is a sum with one term for each type in the army: a weight, which `_term` finds from the
army alone, times a coefficient, which `coefficients` finds from the measure alone. So a search
prepares its measure once, and the genetic algorithm prepares its armies once.
"""

import math
from enum import IntEnum
from typing import TYPE_CHECKING, Annotated

import numpy as np

from rts_gym.arena.state import Army, Fight, UnitTable
from rts_gym.arena.units import PROTOSS
from rts_gym.compiled import I8, Matrix, Vector, entry, kernel, record
from rts_gym.compiled.bits import members
from rts_gym.errors import InputError

if TYPE_CHECKING:
    from scipy.sparse import csr_array

TYPES = len(PROTOSS)
SETS = 1 << TYPES  # with the empty one, whose measure is 0


class Integral(IntEnum):
    CHOQUET = 0
    MAX = 1
    MEAN = 2
    ORDER = 3

    @property
    def label(self) -> str:
        return self.name.lower()


@record
class MeasureTable:
    """A measure as kernels take it. Evaluating writes `health`, so each thread needs its own."""

    integral: I8
    hp_exponent: float
    coefficients: Annotated[Vector[np.float64], TYPES * SETS]
    health: Annotated[Vector[np.float64], TYPES]  # sums of `(hp / max_hp) ** hp_exponent`


@kernel
def _term(integral: int, health: Vector[np.float64], kind: int) -> tuple[float, int]:
    """The weight of a type that is present, and the place of its coefficient."""
    own = health[kind]
    present = smaller = larger = 0
    next_below = 0.0
    for other in range(TYPES):
        present |= int(health[other] > 0) << other
        smaller |= int(health[other] <= own) << other
        larger |= int(health[other] >= own) << other
        # Of equal types the first takes Choquet's whole step.
        if health[other] < own or (health[other] == own and other < kind):
            next_below = max(next_below, health[other])
    if integral == Integral.CHOQUET:
        return own - next_below, kind * SETS + larger
    return own, kind * SETS + (present & smaller if integral == Integral.ORDER else present)


def coefficients(integral: Integral, measures: Matrix[np.float64]) -> Matrix[np.float64]:
    """A row for each type and set, from measures with a row for each non-empty set."""
    table = np.zeros((TYPES, SETS, measures.shape[1]))
    table[:, 1:] = measures
    if integral in (Integral.MAX, Integral.MEAN):
        for kind in range(TYPES):
            _pool_subsets(integral, table[kind], kind)
    return table.reshape(TYPES * SETS, -1)


def _pool_subsets(integral: Integral, rows: Matrix[np.float64], kind: int) -> None:
    """Give each set with `kind` the maximum or mean over its subsets with `kind`."""
    cube = rows.reshape(*[2] * TYPES, -1)  # an axis for each type, the last type first
    holding = np.moveaxis(cube, TYPES - 1 - kind, 0)[1]
    for axis in range(TYPES - 1):
        without, with_type = np.moveaxis(holding, axis, 0)
        if integral == Integral.MAX:
            np.maximum(with_type, without, out=with_type)
        else:
            with_type += without
            with_type /= 2


@entry
def _fill_terms(
    integral: int, armies: Matrix[np.float64], weights: Matrix[np.float64], places: Matrix[np.int64]
) -> None:
    for row in range(len(armies)):
        for kind in range(TYPES):
            if armies[row, kind] > 0:
                weights[row, kind], places[row, kind] = _term(integral, armies[row], kind)


def terms(integral: Integral, armies: Matrix[np.float64]) -> csr_array:
    """The matrix that turns `coefficients` into the powers of armies, given a column a type."""
    from scipy.sparse import csr_array  # slow to import, and of no use to the searches

    armies = np.ascontiguousarray(armies, np.float64)
    if armies.shape[1:] != (TYPES,) or not np.all(np.isfinite(armies) & (armies >= 0)):
        raise InputError(f"an army is a row of {TYPES} finite numbers, none of them negative")
    weights, places = np.zeros(armies.shape), np.zeros(armies.shape, np.int64)
    _fill_terms(integral, armies, weights, places)
    used = np.nonzero(weights)
    return csr_array((weights[used], (used[0], places[used])), (len(armies), TYPES * SETS))


@kernel
def _sum_health(army: Army, table: UnitTable, measure: MeasureTable) -> bool:
    """Write the statistic of each type. False if a unit is of none of the eight types."""
    for kind in range(TYPES):
        measure.health[kind] = 0.0
    for slot in members(army.alive):
        kind = army.kind[slot]
        if kind >= TYPES:
            return False
        share = army.hp[slot] / table.kinds[kind].hp
        measure.health[kind] += share if share == 1 else share**measure.hp_exponent
    return True


@kernel
def _power(army: Army, table: UnitTable, measure: MeasureTable) -> float:
    if not _sum_health(army, table, measure):
        return math.nan
    power = 0.0
    for kind in range(TYPES):
        if measure.health[kind] > 0:
            weight, place = _term(measure.integral, measure.health, kind)
            power += weight * measure.coefficients[place]
    return power


@kernel
def fuzzy_value(fight: Fight, table: UnitTable, seat: int, measure: MeasureTable) -> float:
    """The power of a seat's army less that of its enemy's.

    NaN if a living unit is of none of the eight types: call `Measure.check` when a fight begins.
    """
    own = _power(fight.armies[seat], table, measure)
    return own - _power(fight.armies[1 - seat], table, measure)
