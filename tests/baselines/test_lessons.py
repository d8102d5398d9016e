"""Which opponents a learner meets."""

import numpy as np

from rts_baselines import make_vec_env
from rts_baselines.training.config import HandicapSettings
from rts_baselines.training.lessons import FadingHandicap


def test_after_a_while_it_meets_most_the_opponent_that_it_beats_least():
    settings = HandicapSettings(start=0.5, step=0.01, focus_after=4)
    envs = FadingHandicap(make_vec_env("RTS-Full-v0", 2), ["passive", "knights-rush"], settings)
    envs.reset()
    for game in range(300):
        envs.record("passive", has_won=True)
        envs.record("knights-rush", has_won=game % 10 != 0)
    assert envs.tasks()[1] == [1, 1]
    for _ in range(2):
        envs.step(np.zeros(2, int))
    easy, hard = envs.tasks()[1]
    assert 4 * easy < hard < 7 * easy
