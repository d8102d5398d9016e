"""Learn a measure from battles, and say how well it fits them and others."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from rts_agents.micro.fuzzy.battles import Battles
from rts_agents.micro.fuzzy.genetic import GENES, Breeding, evolve
from rts_agents.micro.fuzzy.integrals import Integral, coefficients, terms
from rts_agents.micro.fuzzy.measure import SET_NAMES, HpExponent, IntegralName, Measure
from rts_gym.compiled import Matrix, Vector
from rts_gym.errors import InputError

if TYPE_CHECKING:
    from scipy.sparse import csr_array

DIGITS = 5  # of a stored value


class Lesson(Breeding):
    integral: IntegralName
    hp_exponent: HpExponent


class Fitness(NamedTuple):
    training: float
    held_out: float


class Learned(NamedTuple):
    measure: Measure
    curve: list[float]  # the best training fitness at the start, and after each generation
    genetic: Fitness
    least_squares: Fitness | None  # the max-based integral is not linear, so it has none
    constant: Fitness  # of always predicting the mean training score
    unseen_sets: int  # which no training army's power depends on, so their values are random


class _Sample(NamedTuple):
    """Battles prepared for one integral."""

    integral: Integral
    terms: csr_array
    scores: Vector[np.float64]

    def powers(self, measures: Matrix[np.float64]) -> Matrix[np.float64]:
        """A row for each army, and a column for each measure."""
        return self.terms @ coefficients(self.integral, measures)

    def fitness(self, measures: Matrix[np.float64]) -> Vector[np.float64]:
        return fitness_of(self.powers(measures), self.scores)


def fitness_of(predictions: Matrix[np.float64], scores: Vector[np.float64]) -> Vector[np.float64]:
    """`1 / (1 + RMSE)` for each column."""
    errors = predictions - scores[:, np.newaxis]
    return 1 / (1 + np.sqrt(np.einsum("ij,ij->j", errors, errors) / len(scores)))


def learn_measure(battles: Battles, lesson: Lesson) -> Learned:
    """Learn from four battles in five. Their largest army is N, and their best score is 1."""
    parts = battles.split(lesson.seed)
    most_units, best_score = _scales(parts[0])
    integral = Integral[lesson.integral.upper()]
    training, held_out = samples = [
        _Sample(integral, terms(integral, part.armies / most_units), part.scores / best_score)
        for part in parts
    ]

    def judged(values: Vector[np.float64]) -> Fitness:
        return Fitness(*(sample.fitness(values[:, np.newaxis]).item() for sample in samples))

    best, curve = evolve(training.fitness, lesson)
    measure = Measure(
        format_version=1,
        integral=lesson.integral,
        most_units=most_units,
        hp_exponent=lesson.hp_exponent,
        origin=f"{parts[0].count} battles from {battles.source}; {lesson}",
        values=dict(zip(SET_NAMES, best.round(DIGITS).tolist(), strict=True)),
    )
    optimum = None if integral == Integral.MAX else judged(_least_squares(training))
    mean = np.array([[training.scores.mean()]])
    constant = Fitness(*(fitness_of(mean, each.scores).item() for each in (training, held_out)))
    return Learned(measure, curve, judged(best), optimum, constant, _unseen_sets(training))


def _scales(battles: Battles) -> tuple[float, float]:
    most_units, best_score = float(battles.armies.sum(axis=1).max()), float(battles.scores.max())
    if not (most_units and best_score):
        missing = "scored" if most_units else "has a unit"
        raise InputError(f"{battles.source}: no army {missing} in the battles to learn from")
    return most_units, best_score


def _least_squares(sample: _Sample) -> Vector[np.float64]:
    """The best of all measures, negative values allowed, for an integral that is linear in them."""
    return np.linalg.lstsq(sample.powers(np.eye(GENES)), sample.scores)[0].astype(np.float64)


def _unseen_sets(sample: _Sample) -> int:
    return int(np.count_nonzero(~sample.powers(np.eye(GENES)).any(axis=0)))
