"""What the learner sees: the same from both seats, and nothing that the fog hides."""

import copy
import itertools

import numpy as np
import pytest
from envs.playing import (
    FEATURES,
    always,
    assert_same,
    erratic,
    game_of,
    learner_of,
    make,
    rush,
    scramble_what_is_hidden,
    steps,
)

from rts_agents import PolicyAgent
from rts_gym.envs.full.observations import observe


def named(observation):
    return dict(zip(FEATURES, observation.tolist(), strict=True))


def test_the_first_observation_is_as_documented():
    seen = named(make().reset(seed=0)[0])
    counts = {name: value for name, value in seen.items() if name.startswith("own_") and value}
    assert counts == pytest.approx({"own_peasant": 1 / 13, "own_hall": 1 / 3, "own_farm": 1 / 3})
    assert (seen["gold"], seen["wood"]) == pytest.approx((2000 / 3500, 1000 / 2500))
    assert (seen["clock"], seen["spare_food"], seen["gathering"]) == (0, 0.5, 1)
    assert (seen["enemy_buildings"], seen["enemy_army_age"]) == (0, 1)
    assert len(seen) == len(FEATURES)


@pytest.mark.parametrize("map_name", ["small", "medium", "coast"])
@pytest.mark.parametrize("policy", [rush, erratic])
def test_both_seats_see_the_same_until_their_units_meet(map_name, policy):
    mirrored = []

    def recording(observations, masks):
        mirrored.append((observations[0], masks[0]))
        return policy(observations, masks)

    env = make(opponent=PolicyAgent(recording), map=map_name)
    for seed in range(3):
        observation, info = env.reset(seed=seed)
        while learner_of(env).sighting_count == 0 and info["tick"] < 9000:
            own = observation, info["action_mask"]
            observation, *_, info = env.step(policy(own[0][None], own[1][None])[0])
            assert_same(own, mirrored[-1], f"tick {info['tick']}")
    assert len(mirrored) > 30


def test_nothing_tells_unseen_opponents_apart():
    passive, busy = (
        list(itertools.islice(steps(make(opponent=opponent), rush), 70))
        for opponent in ("passive", "knights-rush")
    )
    assert_same(passive, busy)


def test_altering_what_is_hidden_changes_no_observation_or_mask():
    env, scrambled = make(handicap=0.3), 0
    for observation, *_, info in itertools.islice(steps(env, rush), 0, None, 10):
        core = copy.deepcopy(env.unwrapped.core)
        scrambled += scramble_what_is_hidden(core.batch.games[0], core.seats[0])
        observe(core.batch.games, core.seats, core.report.observations, core.report.masks)
        assert_same((observation, info["action_mask"]), (core.observation(0), core.report.masks[0]))
    assert scrambled > 100


def test_without_fog_the_enemy_is_seen_from_the_start():
    seen = named(make(fog=False).reset(seed=0)[0])
    assert seen["enemy_hall"] == seen["own_hall"]
    assert seen["enemy_peasant"] == seen["own_peasant"]
    assert seen["enemy_buildings_age"] == 0


def test_what_a_scout_saw_is_remembered_and_grows_old():
    env = make(opponent="passive")
    for observation, *_ in steps(env, always("scout")):
        if named(observation)["enemy_hall"]:
            break
    later = [named(env.step(0)[0]) for _ in range(100)]
    ages = [seen["enemy_buildings_age"] for seen in later[-20:]]
    assert not game_of(env).over
    assert later[-1]["enemy_hall"] > 0
    assert np.all(np.diff(ages) > 0)


def test_an_attacking_army_moves_through_the_zones():
    zones = [FEATURES.index(f"army_in_zone_{zone}") for zone in range(5)]
    worths = np.array([step[0][zones] for step in steps(make(opponent="passive"), rush)])
    arrivals = (worths > 0).argmax(axis=0)
    assert arrivals[0] > 0
    assert np.all(np.diff(arrivals) > 0)


def test_every_general_feature_varies():
    env = make(opponent="land-attack")
    games = [steps(env, policy, seed) for seed in range(3) for policy in (rush, erratic)]
    observations = np.array([step[0] for game in games for step in game])
    constant = [name for name, seen in zip(FEATURES, observations.T, strict=True) if not seen.std()]
    general = set(FEATURES[: FEATURES.index("own_peasant")])
    assert general.intersection(constant) <= {"defending", "retreating"}  # seldom ordered here
