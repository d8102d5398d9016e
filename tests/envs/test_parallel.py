"""The PettingZoo envs: their contract, the two-player games, and the arena's local sight."""

import collections
import copy
import pickle

import gymnasium as gym
import numpy as np
import pytest
from envs import commanding, playing
from envs.playing import SHORT_RULES, assert_same, scramble_what_is_hidden
from gymnasium.error import ResetNeeded
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test
from pettingzoo.test.state_test import state_test
from pettingzoo.utils import parallel_to_aec

import rts_gym
from rts_agents import PolicyAgent

FULL, UNITS, MICRO = "RTS-Full-v0", "RTS-FullUnits-v0", "RTS-Micro-v0"
SHORT = {"map": "small", "rules": SHORT_RULES}
CASES = [
    (FULL, SHORT),
    (FULL, SHORT | {"planes": True}),
    (UNITS, SHORT),
    (MICRO, {"scenario": "protoss-5"}),
    (MICRO, {"scenario": "heroes-5", "opponent": "computer", "keep_dead": False}),
]
each_env = pytest.mark.parametrize(("env_id", "options"), CASES)


def last_legal(env, infos):
    def choose(mask):
        return [*map(choose, mask)] if isinstance(mask, tuple) else mask.nonzero()[0][-1]

    return {agent: choose(infos[agent]["action_mask"]) for agent in env.agents}


def play_on(env, infos, policy=last_legal):
    while env.agents:
        yield (result := env.step(policy(env, infos)))
        infos = result[4]


@each_env
@pytest.mark.filterwarnings("error")
def test_pettingzoos_parallel_tests_pass(env_id, options):
    parallel_api_test(rts_gym.parallel_env(env_id, **options))
    parallel_seed_test(lambda: rts_gym.parallel_env(env_id, **options))


@each_env
@pytest.mark.filterwarnings("ignore::UserWarning")  # matters of taste, such as dict observations
def test_pettingzoos_turn_based_and_state_tests_pass(env_id, options):
    envs = [rts_gym.parallel_env(env_id, **options) for _ in range(3)]
    api_test(parallel_to_aec(envs[0]), num_cycles=30)
    state_test(parallel_to_aec(envs[1]), envs[2])


