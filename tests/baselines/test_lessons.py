"""Which opponents a learner meets, and what it is paid."""

import numpy as np
import pytest

from rts_baselines import make_vec_env
from rts_baselines.training.lessons import FadingHandicap, WeightedReward
from rts_baselines.training.settings import HandicapSettings, RewardSettings
from rts_gym.envs.classify import steps as classify
from rts_gym.envs.full import rewards as full
from rts_gym.envs.micro import rewards as micro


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


def test_every_term_of_a_reward_has_a_factor():
    """Training would leave out a term that has none."""
    terms = {*full.TERM_NAMES, *micro.TERM_NAMES, *classify.TERM_NAMES}
    assert terms - {"outcome"} == RewardSettings.model_fields.keys() - {"win", "loss"}


def test_the_reward_is_a_weighted_sum_of_the_steps_own_terms():
    weights = RewardSettings(win=5, loss=7, damage=2, kills=3, wounds=0.5)
    envs = WeightedReward(make_vec_env("RTS-Micro-v0", 8, seed=0, scenario="marines-3"), weights)
    envs.set_tasks([{"opponent": ["random", "attack-closest"]}])
    envs.reset()
    outcomes = set()
    while not outcomes >= {1, -1}:
        masks = envs.action_masks().reshape(8, 3, -1)
        _, rewards, _, infos = envs.step((masks * np.arange(masks.shape[2])).argmax(axis=2))
        for reward, info in zip(rewards, infos, strict=True):
            terms = info["reward_terms"]
            factors = dict(weights) | {"outcome": 5 if terms["outcome"] > 0 else 7}
            assert reward == pytest.approx(sum(factors[name] * terms[name] for name in terms))
            outcomes.add(np.sign(terms["outcome"]))
