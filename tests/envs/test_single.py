"""RTS-Full-v0 as Gymnasium sees it: its contract, options, endings and errors."""

import gc
import subprocess
import sys
import weakref

import gymnasium as gym
import numpy as np
import pytest
from envs.playing import (
    ACTIONS,
    ENV_ID,
    SHORT_RULES,
    SHORT_STEPS,
    always,
    assert_same,
    erratic,
    game_of,
    learner_of,
    make,
    opponent_of,
    rush,
    steps,
)
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env

from rts_gym.game.maps import MapSpec


@pytest.mark.filterwarnings("error")
def test_gymnasiums_checker_has_no_complaint():
    check_env(gym.make(ENV_ID, render_mode="rgb_array").unwrapped)


def test_a_new_process_needs_no_import_and_plays_the_same_game():
    program = f"""
import sys, gymnasium
env = gymnasium.make({ENV_ID!r}, map="small")
env.reset(seed=3)
print([env.step(action % 20)[0].sum().item() for action in range(100)])
assert not {{"pygame", "torch"}} & set(sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True)
    env = make()
    env.reset(seed=3)
    sums = [env.step(action % 20)[0].sum().item() for action in range(100)]
    assert done.stdout.decode().strip() == str(sums)


def test_a_game_follows_from_its_seed_and_not_from_the_one_before():
    env = make()
    first, other, again = (list(steps(env, erratic, seed)) for seed in (1, 2, 1))
    assert_same(first, again)
    assert first[-1][4]["seed"] != other[-1][4]["seed"]


def test_a_hundred_envs_are_made_closed_and_freed():
    batches = []
    for seed in range(100):
        env = make()
        env.reset(seed=seed)
        env.step(0)
        batches.append(weakref.ref(env.unwrapped.core.batch))
        env.close()
        env.close()
    del env
    gc.collect()
    assert not any(batch() for batch in batches)


@pytest.mark.parametrize(
    "options",
    [
        *({"map": name} for name in ("small", "medium", "large", "coast")),
        {"map": MapSpec(size=70, chokes=1), "opponent": "land-attack"},
        {"fog": False, "opponent": "knights-rush"},
        {"handicap": 1.0, "split": "test"},
        {"handicap": -1.0, "opponent": "knights-rush-2004", "shaping": 0},
        {"opponent": "random", "split": "validation"},
        {"opponent": "passive", "rules": SHORT_RULES},
    ],
    ids=str,
)
@pytest.mark.parametrize("policy", [erratic, rush])
def test_whole_games_stay_in_the_space_and_always_allow_waiting(options, policy):
    env = make(**options)
    assert env.observation_space == make().observation_space
    for observation, _, _, truncated, info in steps(env, policy):
        assert observation in env.observation_space
        assert info["action_mask"][0]
        assert np.array_equal(info["action_mask"], env.unwrapped.action_masks())
        assert truncated is False
    assert info["illegal_actions"] == 0


def test_the_time_limit_ends_the_game_in_a_draw_at_its_very_tick():
    *before, last = steps(make(rules=SHORT_RULES, opponent="passive"), always("wait"))
    _, reward, terminated, truncated, info = last
    assert len(before) == SHORT_STEPS - 1
    assert not any("outcome" in step[4] for step in before)
    assert (reward, terminated, truncated) == (0.0, True, False)
    assert (info["tick"], info["outcome"], info["cause"]) == (1230, "draw", "time_limit")
    assert (info["map"], info["opponent"], info["mean_units"]) == ("small", "passive", 6)


@pytest.mark.parametrize(
    ("policy", "opponent", "outcome"),
    [(rush, "passive", "win"), (always("wait"), "soldiers-rush", "loss")],
)
def test_destruction_is_told_from_the_learners_side_in_both_seats(policy, opponent, outcome):
    env = make(opponent=opponent)
    infos = [list(steps(env, policy, seed))[-1][4] for seed in range(5)]
    assert {(info["outcome"], info["cause"]) for info in infos} == {(outcome, "destruction")}
    assert {info["seat"] for info in infos} == {0, 1}


def test_an_outside_limit_truncates():
    env = make(max_episode_steps=2)
    env.reset(seed=0)
    assert [env.step(0)[2:4] for _ in range(2)] == [(False, False), (False, True)]


def test_a_handicap_cuts_only_the_opponents_income():
    earned = {}
    for handicap in (0.0, 0.5, -1.0):
        env = make(opponent="passive", handicap=handicap, rules=SHORT_RULES)
        list(steps(env, always("wait")))
        earned[handicap] = learner_of(env).gold - 2000, opponent_of(env).gold - 2000
    own, full = earned[0.0]
    assert full > 0
    assert (earned[0.5], earned[-1.0]) == ((own, full / 2), (own, full * 2))


def test_rules_that_add_a_unit_add_its_action_and_features(tmp_path):
    rules = tmp_path / "rules.toml"
    rules.write_text(
        '[units.dog]\nmade_at = "hall"\ncost = { gold = 50, ticks = 70 }\n'
        "hp = 9\nsight = 3\nstep_ticks = 8\npriority = 9\n"
    )
    env = make(rules=rules).unwrapped
    env.reset(seed=0)
    assert set(env.action_names) - set(ACTIONS) == {"train_dog"}
    training, trained = env.step(env.action_names.index("train_dog"))[0], env.step(0)[0]
    assert training[env.observation_names.index("coming_dog")] == 0.5
    assert trained[env.observation_names.index("own_dog")] > 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"oponent": "passive"}, "oponent"),
        ({"opponent": "soldier-rush"}, "unknown agent.*soldiers-rush"),
        ({"opponent": []}, "opponent"),
        ({"opponent": ["passive", print]}, "PolicyAgent"),
        ({"map": "tiny"}, "unknown map.*small"),
        ({"split": "dev"}, "split"),
        ({"handicap": 2}, "handicap"),
        ({"handicap": float("nan")}, "handicap"),
        ({"shaping": -1}, "shaping"),
        ({"fog": "thick"}, "fog"),
        ({"rules": 7}, "rules.*path"),
    ],
)
def test_a_bad_option_is_an_error_when_the_env_is_made(options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        make(**options)


@pytest.mark.parametrize("action", [-1, len(ACTIONS), 2**64 - 1, 2**70, 1.0, "wait", None, [1, 2]])
def test_a_bad_action_is_an_error_and_the_game_goes_on(action):
    env = make().unwrapped
    env.reset(seed=0)
    with pytest.raises(ValueError, match="action"):
        env.step(action)
    assert game_of(env).tick == 0
    assert env.step(np.array(0, np.int8))[4]["tick"] == 60


def test_a_reset_option_is_not_silently_ignored():
    with pytest.raises(ValueError, match=r"opponent.*set_tasks"):
        make().reset(options={"opponent": "passive"})


def test_only_a_game_in_progress_can_be_stepped():
    env = make(rules=SHORT_RULES).unwrapped
    for call in (env.action_masks, lambda: env.step(0)):
        with pytest.raises(ResetNeeded):
            call()
    list(steps(env, erratic))
    with pytest.raises(ResetNeeded):
        env.step(0)


class Faulty:
    period = 30

    def act(self, view):
        if view.tick == 30:
            raise KeyError("a bug in the opponent")


def test_a_step_that_an_error_cuts_short_is_not_continued():
    env = make(opponent=Faulty).unwrapped
    env.reset(seed=0)
    with pytest.raises(KeyError):
        env.step(0)
    with pytest.raises(ResetNeeded):
        env.step(0)
