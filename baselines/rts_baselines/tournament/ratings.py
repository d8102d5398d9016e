"""Bradley-Terry ratings on the Elo scale, fitted by choix, with bootstrapped intervals."""

import math
from collections.abc import Iterator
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


def rate(rounds: Table) -> list[Rating]:
    """`rounds[k, i, j]` is i's score in its k-th game against j: 1, 0, or 0.5 for a draw."""
    agents = rounds.shape[1]
    prior = (1 - np.eye(agents)) * PRIOR_DRAWS / 2 / (agents - 1)
    scores = rounds.sum(axis=0) + prior
    strengths = _fit(scores, None)
    weights, dice = _information(scores, strengths), np.random.default_rng(0)
    # A Bayesian bootstrap gives each unit an exponential weight; resampling would call four wins in
    # four a certainty. Games as units ignore that a round shares one seed, and rounds as units fail
    # when there are few. The interval spans both.
    bounds = []
    for reweighted in (_by_game, _by_round):
        samples = [_fit(each + dice.gamma(prior), strengths) for each in reweighted(rounds, dice)]
        bounds += list(np.percentile(_in_points(np.array(samples), weights), [2.5, 97.5], axis=0))
    figures = _in_points(strengths, weights), np.min(bounds, axis=0), np.max(bounds, axis=0)
    return [Rating(*row) for row in np.stack(figures, axis=1).round(1).tolist()]


def _by_game(rounds: Table, dice: np.random.Generator) -> Iterator[Table]:
    """The weights of so many games add up to a gamma variate."""
    wins, draws = (rounds == 1).sum(axis=0), np.triu((rounds == 0.5).sum(axis=0))
    for _ in range(RESAMPLES):
        halves = dice.gamma(draws) / 2
        yield dice.gamma(wins) + halves + halves.T


def _by_round(rounds: Table, dice: np.random.Generator) -> Iterator[Table]:
    for _ in range(RESAMPLES):
        yield np.tensordot(dice.exponential(size=len(rounds)), rounds, axes=1)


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
