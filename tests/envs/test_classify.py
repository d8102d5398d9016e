"""RTS-Classify-v0: its episodes, its host, and that it shows only what the host has seen."""

import copy
import functools
import math
import pickle

import gymnasium as gym
import numpy as np
import pytest
import torch
from envs.classifying import CLASSIFY_ID, SCOUT, WAIT, declare, make, seen, wait
from envs.playing import (
    SHORT_RULES,
    Twins,
    assert_same,
    game_of,
    learner_of,
    scramble_what_is_hidden,
)
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode
from sb3_contrib import MaskablePPO
from stable_baselines3.common import env_checker

from rts_agents.scripted.styles import ChangingStyle
from rts_baselines import make_vec_env
from rts_gym.envs.classify.styles import STYLES
from rts_gym.game.player_view import PlayerView
from rts_gym.game.splits import split_of

AIR, SEA, BUNKER = "aggressive-air", "aggressive-sea", "defensive-bunker"


def view_of(env):
    core = env.unwrapped.core
    return PlayerView(core.batch.games, 0, int(core.seats[0]), core.batch.rules, 0)


@pytest.mark.filterwarnings("error")
def test_both_checkers_pass():
    check_env(gym.make(CLASSIFY_ID, render_mode="rgb_array").unwrapped)
    env_checker.check_env(gym.make(CLASSIFY_ID))


@pytest.mark.parametrize(
    ("minutes", "style", "reward"), [(1, AIR, 1.95), (5, AIR, 1.75), (1, SEA, -1)]
)
def test_being_right_and_early_pays(minutes, style, reward):
    env = make(AIR)
    _, nothing, terminated, _, info = wait(env, minutes)
    assert (nothing, terminated, info["tick"]) == (0, False, 1800 * minutes)
    _, paid, terminated, truncated, info = env.step(declare(style))
    assert (paid, terminated, truncated) == (pytest.approx(reward), True, False)
    assert (info["label"], info["declared"], info["tick"]) == (AIR, style, 1800 * minutes)
    assert info["outcome"] == ("win" if style == AIR else "loss")


def test_a_scout_costs_and_a_masked_one_is_only_counted():
    env = make(AIR)
    wait(env, 1)
    observation, reward, _, _, info = env.step(SCOUT)
    assert reward == info["reward_terms"]["scouting"] == pytest.approx(-0.02)
    assert seen(observation)["bold_scout"] == 1
    assert info["action_mask"].tolist() == [True, False] + [True] * 7
    _, reward, _, _, info = env.step(SCOUT)
    assert (reward, info["refusal"], info["illegal_actions"]) == (0, "no_change", 1)
    assert seen(wait(env, 1.5)[0])["met_hall"] > 0
    assert seen(wait(make(AIR), 2.5)[0])["met_hall"] == 0
    assert env.step(declare(AIR))[4]["scouts"] == 1


def test_a_bold_scout_sees_more_of_a_guarded_base():
    def explored(action, seed):
        env = make(BUNKER, seed)
        wait(env, 8)
        return seen([env.step(action) for _ in range(24)][-1][0])["base_explored"]

    bold, routine = (np.mean([explored(act, seed) for seed in range(5)]) for act in (SCOUT, WAIT))
    assert bold > routine + 0.05


@pytest.mark.parametrize("rules", [None, SHORT_RULES], ids=["deadline", "end of the game"])
def test_there_is_a_last_call(rules):
    env, observation = make(AIR, rules=rules), None
    while observation is None or not seen(observation)["last_call"]:
        observation, _, terminated, _, info = env.step(WAIT)
        assert not terminated
        assert "label" not in info
    assert (info["tick"] == 36_000) == (rules is None)
    assert not info["action_mask"][SCOUT]
    assert copy.deepcopy(env).step(declare(AIR))[4]["outcome"] == "win"
    _, reward, terminated, _, info = env.step(WAIT)
    assert (reward, terminated, info["declared"], info["label"]) == (-1, True, "", AIR)


@pytest.mark.parametrize("style", STYLES)
def test_the_host_lives_scouts_and_stays_at_home(style):
    env = make(style, split="validation")
    for _ in range(24):
        observation = wait(env, 0.5)[0]
        view = view_of(env)
        guards = [unit for unit in view.units if unit.name not in ("peasant", "flying_machine")]
        assert max(math.dist(unit.place, view.home) for unit in guards) < 35
    assert view.count("hall") > 0
    assert seen(observation)["base_explored"] > 0
    assert learner_of(env).tally.first_attack_at == 0


