"""RTS-FullUnits-v0 under the checkers, in batches, in copies and with Stable-Baselines3."""

import copy
import functools
import pickle

import gymnasium as gym
import numpy as np
import pytest
import torch
from envs.commanding import UNITS_ID, make, random_action
from envs.playing import ENV_ID, SHORT_RULES, Forgetful, Twins, assert_same, fingerprint
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode
from sb3_contrib import MaskablePPO
from stable_baselines3 import PPO
from stable_baselines3.common import env_checker

from rts_baselines import make_vec_env
from rts_baselines.extractor import GameExtractor

SHORT = {"rules": SHORT_RULES, "ticks_per_step": 100}  # 13 steps


@pytest.mark.filterwarnings("error", "ignore:.*entities has an unconventional shape")
@pytest.mark.parametrize("env_id", [UNITS_ID, ENV_ID])
def test_both_checkers_pass(env_id):
    check_env(gym.make(env_id, planes=True, render_mode="rgb_array").unwrapped)
    env_checker.check_env(gym.make(env_id, planes=True))


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize(("count", "threads"), [(1, None), (3, 2)])
def test_a_batch_equals_single_envs(mode, count, threads):
    options = SHORT | {"opponent": ["soldiers-rush", Forgetful], "map": ["small", "coast"]}
    twins = Twins(functools.partial(gym.make_vec, UNITS_ID), count, mode, threads, **options)
    twins.call("reset", seed=3)
    dice, endings = np.random.default_rng(0), 0
    for _ in range(30):
        masks = twins.native.action_masks()
        actions = np.array([random_action(twins.native, mask, dice, 0.95) for mask in masks])
        terminated = twins.call("step", actions)[2]
        endings += terminated.sum()
        if mode == AutoresetMode.DISABLED and terminated.any():
            twins.call("reset", options={"reset_mask": terminated})
    assert endings == 2 * count


@pytest.mark.parametrize("copier", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_goes_on_as_the_original_does(copier):
    def play(env):
        dice = np.random.default_rng(0)
        results = [env.step(random_action(env, env.action_masks(), dice)) for _ in range(40)]
        return results, fingerprint(env.core.batch.games)

    env = make()
    env.reset(seed=0)
    play(env)
    twin = copier(env)
    assert_same(play(env), play(twin))


def test_the_length_of_a_step_does_not_change_the_game():
    def game(ticks):
        env = make(ticks_per_step=ticks, habits=True, opponent="random")
        env.reset(seed=0)
        *_, last = (env.step(env.action_of()) for _ in range(840 // ticks))
        return last[0], last[4]["tick"], fingerprint(env.core.batch.games)

    for ticks in (1, 7, 420):
        assert_same(game(ticks), game(60))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"ticks_per_step": 0}, "RTS-FullUnits-v0: ticks_per_step"),
        ({"ticks_per_step": 1.5}, "ticks_per_step"),
        ({"cell_tiles": 3}, "cell_tiles"),
        ({"own_rows": 401}, "own_rows"),
        ({"enemy_rows": 0}, "enemy_rows"),
        ({"plane": True}, "plane"),
    ],
)
def test_a_bad_option_is_an_error(options, message):
    with pytest.raises(ValueError, match=message):
        make(**options)


@pytest.mark.parametrize(("env_id", "planes"), [(UNITS_ID, False), (ENV_ID, True)])
def test_a_task_must_fit_the_spaces(env_id, planes):
    env = gym.make(env_id, map="medium", planes=planes).unwrapped
    env.set_tasks([{"map": "small"}])
    with pytest.raises(ValueError, match=r"'large' does not fit.*96"):
        env.set_tasks([{"map": "large"}])


OURS = {"features_extractor_class": GameExtractor}


@pytest.mark.parametrize(
    ("algorithm", "options", "keywords"),
    [
        (MaskablePPO, {}, {}),
        (PPO, {"planes": False}, {}),
        (MaskablePPO, {"cell_tiles": 8, "map": "medium"}, OURS),
        (MaskablePPO, {"cell_tiles": 4, "map": ["small", "medium"], "fog": False}, OURS),
    ],
)
def test_stable_baselines_runs_unwrapped(algorithm, options, keywords):
    torch.set_num_threads(1)  # more would stall on a busy machine
    envs, endings = make_vec_env(UNITS_ID, 2, **SHORT, **options), []

    def note_endings(variables, _):
        endings.extend(info for info in variables["infos"] if "outcome" in info)
        return True

    model = algorithm(
        "MultiInputPolicy", envs, n_steps=16, batch_size=32, n_epochs=1, policy_kwargs=keywords
    )
    model.learn(32, note_endings)
    assert model.observation_space == envs.observation_space  # no axis was taken for another
    assert [info["illegal_actions"] > 0 for info in endings] == [algorithm is PPO] * 2
    assert all(info["terminal_observation"] in envs.observation_space for info in endings)


def test_the_extractor_reads_every_part_and_each_game_by_itself():
    envs = gym.make_vec(UNITS_ID, 3, fog=False, cell_tiles=2)
    parts = {key: torch.tensor(part).float() for key, part in envs.reset(seed=0)[0].items()}
    extractor = GameExtractor(envs.single_observation_space)
    whole = extractor(parts)
    assert whole.shape == (3, extractor.features_dim)
    alone = extractor({key: part[1:2] for key, part in parts.items()})
    assert torch.allclose(whole[1], alone[0], atol=1e-3)
    for key, part in parts.items():
        assert not torch.allclose(whole, extractor(parts | {key: 0 * part})), key
