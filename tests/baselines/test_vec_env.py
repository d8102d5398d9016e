"""The native batch as a Stable-Baselines3 VecEnv, and stock algorithms on every kind of env."""

import functools
import warnings

import gymnasium as gym
import numpy as np
import pytest
import torch
from gymnasium.vector import AutoresetMode
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.utils import get_action_masks
from stable_baselines3 import DQN, PPO
from stable_baselines3.common.env_checker import check_env
from stable_baselines3.common.vec_env import DummyVecEnv, SubprocVecEnv

from rts_baselines import make_vec_env
from rts_baselines.vec_env import SB3VecEnv

ENV_ID = "rts_gym:RTS-Full-v0"
OPTIONS = {"map": "small", "opponent": ["soldiers-rush", "knights-rush"]}


def single():
    return gym.make(ENV_ID, **OPTIONS)


ENVS = {
    "single": single,
    "dummy": lambda: DummyVecEnv([single] * 2),
    "subproc": lambda: SubprocVecEnv([lambda: gym.make(ENV_ID, map="small")] * 2),
    "native": lambda: make_vec_env(ENV_ID, 2, **OPTIONS),
}


@pytest.fixture(autouse=True)
def one_thread():
    torch.set_num_threads(1)


@pytest.mark.parametrize("mode", AutoresetMode)
def test_equals_a_dummy_vec_env_step_for_step(mode):
    ours = SB3VecEnv(gym.make_vec(ENV_ID, 3, autoreset_mode=mode, threads=2, **OPTIONS))
    theirs = DummyVecEnv([single] * 3)
    assert ours.seed(5) == theirs.seed(5)
    np.testing.assert_equal(ours.reset(), theirs.reset())
    generator, games = np.random.default_rng(0), 0
    while games < 5:
        np.testing.assert_equal(ours.reset_infos, theirs.reset_infos)
        np.testing.assert_equal(get_action_masks(ours), get_action_masks(theirs))
        actions = generator.integers(ours.action_space.n, size=3)
        step, expected = ours.step(actions), theirs.step(actions)
        np.testing.assert_equal(step, expected)
        assert [array.dtype for array in step[:3]] == [array.dtype for array in expected[:3]]
        games += step[2].sum()


@pytest.mark.parametrize("mode", AutoresetMode)
def test_only_last_infos_leaves_out_nothing_else(mode):
    fights = functools.partial(gym.make_vec, "rts_gym:RTS-Micro-v0", 3, autoreset_mode=mode)
    lean, whole = SB3VecEnv(fights(), only_last_infos=True), SB3VecEnv(fights())
    for envs in (lean, whole):
        envs.seed(0)
        envs.reset()
    games = 0
    while games < 5:
        np.testing.assert_equal(get_action_masks(lean), get_action_masks(whole))
        actions = np.zeros((3, *lean.action_space.shape), int)
        *arrays, dones, infos = whole.step(actions)
        last_infos = [info if done else {} for info, done in zip(infos, dones, strict=True)]
        np.testing.assert_equal(lean.step(actions), (*arrays, dones, last_infos))
        games += dones.sum()


def test_later_steps_leave_earlier_results_alone():
    envs = make_vec_env(ENV_ID, 2, seed=0)
    observations, masks = envs.reset(), envs.action_masks()
    copies = observations.copy(), masks.copy()
    envs.step(np.full(2, envs.get_attr("action_names")[0].index("train_peasant")))
    np.testing.assert_equal((observations, masks), copies)
    assert (envs.action_masks() != masks).any()


def test_a_curriculum_reaches_the_games():
    envs = make_vec_env(ENV_ID, 2, seed=0, map="small")
    envs.env_method("set_tasks", [{"opponent": "knights-rush"}])
    envs.reset()
    while not (step := envs.step(np.zeros(2, int)))[2][0]:
        pass
    assert step[3][0]["opponent"] == "knights-rush"
    with pytest.raises(ValueError, match="whole batch"):
        envs.env_method("set_tasks", [{}], indices=[0])


def test_the_checker_has_no_warning():
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(gym.make(ENV_ID))


@pytest.mark.parametrize("kind", ENVS)
def test_stock_algorithms_learn_unwrapped(kind):
    env = ENVS[kind]()
    illegal_actions = {}
    for algorithm in (MaskablePPO, PPO):
        model = algorithm("MlpPolicy", env, n_steps=32, batch_size=32, n_epochs=1, seed=0)
        before = model.policy.parameters_to_vector()
        counts = illegal_actions[algorithm] = []

        def count(scope, _, counts=counts):
            counts.extend(info["illegal_actions"] for info in scope["infos"])
            return True

        model.learn(64, count)
        assert (model.policy.parameters_to_vector() != before).any()
    env.close()
    assert max(illegal_actions[MaskablePPO]) == 0 < max(illegal_actions[PPO])


def test_stock_dqn_runs_without_masks():
    model = DQN("MlpPolicy", ENVS["native"](), buffer_size=200, learning_starts=20, seed=0)
    assert model.learn(100).num_timesteps >= 100
