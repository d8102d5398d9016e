"""RTS-Micro-v0 where there is magic."""

import numpy as np
from envs.fighting import Pacifist, armies, at_random, features, heads, make, steps

from rts_gym.arena.scenarios import load_scenario

ARMIES = "archmage:1,priest:1,rifleman:1 vs sorceress:1,wc3_footman:1"


def started():
    scenario = load_scenario(ARMIES, gap=300, spread=0)
    env = make(scenario, opponent=Pacifist).unwrapped
    env.reset(seed=0)
    return env


def step(env, **orders):
    names = [orders.get(name, "stop") for name in ("archmage", "priest", "rifleman")]
    observation, *_, info = env.step([env.action_names.index(name) for name in names])
    return features(env, observation), info["refusal"]


def legal_magic(env):
    is_magic = np.char.startswith(env.action_names, "cast") | np.isin(env.action_names, "drink")
    return [np.array(env.action_names)[head & is_magic].tolist() for head in heads(env)]


def test_only_useful_spells_are_unmasked_and_the_rest_have_reasons():
    env = started()
    assert legal_magic(env) == [["cast_enemy_0", "cast_enemy_1"], [], []]
    assert step(env, archmage="drink")[1] == step(env, priest="cast_own_0")[1] == "unhurt"
    assert step(env, priest="drink")[1] == "no_potion"
    assert step(env, priest="cast_enemy_0")[1] == "cannot_cast"
    assert step(env, rifleman="cast_own_0")[1] == "cannot_cast"
    armies(env)[0].hp[:2] = 100
    armies(env)[0].mana[0] = 0
    step(env)
    assert legal_magic(env) == [["drink"], ["cast_own_0"], []]


def test_spells_and_potions_act_and_are_observed():
    env = started()
    armies(env)[0].hp[0] = 100
    seen, _ = step(env, archmage="drink", priest="cast_own_0")
    assert (seen["own_0_potion"], round(seen["own_0_health"] * 450)) == (0, 375)
    assert round(seen["own_1_mana"] * 200) == 70
    assert seen["own_1_spell_wait"] > 0 == seen["enemy_0_spell_wait"]
    seen, _ = step(env, archmage="cast_enemy_1")
    assert seen["own_0_storm_x"] == seen["enemy_1_x"]
    assert round(seen["own_0_waves"] * 6) == 5
    assert seen["enemy_1_health"] < 1
    assert legal_magic(env)[0] == ["cast_enemy_0", "cast_enemy_1"]


def test_heroes_and_others_share_one_env():
    env = make(["heroes-5", "marine:2 vs archmage:7", "marines-3"], opponent="computer")
    for seed in range(6):
        for observation, *_, info in steps(env, at_random(seed), seed):
            assert observation in env.observation_space
            assert info["illegal_actions"] == 0
