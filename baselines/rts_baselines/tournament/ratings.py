"""Bradley-Terry ratings on the Elo scale, fitted by choix, with intervals from a bootstrap."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

MIDDLE = 1500
POINTS_A_LOGIT = 400 / math.log(10)
RESAMPLES = 1000
# Each agent is given this many draws, shared among its opponents. Without them, one that won or
# lost every game would have no finite rating. For two agents this is Jeffreys's prior.
PRIOR_DRAWS = 1

Table = NDArray[np.float64]


class Rating(NamedTuple):
    value: float
    low: float  # of the 95 % interval
    high: float


def rate(wins: NDArray[np.int64], draws: NDArray[np.int64]) -> list[Rating]:
    """`wins[i, j]` counts the games that i won against j. A draw is half a win for each side."""
    prior = (1 - np.eye(len(wins))) * PRIOR_DRAWS / 2 / (len(wins) - 1)
    scores = wins + prior + draws / 2
    strengths = _fit(scores, None)
    # A Bayesian bootstrap gives each game an exponential weight, so a count becomes a gamma
    # variate. Resampling the games themselves would call four wins in four a certainty.
    dice = np.random.default_rng(0)
    samples = []
    for _ in range(RESAMPLES):
        halves = dice.gamma(np.triu(draws)) / 2
        samples.append(_fit(dice.gamma(wins + prior) + halves + halves.T, strengths))
    weights = _information(scores, strengths)
    low, high = np.percentile(_in_points(np.array(samples), weights), [2.5, 97.5], axis=0)
    figures = np.stack([_in_points(strengths, weights), low, high], axis=1)
    return [Rating(*row) for row in figures.round(1).tolist()]


def _fit(scores: Table, guess: Table | None) -> Table:
    import choix  # slow to import, and of no use to workers

    return choix.ilsr_pairwise_dense(scores, initial_params=guess, max_iter=10_000, tol=1e-4)


def _information(scores: Table, strengths: Table) -> Table:
    """How closely each agent's games fix its strength."""
    odds = np.exp(strengths[:, None] - strengths)
    return ((scores + scores.T) * odds / (1 + odds) ** 2).sum(axis=1)


def _in_points(strengths: Table, weights: Table) -> Table:
    """Only differences are known. About a plain mean, one agent that forfeits everything would
    move all the others and widen their intervals."""
    middle = np.average(strengths, axis=-1, weights=weights, keepdims=True)
    return MIDDLE + POINTS_A_LOGIT * (strengths - middle)
