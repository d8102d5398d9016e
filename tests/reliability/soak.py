"""The soak: `make soak`. It needs bounds checks, so pytest collects it only when it is named."""

import math
import random
from collections.abc import Sequence

import gymnasium as gym
import pytest
from envs.playing import game_of, learner_of
from game.audit import audit
from game.books import closed_rules
from reliability.courses import COURSES, NAMED_MAPS
from reliability.endurance import LAPS, Runner, endure

from rts_gym.compiled import entry, kernel, new_records
from rts_gym.game.state import MAX_UNITS, SLOTS, Game
from rts_gym.rules import load_rules

STEPS_A_RESET = 1000
FEWEST_CALLS_A_LAP = 4  # so a short soak leaves out the managers and searches, and their compiling


@pytest.fixture
def steps(request):
    return request.config.getoption("soak_steps")


@pytest.fixture
def seed(request):
    return request.config.getoption("soak_seed")


@kernel
def _hp_in(game: Game, slot: int) -> int:
    return game.players[0].units[slot].hp


@entry
def _read_hp(games: Sequence[Game], slot: int) -> int:
    return _hp_in(games[0], slot)


def test_bounds_checks_are_on_in_kernels_and_inside_records():
    assert _read_hp(new_records(Game, 1), SLOTS - 1) == 0
    with pytest.raises(IndexError):
        _read_hp(new_records(Game, 1), SLOTS)


@pytest.mark.parametrize("name", COURSES)
def test_random_steps_break_nothing(name, steps, seed):
    courses = COURSES[name](random.Random(seed))
    calls = [course.share * steps / (10_000 * LAPS * course.games) for course in courses]
    runners = [
        Runner(course.start(1000 * (100 * seed + number)), math.ceil(calls[number]))
        for number, course in enumerate(courses)
        if calls[number] >= FEWEST_CALLS_A_LAP
    ]
    totals = endure(runners, seed)
    print(f"\n{name}: {totals}")
    assert totals.games > 0
    assert totals.steps > totals.illegal > 0


def test_every_reset_ends(steps, seed):
    env, count = gym.make("rts_gym:RTS-Full-v0", map=NAMED_MAPS), steps // STEPS_A_RESET
    for number in range(count):
        assert env.reset(seed=seed * count + number)[0] in env.observation_space
    print(f"\n{count:,} resets")


def lavish_env(env_id):
    """Nothing but the limit holds a player back."""
    spec = load_rules().spec.model_dump()
    spec["game"] |= {"start_gold": 100_000, "start_wood": 100_000}
    for product in spec["units"]["peasant"], spec["buildings"]["farm"]:
        product["cost"] = {"gold": 1, "ticks": 10}
    spec["units"]["peasant"] |= {"eats": 0, "step_ticks": 4}
    env = gym.make(f"rts_gym:{env_id}", opponent="passive", map="large", rules=closed_rules(spec))
    env.reset(seed=0)
    return env.unwrapped


def test_the_limit_of_units_is_a_rule_for_macro_actions():
    env = lavish_env("RTS-Full-v0")
    order_up_to_the_limit(env, "train_peasant", lambda: env.action_names.index("train_peasant"))


def test_the_limits_of_units_and_buildings_are_rules_for_commands():
    env, rng = lavish_env("RTS-FullUnits-v0"), random.Random(0)

    def farm_anywhere():
        place = (f"{axis}_{rng.randrange(128)}" for axis in "xy")
        return env.action_of("build_farm", "at_tile", *place)

    order_up_to_the_limit(env, "train_peasant", lambda: env.action_of("train_peasant"))
    order_up_to_the_limit(env, "build_farm", farm_anywhere, roster="buildings")


def order_up_to_the_limit(env, name, next_action, roster="mobiles"):
    while learner_of(env)[roster] < MAX_UNITS:
        assert env.step(next_action())[0] in env.observation_space
    for _ in range(50):  # any builders still on their way arrive
        info = env.step(next_action())[4]
        assert info["refusal"] == "unit_limit"
        assert not info["action_mask"][env.action_names.index(name)]
        assert learner_of(env)[roster] == MAX_UNITS
    audit(game_of(env))
