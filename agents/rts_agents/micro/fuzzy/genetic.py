"""The genetic algorithm that learns a measure. A chromosome is a column of 255 real numbers."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from pydantic import Field

from rts_agents.micro.fuzzy.integrals import SETS
from rts_gym.compiled import Matrix, Vector
from rts_gym.files import Strict

GENES = SETS - 1
# The paper leaves these open.
ELITE_SHARE = 0.1
FIRST_STEP, LAST_STEP = 0.3, 0.01  # a mutation's standard deviation falls geometrically

type Population = Matrix[np.float64]


class Breeding(Strict):
    """The defaults are the paper's."""

    population: int = Field(default=1000, ge=2, le=10_000)
    generations: int = Field(default=500, ge=1, le=100_000)
    crossover: float = Field(default=0.75, ge=0, le=1)  # the chance for each child
    mutation: float = Field(default=0.05, ge=0, le=1)  # the chance for each gene
    seed: int = Field(default=0, ge=0)


class Evolution(NamedTuple):
    best: Vector[np.float64]
    curve: list[float]  # the best fitness at the start, and after each generation


def evolve(fitness_of: Callable[[Population], Vector[np.float64]], breeding: Breeding) -> Evolution:
    dice = np.random.default_rng(breeding.seed)
    population = dice.random((GENES, breeding.population))
    fitness = fitness_of(population)
    curve = [float(fitness.max())]
    elites = max(1, round(ELITE_SHARE * breeding.population))
    for step in np.geomspace(FIRST_STEP, LAST_STEP, breeding.generations):
        kept = np.argsort(fitness, kind="stable")[-elites:]
        mothers, fathers = _roulette(fitness, (2, breeding.population - elites), dice)
        parents = population.take(mothers, 1), population.take(fathers, 1)
        children = _cross(*parents, breeding.crossover, dice)
        _mutate(children, breeding.mutation, step, dice)
        population = np.hstack([population[:, kept], children])
        fitness = np.concatenate([fitness[kept], fitness_of(children)])
        curve.append(float(fitness.max()))
    return Evolution(population[:, fitness.argmax()], curve)


def _roulette(
    fitness: Vector[np.float64], shape: tuple[int, int], dice: np.random.Generator
) -> Matrix[np.int64]:
    """A slice is the fitness above the worst: raw values are too alike to select anything."""
    slices = fitness - fitness.min() + np.finfo(float).tiny
    return dice.choice(len(fitness), shape, p=slices / slices.sum())


def _cross(
    mothers: Population, fathers: Population, chance: float, dice: np.random.Generator
) -> Population:
    """Uniform crossover. A child that is not crossed is a copy of its mother."""
    is_crossed = dice.random(mothers.shape[1]) < chance
    return np.where(dice.integers(2, size=mothers.shape, dtype=bool) & is_crossed, fathers, mothers)


def _mutate(children: Population, chance: float, step: float, dice: np.random.Generator) -> None:
    """Genes stay at or above 0, so that no army has negative power."""
    chosen = np.nonzero(dice.random(children.shape, np.float32) < chance)
    children[chosen] = np.abs(dice.normal(children[chosen], step))
