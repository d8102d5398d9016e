"""RTS-Micro-v0: its actions, features, rewards and tasks."""

import itertools
from collections.abc import Sequence

import numpy as np
import pytest
from envs.fighting import (
    MIXED,
    Pacifist,
    armies,
    at_random,
    features,
    focus_fire,
    heads,
    idle,
    make,
    steps,
)
from envs.playing import assert_same

from rts_gym.arena.bout import Bout
from rts_gym.arena.scenarios import SCENARIOS, load_scenario
from rts_gym.arena.scripts import closest_enemy
from rts_gym.arena.state import NOBODY, UnitTable
from rts_gym.compiled import entry
from rts_gym.envs.micro.tasks import MicroCurriculum
from rts_gym.game.splits import SPLITS

FIXED = {"scatter": False, "shift": False, "stagger": False}


def step_by_name(env, *names):
    return env.step([env.unwrapped.action_names.index(name) for name in names])


@pytest.mark.parametrize("scenario", [*SCENARIOS, MIXED, "zergling:64", ["marines-3", MIXED]])
def test_whole_fights_stay_inside_the_spaces_with_a_legal_choice_in_every_head(scenario):
    env = make(scenario)
    for seed in range(2):
        for observation, _, _, truncated, info in steps(env, at_random(seed), seed):
            assert observation in env.observation_space
            assert heads(env)[:, 0].all()
            assert not truncated
            assert info["illegal_actions"] == 0


def test_a_masked_choice_is_a_counted_stop_with_a_reason():
    def play(slot, action):
        env = make(MIXED, opponent=Pacifist).unwrapped
        env.reset(seed=0)
        own, enemies = armies(env)
        for army, dead in ((own, 1), (enemies, 2)):
            army.hp[dead] = army.shields[dead] = army.domain[dead] = 0
            army.free_at[dead] = 2**31 - 1
            army.alive = army.ready = army.alive & ~(1 << dead)
        env.step(idle(env))
        is_legal = heads(env)[slot, env.action_names.index(action)]
        names = [action if place == slot else "stop" for place in range(4)]
        observation, *_, info = step_by_name(env, *names)
        assert info["illegal_actions"] == (not is_legal) == bool(info["refusal"])
        return info["refusal"], observation.tolist()

    _, stopped = play(0, "stop")
    assert play(0, "attack_0") == ("cannot_hit", stopped)
    assert play(0, "attack_2") == ("no_target", stopped)
    assert play(1, "move_east") == ("no_unit", stopped)
    assert play(3, "move_east") == ("immobile", stopped)
    assert play(2, "attack_0")[1] != stopped


@pytest.mark.parametrize("action", [[0, 0, 12], [0, -1, 0], [0, 0], [0.0] * 3, 0, [[0] * 3]])
def test_a_bad_action_is_an_error_that_changes_nothing(action):
    env = make().unwrapped
    env.reset(seed=0)
    with pytest.raises(ValueError, match="action"):
        env.step(action)
    assert env.step([0, 0, 11])[4]["tick"] == 8


def test_both_seats_see_and_play_the_same_fight():
    env = make(MIXED, **FIXED)
    fights = {}
    for seed in range(6):
        *results, (*last, info) = steps(env, at_random(0), seed)
        fights[info["seat"]] = results, last
    assert_same(fights[0], fights[1])


def test_features_mean_what_they_are_named():
    env = make("dragoon:1 vs zealot:1", opponent=Pacifist, **FIXED)
    start = features(env, env.reset(seed=0)[0])
    assert (start["own_0_x"], start["enemy_0_x"], start["own_0_y"]) == (400 / 1280, 880 / 1280, 0.5)
    assert (start["own_0_is_dragoon"], start["own_0_is_zealot"]) == (1, 0)
    assert start["own_0_closest_dx"] > 0.5 > start["enemy_0_closest_dx"]
    assert start["own_0_in_range"] == start["own_0_reaches_0"] == 0
    seen = features(env, step_by_name(env, "move_north")[0])
    assert seen["own_0_y"] < 0.5 < seen["own_0_closest_dy"]
    assert (seen["clock"], seen["standoff"]) == pytest.approx((8 / 4800, 8 / 720))
    while seen["enemy_0_shields"] == 1:
        seen = features(env, step_by_name(env, "attack_0")[0])
    assert seen["own_0_in_range"] == seen["own_0_reaches_0"] == seen["enemy_0_health"] == 1
    assert seen["own_0_reload"] > 0.5 > seen["enemy_0_in_range"]
    *_, (last, *_) = steps(env, focus_fire)
    assert not any(value for name, value in features(env, last).items() if "enemy" in name)


@entry
def scripts_prey(bouts: Sequence[Bout], tables: Sequence[UnitTable], seat: int, slot: int) -> int:
    army, enemies = bouts[0].fight.armies[seat], bouts[0].fight.armies[1 - seat]
    return closest_enemy(tables[0].kinds[army.kind[slot]], army.x[slot], army.y[slot], enemies)[0]


