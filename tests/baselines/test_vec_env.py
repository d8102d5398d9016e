"""The native batch as a Stable-Baselines3 VecEnv, and stock algorithms on every kind of env."""

import functools
import warnings

import gymnasium as gym
import numpy as np
import pytest
import torch
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers import vector as wrappers
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.utils import get_action_masks
from stable_baselines3 import DQN, PPO
from stable_baselines3.common.env_checker import check_env
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env import DummyVecEnv, SubprocVecEnv

from rts_baselines import make_vec_env
from rts_baselines.vec_env import SB3VecEnv

ENV_ID = "rts_gym:RTS-Full-v0"
OPTIONS = {"map": "small", "opponent": ["soldiers-rush", "knights-rush"]}


def single():
    return gym.make(ENV_ID, **OPTIONS)


def totals(episode):
    return episode["r"], episode["l"]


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
    theirs = DummyVecEnv([lambda: Monitor(single())] * 3)
    assert ours.seed(5) == theirs.seed(5)
    np.testing.assert_equal(ours.reset(), theirs.reset())
    generator, games = np.random.default_rng(0), 0
    while games < 5:
        np.testing.assert_equal(ours.reset_infos, theirs.reset_infos)
        np.testing.assert_equal(get_action_masks(ours), get_action_masks(theirs))
        actions = generator.integers(ours.action_space.n, size=3)
        step, expected = ours.step(actions), theirs.step(actions)
        for index in np.flatnonzero(step[2]):
            info, logged = step[3][index], expected[3][index].pop("episode")
            assert info.pop("is_success") == (info["outcome"] == "win")
            assert totals(info.pop("episode")) == pytest.approx(totals(logged), abs=1e-5)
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
        step = lean.step(actions)
        for info in filter(None, [*step[3], *last_infos]):
            del info["episode"]["t"]
        np.testing.assert_equal(step, (*arrays, dones, last_infos))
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


def test_the_manuals_recipe_logs_rewards_and_wins():
    envs = make_vec_env("RTS-Micro-v0", 4, seed=0, scenario="marine:3 vs marine:1")
    model, logged = MaskablePPO("MlpPolicy", envs, n_steps=128, n_epochs=1, seed=0), {}
    model.set_logger(logger := Logger(None, []))
    logger.dump = lambda step=0: logged.update(logger.name_to_value)
    model.learn(512)
    assert logged["rollout/ep_len_mean"] > 1
    assert logged["rollout/ep_rew_mean"] != 0
    assert 0 < logged["rollout/success_rate"] < 1


def fights(kind, mode=AutoresetMode.NEXT_STEP):
    mode = {"autoreset_mode": mode}
    options = {"vectorization_mode": kind, "vector_kwargs": mode} if kind else mode
    return gym.make_vec("rts_gym:RTS-Micro-v0", 3, scenario="marines-3", **options)


def finished_games(envs):
    envs.seed(0)
    envs.reset()
    infos = []
    while len(infos) < 7:
        *_, dones, step_infos = envs.step(np.zeros((3, 3), int))
        infos += [step_infos[index] for index in np.flatnonzero(dones)]
    return infos


@pytest.mark.parametrize("kind", [None, "sync"])
@pytest.mark.parametrize("mode", AutoresetMode)
def test_a_wrappers_statistics_reach_the_game_that_ended(kind, mode):
    envs = SB3VecEnv(wrappers.RecordEpisodeStatistics(fights(kind, mode), stats_key="own"))
    for info in finished_games(envs):
        assert totals(info["own"]) == pytest.approx(totals(info["episode"]))


def test_normalized_observations_are_counted_once():
    envs = SB3VecEnv(normalizer := wrappers.NormalizeObservation(fights(None)))
    envs.seed(0)
    envs.reset()
    games = sum(envs.step(np.zeros((3, 3), int))[2].sum() for _ in range(200))
    assert games > 3
    assert normalizer.obs_rms.count == pytest.approx(3 * 201)


def test_attributes_and_tasks_reach_the_envs_of_a_sync_env():
    envs = SB3VecEnv(fights("sync"))
    assert envs.get_attr("action_names", 1) == [envs.envs.envs[1].unwrapped.action_names]
    assert not envs.has_attr("weather")
    envs.set_attr("weather", "rain")
    envs.set_attr("weather", "sun", [1])
    assert [env.get_wrapper_attr("weather") for env in envs.envs.envs] == ["rain", "sun", "rain"]
    envs.set_tasks([{"opponent": "kiter"}])
    assert {info["opponent"] for info in finished_games(envs)} == {"kiter"}
