"""Stored policies that play in the arena, in a manager's seat, and as advisers."""

import gymnasium as gym
import numpy as np
import pytest

from rts_agents.learned import Layer, Policy, PolicySpec, as_agent, load_policy, save_policy
from rts_agents.learned.arena import ShippedPolicies, as_arena_agent
from rts_agents.policy_function import sampling_seed
from rts_agents.wrappers import ExpertAdvice, ManagerAssist
from rts_gym.arena import match as arena
from rts_gym.arena.scenarios import load_scenario
from rts_gym.game import match as full
from rts_gym.game.batch import Batch, Side
from rts_gym.game.maps import open_map
from rts_gym.game.splits import game_seed
from rts_gym.game.start import Terms
from rts_gym.rules import load_rules


def policy_for(env, **changes):
    """One with random weights."""
    features = env.unwrapped.observation_names
    fields = {
        "name": "sample",
        "observation_names": features,
        "action_names": env.get_wrapper_attr("action_names"),
        "inputs": features,
        "hidden_sizes": (),
        "activation": "relu",
        "masked": True,
        "sampled": True,
        "heads": env.action_space.shape[0] if env.action_space.shape else None,
    }
    spec, generator = PolicySpec(**fields | changes), np.random.default_rng(0)
    sizes = spec.widths, spec.widths[1]
    return Policy(spec, [Layer(*(generator.standard_normal(s, np.float32) / 4 for s in sizes))])


def action_in(env, policy, observation, info):
    """What the policy would do as an agent in the learner's seat."""
    core = env.unwrapped.core
    seed, seat = core.episodes[0].seed, core.episodes[0].seat
    if policy.spec.heads:
        seed = core.batch.bouts[0].players[seat].dice.state
    return policy(observation[None], info["action_mask"][None], [sampling_seed(seed, seat)])[0]


def last_info(env, policy, seed):
    observation, info = env.reset(seed=seed)
    while "outcome" not in info:
        observation, *_, info = env.step(action_in(env, policy, observation, info))
    return info


def micro(scenario):
    return gym.make("rts_gym:RTS-Micro-v0", scenario=scenario)


@pytest.mark.parametrize("scenario", ["protoss-5", "kiting", "heroes-5"])
def test_a_folder_fights_in_the_arena_as_its_policy_does_in_the_env(tmp_path, scenario):
    env = micro(scenario)
    save_policy(policy := policy_for(env), tmp_path)
    infos = [last_info(env, policy, seed) for seed in range(4)]
    fights = [arena.Fixture(scenario, info["seed"], info["seat"]) for info in infos]
    records = arena.play(tmp_path, "attack-closest", fights)
    assert {info["illegal_actions"] for info in infos} == {0}
    assert [(record.ticks, record.mean_units) for record in records] == [
        (info["tick"], info["mean_units"]) for info in infos
    ]


def test_fights_from_a_fixed_start_differ_by_their_seeds_and_repeat():
    scenario = load_scenario("marines-3", scatter=False, shift=False, stagger=False)
    fights = [arena.Fixture(scenario, seed, 0) for seed in range(8)]
    agent = as_arena_agent(policy_for(micro("marines-3")))
    assert len({each.mean_units for each in arena.play("kiter", "attack-closest", fights)}) == 1
    records = arena.play(agent, "attack-closest", fights)
    assert len({record.mean_units for record in records}) == 8
    assert records == arena.play(agent, "attack-closest", fights)


def test_games_on_a_fixed_map_open_differently_by_seed_and_by_seat():
    agent = as_agent(policy_for(gym.make("rts_gym:RTS-Full-v0")))
    batch, game_map = Batch(16, load_rules()), open_map("small").draw(0)
    for seed in range(16):
        batch.start(seed, game_map, seed, (Side(agent, 0, Terms()), Side(agent, 1, Terms())))
    batch.step()
    first, second = (batch.controller(0, seat).actions.tolist() for seat in range(2))
    assert len(set(first)) > 1
    assert first != second


def test_heads_draw_independently():
    policy = policy_for(micro("marines-3"))
    policy.layers[0].weights[:] = policy.layers[0].biases[:] = 0
    observations = np.random.default_rng(0).random((3000, policy.spec.widths[0]), np.float32)
    actions = policy(observations, np.ones((3000, policy.spec.widths[1]), bool))
    assert np.mean(actions[:, 0] == actions[:, 1]) == pytest.approx(1 / 12, abs=0.02)


@pytest.mark.parametrize("scenario", ["marine:4 vs marine:3", "marine:3 vs marine:4", "zealot:1"])
def test_armies_that_do_not_fit_are_refused(scenario):
    agent = as_arena_agent(policy_for(micro("marines-3")))
    with pytest.raises(ValueError, match="trained for 3 units against 3, of marine"):
        arena.play(agent, "attack-closest", [arena.Fixture(scenario, 0, 0)])


def test_a_policy_plays_only_its_own_game(tmp_path):
    save_policy(policy_for(micro("marines-3")), tmp_path)
    with pytest.raises(ValueError, match="only in the arena"):
        load_policy(tmp_path)
    with pytest.raises(ValueError, match="not trained on RTS-Micro-v0"):
        as_arena_agent(policy_for(gym.make("rts_gym:RTS-Full-v0")))


@pytest.mark.parametrize("role", ["strategy", "tactics"])
def test_an_assisted_policy_plays_a_match_as_it_does_under_the_wrapper(role):
    env = ManagerAssist(gym.make("rts_gym:RTS-Full-v0", map="small"), role)
    policy = policy_for(env, role=role)
    info = last_info(env, policy, seed=0)
    game = full.Fixture("small", info["seed"], info["seat"])
    (record,) = full.play(as_agent(policy), "soldiers-rush", [game])
    assert (record.ticks, record.mean_units) == (info["tick"], info["mean_units"])


def test_a_policy_advises_what_it_would_do():
    env = gym.make("rts_gym:RTS-Full-v0")
    policy = policy_for(env)
    env = ExpertAdvice(env, as_agent(policy))
    observation, info = env.reset(seed=0)
    for _ in range(20):
        assert info["expert_action"] == action_in(env, policy, observation, info)
        observation, *_, info = env.step(info["expert_action"])


@pytest.mark.parametrize("scenario", ShippedPolicies.SCENARIOS)
def test_the_shipped_micro_policies_win(scenario):
    fights = [arena.Fixture(scenario, game_seed("validation", n), n % 2) for n in range(20)]
    assert sum(each.outcome == "win" for each in arena.play("ppo", "attack-closest", fights)) >= 16


def test_the_arenas_ppo_names_the_scenarios_that_it_knows():
    with pytest.raises(ValueError, match="marines-3, protoss-5, kiting, not 8 units against 8"):
        arena.play("ppo", "attack-closest", [arena.Fixture("protoss-8", 0, 0)])


@pytest.mark.parametrize("rush", ["soldiers-rush", "knights-rush", "knights-rush-2004"])
def test_the_shipped_policy_beats_the_rushes(rush):
    games = [full.Fixture("medium", game_seed("validation", n), n % 2) for n in range(10)]
    assert sum(record.outcome == "win" for record in full.play("ppo", rush, games)) >= 7