def test_each_unit_of_a_large_army_sees_its_closest_prey_as_a_script_would():
    env = make(load_scenario("zealot:7,corsair:5,siege_tank:7 vs scout:9,marine:9", gap=0))
    core, table = env.unwrapped.core, env.unwrapped.units.table
    for observation, *_ in itertools.islice(steps(env, at_random(0)), 8):
        seen, (own, enemies) = features(env, observation), armies(env)
        sign = 1 - 2 * core.seats[0]
        for slot in np.flatnonzero(own.hp):
            kind, dx = table[0].kinds[own.kind[slot]], enemies.x - own.x[slot]
            gaps = np.hypot(dx, enemies.y - own.y[slot])
            gaps[gaps < kind.min_reach] = 10_000
            gaps[enemies.domain & kind.targets == 0] = np.inf
            prey = gaps.argmin() if gaps.min() < np.inf else NOBODY
            assert scripts_prey(core.batch.bouts, table, core.seats[0], slot) == prey
            way = 0 if prey == NOBODY else sign * dx[prey]
            assert seen[f"own_{slot}_closest_dx"] == np.float32(0.5 + way / (abs(way) + 128) / 2)
            assert seen[f"own_{slot}_in_range"] == (gaps.min() <= kind.reach)


def test_healing_takes_back_what_the_damage_earned():
    env = make("dragoon:1 vs zealot:1", opponent=Pacifist)
    env.reset(seed=0)
    enemies = armies(env)[1]
    hp, shields, earned = enemies.hp[0], enemies.shields[0], 0
    while enemies.hp[0] > hp / 2:
        earned += env.step(focus_fire(env))[1]
    assert earned == pytest.approx(0.5 * (1 - enemies.hp[0] / hp))
    enemies.hp[0], enemies.shields[0] = hp, shields
    assert earned + env.step(idle(env))[1] == pytest.approx(0)


@pytest.mark.parametrize(
    ("scenario", "opponent", "policy", "ending", "total"),
    [
        ("marines-3", Pacifist, focus_fire, ("win", "destruction"), 1.75),
        ("marines-3", "attack-closest", idle, ("loss", "destruction"), -1.25),
        ("marines-3", Pacifist, idle, ("draw", "standoff"), 0),
        (load_scenario("marines-3", time_limit=12), "kiter", idle, ("draw", "time_limit"), 0),
    ],
)
def test_endings_and_their_returns(scenario, opponent, policy, ending, total):
    results = list(steps(make(scenario, opponent=opponent), policy))
    assert (results[-1][4]["outcome"], results[-1][4]["cause"]) == ending
    assert sum(result[1] for result in results) == pytest.approx(total)
    for _, reward, *_, info in results:
        assert reward == pytest.approx(sum(info["reward_terms"].values()))
    unshaped = [result[1] for result in steps(make(scenario, opponent=opponent, shaping=0), policy)]
    assert unshaped == [0] * (len(results) - 1) + [np.sign(total)]


def test_a_fight_may_end_with_its_first_blow():
    scenario = load_scenario("reaver:1 vs marine:1", gap=100, **FIXED)
    ((*_, info),) = steps(make(scenario), focus_fire)
    assert (info["outcome"], info["tick"], info["mean_units"]) == ("win", 1, 2)


@pytest.mark.parametrize("switch", [None, *FIXED])
def test_each_switch_alone_varies_the_start(switch):
    env = make(**FIXED | ({switch: True} if switch else {}))
    starts = {env.reset(seed=seed)[0].tobytes() for seed in range(5)}
    assert len(starts) == (5 if switch else 1)


def test_lists_and_seats_are_drawn_independently_within_the_split():
    options = {"opponent": ["kiter", "random"], "scenario": ["marines-3", "kiting", "protoss-5"]}
    for number, split in enumerate(SPLITS):
        curriculum, dice = MicroCurriculum(options | {"split": split}), np.random.default_rng(0)
        drawn = [curriculum.draw(dice) for _ in range(100)]
        assert len({(each.opponent, each.scenario, each.seat) for each in drawn}) == 12
        assert {each.seed % 3 for each in drawn} == {number}


def test_tasks_may_have_any_armies_that_fit():
    env = make("protoss-8")
    env.unwrapped.set_tasks([{"scenario": "zealot:1 vs dragoon:2", "opponent": "kiter"}])
    for scenario in ("zealot:9", "marines-3"):
        with pytest.raises(ValueError, match="does not fit"):
            env.unwrapped.set_tasks([{"scenario": scenario}])
    seen = features(env, env.reset(seed=0)[0])
    assert [seen[f"enemy_{slot}_alive"] for slot in range(8)] == [1, 1] + [0] * 6
    assert heads(env).sum(axis=1).tolist() == [11] + [1] * 7
    *_, (*_, info) = steps(env, idle)
    assert (info["scenario"], info["opponent"]) == ("zealot:1 vs dragoon:2", "kiter")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"scenario": "marines-4"}, "unknown scenario"),
        ({"scenario": "goblin:3"}, "goblin"),
        ({"scenario": "corsair:2 vs zealot:1"}, "no unit has a weapon"),
        ({"scenario": []}, "scenario"),
        ({"opponent": "soldiers-rush"}, "unknown arena agent"),
        ({"map": "small"}, "map"),
        ({"shaping": 2}, "shaping"),
    ],
)
def test_a_bad_option_is_an_error(options, message):
    with pytest.raises(ValueError, match=message):
        make(**options)
