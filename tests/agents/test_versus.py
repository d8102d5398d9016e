"""Versus: a two-player env and an opponent as a Gymnasium env."""

import copy

import gymnasium as gym
import numpy as np
import pytest
import torch
from envs.playing import SHORT_RULES, assert_same
from gymnasium.utils.env_checker import check_env
from pettingzoo.utils import BaseParallelWrapper
from sb3_contrib import MaskablePPO
from stable_baselines3.common import env_checker

import rts_gym
from rts_agents.wrappers import OpponentBelief, Versus


class Backwards(BaseParallelWrapper):
    """Numbers the actions from the last, so that 0 is no longer waiting, and doubles rewards."""

    def _turned(self, infos):
        return {a: info | {"action_mask": info["action_mask"][::-1]} for a, info in infos.items()}

    def reset(self, seed=None, options=None):
        observations, infos = self.env.reset(seed, options)
        return observations, self._turned(infos)

    def step(self, actions):
        observations, rewards, *endings, infos = self.env.step(
            {a: 40 - actions[a] for a in actions}
        )
        return observations, {a: 2 * rewards[a] for a in rewards}, *endings, self._turned(infos)


def versus(opponent="soldiers-rush", wrapper=lambda env: env, **options):
    return Versus(wrapper(rts_gym.parallel_env(map="small", **options)), opponent)


@pytest.mark.parametrize(
    ("env_id", "opponent", "options"),
    [
        ("RTS-Full-v0", "manager", {}),
        ("RTS-Full-v0", ["random", "soldiers-rush"], {"handicap": -0.5}),
        ("RTS-FullUnits-v0", "soldiers-rush", {"ticks_per_step": 100, "cell_tiles": 4}),
    ],
)
def test_it_gives_the_steps_of_the_single_env(env_id, opponent, options):
    env = Versus(rts_gym.parallel_env(env_id, map="small", **options), opponent)
    single = gym.make(env_id, map="small", opponent=opponent, **options).unwrapped
    assert_same(env.reset(seed=4), single.reset(seed=4))
    env.action_space.seed(0)
    is_over = False
    while not is_over:
        assert_same(env.action_masks(), single.action_masks())
        action = env.action_space.sample()
        assert_same(result := env.step(action), single.step(action))
        is_over = result[2]
    assert result[4]["outcome"] == "loss"
    assert_same(env.reset(), single.reset())


def test_wrappers_change_the_learners_side_and_not_the_opponents():
    plain, wrapped = versus(), versus(wrapper=Backwards)
    plain.reset(seed=0), wrapped.reset(seed=0)
    is_over = False
    while not is_over:
        action = plain.action_masks().nonzero()[0][-1]
        assert_same(wrapped.action_masks(), plain.action_masks()[::-1])
        observation, reward, is_over, *_ = plain.step(action)
        assert_same(wrapped.step(40 - action)[:3], (observation, 2 * reward, is_over))


@pytest.mark.filterwarnings("error", "ignore:.*not having a spec")
def test_both_checkers_pass():
    check_env(versus(render_mode="rgb_array"))
    env_checker.check_env(versus(wrapper=Backwards))


def test_maskable_ppo_runs_and_a_copy_goes_on_alike():
    torch.set_num_threads(1)
    env = versus()
    MaskablePPO("MlpPolicy", env, n_steps=16, batch_size=16, n_epochs=1).learn(16)
    twin = copy.deepcopy(env)
    assert_same(result := env.step(0), twin.step(0))
    assert (result[4]["tick"], result[4]["illegal_actions"]) == (17 * 60, 0)


def test_tasks_keep_the_opponent_whenever_they_are_set():
    def last_info(env):
        env.reset(seed=0)
        *_, (*_, info) = (env.step(0) for _ in range(21))
        return info["map"], info["opponent"]

    game = rts_gym.parallel_env(rules=SHORT_RULES)
    game.set_tasks([{"map": "large"}])
    env = Versus(game, "passive")
    assert last_info(env) == ("large", "passive")
    env.set_tasks([{"map": "small"}])
    assert last_info(env) == ("small", "passive")


def test_what_it_cannot_wrap_is_an_error():
    for env in (gym.make("RTS-Full-v0"), rts_gym.parallel_env("RTS-Micro-v0"), np.zeros(1)):
        with pytest.raises(TypeError, match="two-player"):
            Versus(env)
    with pytest.raises(ValueError, match="unknown agent"):
        versus("nobody")
    with pytest.raises(ValueError, match="planes"):
        OpponentBelief(gym.make("RTS-Full-v0", planes=True))