@each_env
@pytest.mark.parametrize("copier", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_goes_on_alike_and_inside_the_spaces(env_id, options, copier):
    env = rts_gym.parallel_env(env_id, render_mode="rgb_array", **options)
    infos = env.step(last_legal(env, env.reset(seed=1)[1]))[4]
    twin = copier(env)
    results = list(play_on(env, infos))
    assert_same(results, list(play_on(twin, infos)))
    assert_same((env.render(), env.reset()), (twin.render(), twin.reset()))
    for observations, *_, infos in results:
        assert all(seen in env.observation_space(agent) for agent, seen in observations.items())
        assert {info["illegal_actions"] for info in infos.values()} == {0}


@each_env
def test_bad_calls_are_errors_that_change_no_game(env_id, options):
    env = rts_gym.parallel_env(env_id, **options)
    for call in (env.state, lambda: env.step({})):
        with pytest.raises(ResetNeeded):
            call()
    with pytest.raises(ValueError, match="set_tasks"):
        env.reset(options={"opponent": "random"})
    infos = env.reset(seed=0)[1]
    good, last, before = last_legal(env, infos), env.agents[-1], env.state()
    for actions in ([0, 0], {}, good | {"nobody": 0}, good | {last: 999}, good | {last: None}):
        with pytest.raises(ValueError, match="action"):
            env.step(actions)
    assert_same(before, env.state())
    list(play_on(env, infos))
    with pytest.raises(ResetNeeded):
        env.step(good)


@pytest.mark.parametrize(
    ("env_id", "options", "message"),
    [
        ("RTS-Classify-v0", {}, "give one of RTS-Full-v0"),
        (FULL, {"opponent": "random"}, "Versus"),
        (UNITS, {"sight": 3}, "sight"),
        (MICRO, {"sight": -1}, "sight"),
        (MICRO, {"render_mode": "ansi"}, "render_mode"),
    ],
)
def test_a_bad_option_is_an_error(env_id, options, message):
    with pytest.raises(ValueError, match=message):
        rts_gym.parallel_env(env_id, **options)


def test_two_players_play_the_game_that_a_learner_and_a_policy_would():
    env = rts_gym.parallel_env(FULL, map="small")
    single = playing.make(opponent=PolicyAgent(playing.erratic, "player_1"))
    observations, infos = env.reset(seed=2)
    for observation, reward, _, _, info in playing.steps(single, playing.rush, seed=2):
        policies = {"player_0": playing.rush, "player_1": playing.erratic}
        actions = {
            agent: policy([observations[agent]], [infos[agent]["action_mask"]])[0]
            for agent, policy in policies.items()
        }
        observations, rewards, *_, infos = env.step(actions)
        assert_same((observation, reward), (observations["player_0"], rewards["player_0"]))
        first, second = infos.values()
        assert_same(first | {"action_mask": first["action_mask"].astype(bool)}, info)
    assert {first["outcome"], second["outcome"]} == {"win", "loss"}
    assert (first["seat"] + second["seat"], second["opponent"], env.agents) == (1, "player_0", [])


@pytest.mark.parametrize("seed", range(3))
def test_the_same_commands_look_the_same_from_both_seats_until_units_meet(seed):
    env, dice = rts_gym.parallel_env(UNITS, map="large"), np.random.default_rng(seed)
    observations, infos = env.reset(seed=seed)
    while not observations["player_0"]["entities"][96:].any() and infos["player_0"]["tick"] < 6000:
        assert_same(*observations.values())
        assert_same(*infos.values())
        mask = np.concatenate(infos["player_0"]["action_mask"])
        action = commanding.rush(env, observations["player_0"], mask)
        if dice.random() < 0.2:
            action = commanding.random_action(env, mask, dice)
        observations, *_, infos = env.step(dict.fromkeys(env.agents, action))
    assert infos["player_0"]["tick"] > 1000


@pytest.mark.parametrize("watcher", ["player_0", "player_1"])
def test_a_player_learns_nothing_of_what_the_other_does_unseen(watcher):
    def opening(other_plays):
        env = rts_gym.parallel_env(UNITS, map="large")
        (other,), (observations, infos) = {*env.possible_agents} - {watcher}, env.reset(seed=0)
        for _ in range(60):
            mask = np.concatenate(infos[other]["action_mask"])
            action = commanding.rush(env, observations[other], mask) * other_plays
            results = env.step({watcher: env.action_of("harvest_gold"), other: action})
            observations, infos = results[0], results[4]
            yield [result[watcher] for result in results]
        core = env.cores[watcher]
        assert scramble_what_is_hidden(core.batch.games[0], core.seats[0]) > 3 * other_plays
        core.look()
        assert_same(core.observation(0), observations[watcher])

    assert_same(list(opening(True)), list(opening(False)))


@pytest.mark.parametrize("scenario", ["protoss-5", "heroes-5"])
def test_units_that_see_all_fight_as_the_single_envs_heads(scenario):
    env = rts_gym.parallel_env(MICRO, scenario=scenario, sight=9999)
    single = gym.make(MICRO, scenario=scenario).unwrapped
    infos, _ = env.reset(seed=0)[1], single.reset(seed=0)
    while env.agents:
        masks = np.concatenate([info["action_mask"] for info in infos.values()])
        assert np.array_equal(masks, single.action_masks())
        actions = last_legal(env, infos)
        _, rewards, terminations, _, infos = env.step(actions)
        state, reward, is_over, *_ = single.step(list(actions.values()))
        assert_same(env.state(), state)
        assert ({*rewards.values()}, {*terminations.values()}) == ({reward}, {is_over})


def test_a_unit_sees_and_may_attack_exactly_what_is_near():
    scenarios = ["zealot:4 vs zealot:6", "zealot:2"]
    env = rts_gym.parallel_env(MICRO, scenario=scenarios, sight=150, keep_dead=False)
    counts, sizes = np.zeros(2, int), set()
    for seed in range(6):
        infos = env.reset(seed=seed)[1]
        sizes.add(len(env.agents))
        for observations, _, terminations, _, infos in play_on(env, infos):  # noqa: B020
            state = dict(zip(env.state_names, env.state().tolist(), strict=True))
            for agent, observation in observations.items():
                seen = dict(zip(env.observation_names, observation.tolist(), strict=True))
                me, mask = agent.replace("unit", "own"), infos[agent]["action_mask"]
                assert terminations[agent] == (not state[f"{me}_alive"] or not env.agents)
                for slot in range(6):
                    dx = round(1280 * (state[f"enemy_{slot}_x"] - state[f"{me}_x"]))
                    dy = round(960 * (state[f"enemy_{slot}_y"] - state[f"{me}_y"]))
                    live = state[f"enemy_{slot}_alive"] and state[f"{me}_alive"]
                    is_seen = bool(live and np.hypot(dx, dy) <= 150)
                    block = [v for name, v in seen.items() if name.startswith(f"enemy_{slot}_")]
                    assert any(block) == mask[env.action_names.index(f"attack_{slot}")] == is_seen
                    if is_seen:
                        assert block[1] == pytest.approx(0.5 + 0.5 * dx / (abs(dx) + 128))
                        assert block[4] == state[f"enemy_{slot}_health"]
                    counts[int(is_seen)] += 1
    assert counts.min() > 100
    assert sizes == {2, 4}


def test_an_attack_on_what_is_out_of_sight_is_a_counted_stop():
    env = rts_gym.parallel_env(MICRO, scenario="zealot:2", sight=50)
    before = env.reset(seed=0)[0]["unit_0"]
    observations, *_, infos = env.step(
        dict.fromkeys(env.agents, env.action_names.index("attack_0"))
    )
    assert (infos["unit_0"]["refusal"], infos["unit_0"]["illegal_actions"]) == ("no_target", 2)
    assert_same(before[1:3], observations["unit_0"][1:3])  # its place


@each_env
def test_unseeded_copies_of_a_new_env_differ_and_seeded_ones_agree(env_id, options):
    stored = pickle.dumps(rts_gym.parallel_env(env_id, **options))
    for seed, different in [(None, 3), (0, 1)]:
        copies = [pickle.loads(stored) for _ in range(3)]
        for env in copies:
            env.reset(seed=seed)
        assert len({env.core.episodes[0].seed for env in copies}) == different
        assert len({env.np_random.random() for env in copies}) == different


def returns_of_a_lost_fight(**options):
    env = rts_gym.parallel_env(MICRO, scenario="marine:3 vs marine:6", **options)
    returns, lengths = collections.Counter(), collections.Counter()
    for _, rewards, *_, infos in play_on(env, env.reset(seed=0)[1]):
        returns.update(rewards)
        lengths.update(rewards.keys())
        for agent, info in infos.items():
            assert sum(info["reward_terms"].values()) == pytest.approx(rewards[agent])
    return [returns[agent] for agent in sorted(lengths, key=lengths.get)]


@pytest.mark.parametrize("shaping", [0.0, 1.0])
def test_no_unit_gains_by_dying_first(shaping):
    shared, *others = returns_of_a_lost_fight(shaping=shaping)
    assert others == [shared] * 2
    first, second, last = returns_of_a_lost_fight(shaping=shaping, keep_dead=False)
    assert -1 - shaping / 4 <= first <= second <= last == shared < -0.5


def test_a_smaller_army_has_the_same_agents():
    env, absent = rts_gym.parallel_env(MICRO, scenario=["marine:3", "marine:5"]), 0
    for seed in range(8):
        observations, infos = env.reset(seed=seed)
        assert list(observations) == env.agents == env.possible_agents
        if not env.state()[env.state_names.index("own_4_alive")]:
            absent += 1
            assert not observations["unit_4"].any()
            assert infos["unit_4"]["action_mask"].nonzero()[0].tolist() == [0]
        *_, (_, _, terminations, _, infos) = play_on(env, infos)
        assert terminations == dict.fromkeys(env.possible_agents, True)
        assert infos["unit_4"]["illegal_actions"] == 0
    assert 0 < absent < 8