@pytest.mark.parametrize("style", [SEA, "aggressive-infantry", "defensive-superweapon"])
def test_what_the_host_cannot_see_changes_nothing(style):
    env = make(style)
    for minutes in (1, 3, 4, 6):
        wait(env, minutes)
        env.step(SCOUT)
        results = []
        for is_scrambled in (False, True):
            twin = copy.deepcopy(env)
            core = twin.unwrapped.core
            core.watches["evidence"]["looked_at"] -= 150  # so that it looks again
            if is_scrambled:
                assert scramble_what_is_hidden(game_of(twin), core.seats[0]) > 0
                core.watches["first_style"] = core.watches["later_style"] = 2
            core._fill(0, 1)
            results.append((core.observation(0), core.info(0)))
        assert_same(*results)


def test_all_styles_look_alike_before_the_first_contact():
    def start(style):
        env = gym.make(CLASSIFY_ID, opponent=style)
        return [env.reset(seed=4), *(env.step(WAIT) for _ in range(26))]

    first, *others = map(start, STYLES)
    for other in others:
        assert_same(first, other)


@pytest.mark.parametrize(("minutes", "label"), [(1, AIR), (2, BUNKER)])
def test_the_label_is_the_style_in_force(minutes, label):
    env = make(ChangingStyle(AIR, BUNKER, at=3600))
    wait(env, minutes)
    info = env.step(declare(BUNKER))[4]
    assert (info["label"], info["outcome"]) == (label, "win" if label == BUNKER else "loss")


def test_tasks_choose_the_games():
    env = make(split="test")
    tasks = [{"opponent": AIR, "then": [AIR, SEA]}, {"opponent": "land-attack", "label": SEA}]
    env.unwrapped.set_tasks(tasks)
    infos = [(env.reset(), env.step(declare(AIR))[4])[1] for _ in range(12)]
    assert {(info["opponent"], info["label"], info["map"]) for info in infos} == {
        (f"{AIR}-then-{SEA}", AIR, "coast"),
        ("land-attack", SEA, "coast"),
    }
    assert {split_of(info["seed"]) for info in infos} == {"test"}


def test_any_host_plays_under_fog():
    observation = wait(make(AIR, host="soldiers-rush"), 4)[0]
    assert seen(observation)["met_hall"] == seen(observation)["scouting"] == 0


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"opponent": "soldiers-rush"}, "soldiers-rush needs a `label`"),
        ({"opponent": AIR, "then": AIR}, "differs"),
        ({"then": "turtle"}, "unknown style 'turtle'"),
        ({"then": AIR, "label": SEA}, "cannot have one `label`"),
        ({"label": "turtle"}, "label"),
        ({"host": "nobody"}, "unknown agent"),
        ({"fog": False}, "fog"),
    ],
)
def test_bad_options_are_refused(options, cause):
    with pytest.raises(ValueError, match=cause):
        gym.make(CLASSIFY_ID, **options)


@pytest.mark.parametrize("mode", AutoresetMode)
def test_a_batch_equals_single_envs(mode):
    make_vec = functools.partial(gym.make_vec, CLASSIFY_ID)
    twins = Twins(make_vec, 3, mode, threads=2, render_mode="rgb_array")
    twins.call("reset", seed=3)
    for _ in range(50):
        twins.call("step", np.array([WAIT, SCOUT, WAIT]))
    twins.play(8)
    twins.call("render")
    assert len(twins.endings) >= 3


@pytest.mark.parametrize("copier", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_goes_on_as_the_original_does(copier):
    def play(env):
        return [*(env.step(SCOUT) for _ in range(40)), env.step(declare(AIR)), env.reset()]

    env = make()
    wait(env, 3)
    env.step(SCOUT)
    twin = copier(copier(env))
    assert_same(play(env), play(twin))


@pytest.mark.parametrize("is_batch", [False, True])
def test_maskable_ppo_runs_unwrapped(is_batch):
    torch.set_num_threads(1)
    env = make_vec_env(CLASSIFY_ID, 2) if is_batch else make()
    model = MaskablePPO("MlpPolicy", env, n_steps=16, batch_size=16, n_epochs=1, device="cpu")
    labels = []
    model.learn(16, lambda names, _: not labels.extend(i.get("label") for i in names["infos"]))
    assert set(labels) & set(STYLES)
