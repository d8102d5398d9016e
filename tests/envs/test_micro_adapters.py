"""RTS-Micro-v0 under the checkers, in batches, in copies and with Stable-Baselines3."""

import copy
import functools
import pickle

import gymnasium as gym
import pytest
import torch
from envs.fighting import MICRO_ID, MIXED, Fickle, focus_fire, make
from envs.playing import Twins, assert_same
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode
from sb3_contrib import MaskablePPO
from stable_baselines3 import PPO
from stable_baselines3.common import env_checker

from rts_baselines import make_vec_env

make_vec = functools.partial(gym.make_vec, MICRO_ID)


@pytest.mark.filterwarnings("error")
def test_both_checkers_pass():
    check_env(make(MIXED, render_mode="rgb_array").unwrapped)
    env_checker.check_env(make(MIXED))


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize(("count", "threads"), [(1, None), (5, 3)])
def test_a_batch_equals_single_envs(mode, count, threads):
    options = {"scenario": ["marines-3", MIXED], "opponent": ["no-overkill", "random", Fickle]}
    twins = Twins(make_vec, count, mode, threads, render_mode="rgb_array", **options)
    twins.call("reset", seed=3)
    twins.play(150)
    twins.call("render")
    assert len(twins.endings) >= count


@pytest.mark.parametrize("opponent", ["random", Fickle, "portfolio"])
@pytest.mark.parametrize("copier", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_goes_on_as_the_original_does(opponent, copier):
    def play(env, count):
        results = []
        for _ in range(count):
            results.append(env.step(focus_fire(env)))
            if results[-1][2]:
                results.append(env.reset())
        return results

    env = make("marine:3 vs marine:4", opponent=opponent)
    env.reset(seed=0)
    play(env, 4)
    twin = copier(copier(env))
    assert_same(play(env, 30), play(twin, 30))


def test_a_deep_copy_shares_the_unit_table():
    env = make().unwrapped
    assert copy.deepcopy(env).units is env.units


def test_an_unpickled_env_has_the_dtype_objects_that_numba_knows():
    core = make().unwrapped.core
    twin = pickle.loads(pickle.dumps(core))
    assert twin.batch.bouts.dtype is core.batch.bouts.dtype
    assert twin.batch.units.table.dtype is core.batch.units.table.dtype
    assert twin._blocks.dtype is core._blocks.dtype


@pytest.mark.parametrize("algorithm", [MaskablePPO, PPO])
@pytest.mark.parametrize("is_batch", [False, True])
def test_stable_baselines_runs_unwrapped(algorithm, is_batch):
    env = make_vec_env(MICRO_ID, 2, scenario="marines-3") if is_batch else make()
    torch.set_num_threads(1)  # more would stall on a busy machine
    endings = []

    def note_endings(variables, _):
        endings.extend(info for info in variables["infos"] if "outcome" in info)
        return True

    model = algorithm("MlpPolicy", env, n_steps=64, n_epochs=1, seed=0, device="cpu")
    model.learn(128, note_endings)
    assert endings
    assert any(info["illegal_actions"] for info in endings) == (algorithm is PPO)
