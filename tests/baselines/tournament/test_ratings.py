"""Ratings and their intervals."""

import itertools

import numpy as np
import pytest
from scipy.stats import beta

from rts_baselines.tournament import ratings
from rts_baselines.tournament.ratings import rate

CLOSE_FIELD = [[0, 60, 70], [40, 0, 55], [30, 45, 0]]


def rated(wins, draws=0):
    """Each pairing's games in a random order."""
    wins, dice = np.array(wins), np.random.default_rng(0)
    rounds = np.zeros((wins[0, 1] + wins[1, 0] + draws, *wins.shape))
    for i, j in itertools.combinations(range(len(wins)), 2):
        scores = dice.permutation(np.repeat([1, 0.5, 0], [wins[i, j], draws, wins[j, i]]))
        rounds[:, i, j], rounds[:, j, i] = scores, 1 - scores
    return np.array(rate(rounds))


def lead(share):
    return 400 * np.log10(share / (1 - share))


@pytest.mark.parametrize(("wins", "losses"), [(30, 10), (4, 0)])
def test_two_agents_get_the_elo_gap_and_jeffreyss_interval(wins, losses):
    (first, low, high), (second, _, _) = rated([[0, wins], [losses, 0]])
    posterior = beta(wins + 0.5, losses + 0.5)
    assert first - second == pytest.approx(lead(posterior.mean()), abs=0.2)
    assert first + second == pytest.approx(3000, abs=0.2)
    shares = 1 / (1 + 10 ** (-2 * (np.array([low, high]) - 1500) / 400))
    assert posterior.cdf(shares) == pytest.approx([0.025, 0.975], abs=0.015)


def test_a_draw_is_half_a_win(monkeypatch):
    monkeypatch.setattr(ratings, "RESAMPLES", 1)
    assert rated([[0, 20], [0, 0]], draws=20)[:, 0] == pytest.approx(
        rated([[0, 30], [10, 0]])[:, 0]
    )


def test_an_agent_that_loses_everything_hardly_moves_the_others():
    with_loser = [[*row, 100] for row in CLOSE_FIELD] + [[0, 0, 0, 0]]
    assert rated(with_loser)[:3] == pytest.approx(rated(CLOSE_FIELD), abs=15)


def test_a_strict_order_has_finite_ratings_within_their_intervals(monkeypatch):
    monkeypatch.setattr(ratings, "RESAMPLES", 100)
    values, lows, highs = rated(np.triu(np.full((12, 12), 1000), 1)).T
    assert (np.diff(values) < 0).all()
    assert ((lows < values) & (values < highs) & np.isfinite(highs - lows)).all()


def test_intervals_hold_the_true_ratings_about_19_times_in_20(monkeypatch):
    """Although a round's seed favours the stronger side in all its pairings, or in none."""
    monkeypatch.setattr(ratings, "RESAMPLES", 80)
    dice, truth = np.random.default_rng(0), np.array([1620, 1540, 1460, 1380])
    chances = 1 / (1 + 10 ** ((truth - truth[:, None]) / 400))
    hits = []
    for _ in range(30):
        won = dice.random((30, 1, 1)) < chances
        rounds = np.triu(won, 1) + np.triu(~won, 1).swapaxes(1, 2)
        _, lows, highs = np.array(rate(rounds.astype(float))).T
        hits += list((lows < truth) & (truth < highs))
    assert 0.88 < np.mean(hits) < 1
