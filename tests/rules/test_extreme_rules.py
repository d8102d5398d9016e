"""Whatever rules the schema accepts can be played to the end, by every agent and in every env.

A long run: NUMBA_BOUNDSCHECK=1 pytest tests/rules/test_extreme_rules.py --fuzz-games 30
"""

import random

import gymnasium as gym
import pytest
from game.audit import audit
from rules.extremes import extreme_rules

import rts_gym  # noqa: F401
from rts_gym.game.batch import Batch, Side
from rts_gym.game.maps import open_map
from rts_gym.game.registry import load_agent
from rts_gym.game.start import Terms

ROLES = ("worker",)  # a build order refuses rules in which its soldiers are workers
PAIRS = [
    ("random", "manager-2008", ()),
    ("manager", "random", ()),
    ("land-attack", "aggressive-sea", ROLES),
    ("defensive-tech", "defensive-superweapon", ROLES),
    ("worker-rush", "tower-rush", ()),
    ("fast-expand", "footman-mass", ()),
]


def pytest_generate_tests(metafunc):
    metafunc.parametrize("seed", range(metafunc.config.getoption("fuzz_games")))


def rules_for(rng, is_brisk, kept=()):
    return extreme_rules(rng, rng.choice([0.1, 0.5, 1]), rng.choice([5999, 9000]), is_brisk, kept)


@pytest.mark.parametrize("is_brisk", [False, True])
@pytest.mark.parametrize(("first", "second", "kept"), PAIRS)
def test_agents_play_a_whole_game(first, second, kept, is_brisk, seed):
    rng = random.Random(f"{first} {is_brisk} {seed}")
    batch = Batch(1, rules_for(rng, is_brisk, kept))
    sides = [
        Side(agent, seat, Terms(agent.vision == "all", rng.choice([-1, 0, 1])))
        for seat, agent in enumerate(map(load_agent, (first, second)))
    ]
    batch.start(0, open_map(rng.choice(["small", "coast"])).draw(seed), seed, sides)
    while not batch.step(1200):
        audit(batch.games[0])
    assert batch.games[0].tick <= batch.rules.spec.game.time_limit


@pytest.mark.parametrize("is_brisk", [False, True])
def test_observations_stay_in_their_space(is_brisk, seed):
    rng = random.Random(f"env {is_brisk} {seed}")
    env = gym.make("RTS-Full-v0", rules=rules_for(rng, is_brisk), map="small", opponent="random")
    _, info = env.reset(seed=seed)
    while "outcome" not in info:
        observation, reward, *_, info = env.step(rng.choice(info["action_mask"].nonzero()[0]))
        assert observation in env.observation_space
        assert abs(reward) < float("inf")
