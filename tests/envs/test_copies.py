"""A copy made in mid-game goes on as the original does, and apart from it."""

import copy
import pickle

import gymnasium as gym
import pytest
from envs.playing import (
    ENV_ID,
    SHORT_RULES,
    Forgetful,
    assert_same,
    erratic,
    fingerprint,
    make,
    rush,
)

from rts_agents import PolicyAgent

OPPONENTS = {
    "script": "soldiers-rush",
    "random": "random",
    "python": Forgetful(),
    "policy": PolicyAgent(rush),
}
each_opponent = pytest.mark.parametrize("opponent", OPPONENTS.values(), ids=OPPONENTS)


def pickled(env):
    return pickle.loads(pickle.dumps(env))


each_copier = pytest.mark.parametrize("copier", [copy.deepcopy, pickled])


def play(env, observation, count):
    results = []
    for _ in range(count):
        results.append(env.step(erratic([observation], [env.unwrapped.action_masks()])[0]))
        observation = env.reset()[0] if results[-1][2] else results[-1][0]
    return results, fingerprint(env.unwrapped.core.batch.games), env.reset()


def play_batch(envs, observations, count):
    results = []
    for _ in range(count):
        results.append(envs.step(erratic(observations, envs.action_masks())))
        observations = results[-1][0]
    return results, [fingerprint(core.batch.games) for core in envs.cores]


@each_opponent
@each_copier
def test_a_single_env(opponent, copier):
    env = make(opponent=opponent)
    observation, info = env.reset(seed=4)
    for _ in range(100):
        observation, *_, info = env.step(erratic([observation], [info["action_mask"]])[0])
    twin = copier(env)
    assert_same(play(env, observation, 120), play(twin, observation, 120))


@each_opponent
@each_copier
def test_a_vector_env(opponent, copier):
    envs = gym.make_vec(ENV_ID, 3, threads=2, opponent=opponent, map="small", rules=SHORT_RULES)
    results, _ = play_batch(envs, envs.reset(seed=4)[0], 12)
    twin = copier(envs)
    assert_same(play_batch(envs, results[-1][0], 25), play_batch(twin, results[-1][0], 25))


@each_copier
def test_all_games_share_the_dtype_that_keeps_calls_cheap(copier):
    envs = make(), make(), copier(make())
    assert len({id(env.unwrapped.core.batch.games.dtype) for env in envs}) == 1
