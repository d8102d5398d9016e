"""The native vector env, against Gymnasium's SyncVectorEnv of single envs."""

import copy
import itertools

import gymnasium as gym
import numpy as np
import pytest
from envs.playing import (
    ACTIONS,
    ENV_ID,
    SHORT_RULES,
    SHORT_STEPS,
    Forgetful,
    Twins,
    assert_same,
    erratic,
)
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode

from rts_agents import PolicyAgent
from rts_gym.envs.full.env import FullVectorEnv

OPPONENTS = ["soldiers-rush", "random", Forgetful, PolicyAgent(erratic)]


def make_vec(count, **options):
    return gym.make_vec(ENV_ID, count, **{"map": "small", "rules": SHORT_RULES} | options)


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize(("count", "threads"), [(1, None), (2, 5), (5, 1), (7, 3)])
def test_it_equals_single_envs_through_endings_and_partial_resets(mode, count, threads):
    twins = Twins(make_vec, count, mode, threads, opponent=OPPONENTS, map=["small", "coast"])
    assert isinstance(twins.native, FullVectorEnv)
    twins.call("reset", seed=11)
    twins.play(4)
    twins.call("reset", options={"reset_mask": np.arange(count) % 2 == 0})
    twins.play(SHORT_STEPS)  # so the next reset meets games that have just ended
    seeds = [None if env % 2 else 50 + env for env in range(count)]
    twins.call("reset", seed=seeds, options={"reset_mask": np.arange(count) % 3 == 0})
    twins.play(SHORT_STEPS + 2)
    twins.call("reset")
    twins.play(1)
    assert len(twins.endings) >= 2 * count


@pytest.mark.parametrize("mode", AutoresetMode)
def test_it_equals_single_envs_through_lost_games(mode):
    twins = Twins(make_vec, 3, mode, 2, rules=None, handicap=-1.0)
    twins.call("reset", seed=0)
    twins.play(330)
    assert min(twins.endings) < -0.5


@pytest.mark.parametrize("mode", AutoresetMode)
def test_it_equals_single_envs_with_many_cores_a_thread(mode, monkeypatch):
    monkeypatch.setattr(FullVectorEnv, "_most_games_a_core", 2)
    twins = Twins(make_vec, 19, mode, 2)
    assert len(twins.native.cores) == 10
    twins.call("reset", seed=0)
    twins.play(2)
    twins.call("reset", options={"reset_mask": np.arange(19) % 7 == 3})
    twins.play(SHORT_STEPS + 1)
    assert len(twins.endings) >= 19


def test_new_tasks_and_pictures_equal_those_of_single_envs():
    twins = Twins(make_vec, 2, AutoresetMode.SAME_STEP, 2, render_mode="rgb_array")
    twins.call("reset", seed=0)
    tasks = [{"map": "large"}, {"opponent": "random"}], [3, 1]
    twins.native.set_tasks(*tasks)
    twins.sync.call("set_tasks", *tasks)
    twins.play(SHORT_STEPS + 1)
    twins.call("render")


def test_no_result_is_overwritten_by_later_steps():
    envs = make_vec(2, threads=1, autoreset_mode="SameStep")
    results = [envs.reset(seed=0)]
    kept = copy.deepcopy(results)
    for _ in range(SHORT_STEPS + 1):
        results.append(envs.step(erratic(results[-1][0], envs.action_masks())))
        kept.append(copy.deepcopy(results[-1]))
    assert_same(results, kept)


def test_gymnasiums_vector_wrappers_take_it():
    envs = gym.wrappers.vector.RecordEpisodeStatistics(make_vec(2))
    envs = gym.wrappers.vector.DictInfoToList(gym.wrappers.vector.NormalizeObservation(envs))
    envs.reset(seed=0)
    *_, (*_, infos) = (envs.step(np.zeros(2, int)) for _ in range(SHORT_STEPS))
    assert [(info["episode"]["l"], info["outcome"]) for info in infos] == [(21, "draw")] * 2


@pytest.mark.parametrize(
    ("count", "options", "message"),
    [
        (0, {}, "num_envs"),
        (10**6, {}, "num_envs"),
        (2, {"threads": 0}, "threads"),
        (2, {"autoreset_mode": "sometimes"}, "AutoresetMode"),
        (2, {"render_mode": "ansi"}, "render_mode"),
        (2, {"thread": 2}, "thread"),
    ],
)
def test_a_bad_option_is_an_error(count, options, message):
    with pytest.raises(ValueError, match=message):
        make_vec(count, **options)


def test_bad_calls_are_errors_that_change_no_game():
    envs = make_vec(2)
    envs.reset(seed=0)
    for actions in ([0], [0, len(ACTIONS)], [0, -1], [0.0, 0.0], [[0, 0]], 0):
        with pytest.raises(ValueError, match="action"):
            envs.step(actions)
    for options in ({"reset_mask": [True]}, {"reset_mask": [0, 1]}, {"mask": [True, True]}):
        with pytest.raises(ValueError, match="mask"):
            envs.reset(options=options)
    with pytest.raises(ValueError, match="2 seeds"):
        envs.reset(seed=[1])
    assert envs.step([0, 0])[4]["tick"].tolist() == [60, 60]


def test_only_games_in_progress_can_be_stepped():
    envs = make_vec(2, autoreset_mode=AutoresetMode.DISABLED)
    with pytest.raises(ResetNeeded):
        envs.step([0, 0])
    with pytest.raises(ResetNeeded):
        envs.reset(options={"reset_mask": np.array([True, False])})
    envs.reset(seed=0)
    for _ in range(SHORT_STEPS):
        envs.step([0, 0])
    with pytest.raises(ResetNeeded):
        envs.step([0, 0])


def test_an_error_in_another_thread_reaches_the_caller():
    def fails_on_two_games(observations, masks):
        return [0] if len(masks) == 1 else 1 / 0

    envs = make_vec(3, threads=2, opponent=PolicyAgent(fails_on_two_games))
    envs.reset(seed=0)
    with pytest.raises(ZeroDivisionError):
        envs.step([0, 0, 0])
    with pytest.raises(ResetNeeded):
        envs.step([0, 0, 0])


def test_unseeded_copies_of_a_new_env_play_different_games():
    envs = make_vec(2)
    copies = [copy.deepcopy(envs) for _ in range(3)]
    for each in copies:
        each.reset()
    assert (
        len({episode.seed for each in copies for episode in each.cores[0].episodes.values()}) == 6
    )


@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
def test_each_flag_of_the_infos_is_an_array_of_its_own(mode):
    def flags(infos):
        for key, value in infos.items():
            if isinstance(value, dict):
                yield from flags(value)
            elif key.startswith("_"):
                yield value

    envs = make_vec(2, autoreset_mode=mode)
    results = [envs.reset(seed=0), *(envs.step([0, 0]) for _ in range(SHORT_STEPS))]
    assert results[-1][2].all()
    for *_, infos in results[0], results[-1]:
        assert not any(np.shares_memory(*pair) for pair in itertools.combinations(flags(infos), 2))
