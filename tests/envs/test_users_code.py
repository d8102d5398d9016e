"""A vector env runs users' code on its caller's thread, in an order that `threads` leaves alone."""

import threading

import gymnasium as gym
import numpy as np
import pytest
from envs.playing import SHORT_RULES, SHORT_STEPS, assert_same

from rts_agents import PolicyAgent
from rts_agents.learned.arena import ArenaPolicyAgent
from rts_agents.wrappers import ExpertAdvice
from rts_gym.arena.registry import load_agent as load_arena_agent
from rts_gym.envs.vector import NativeVectorEnv
from rts_gym.game.registry import load_agent

FULL, UNITS = "rts_gym:RTS-Full-v0", "rts_gym:RTS-FullUnits-v0"
MICRO, CLASSIFY = "rts_gym:RTS-Micro-v0", "rts_gym:RTS-Classify-v0"
SHORT = {"map": "small", "rules": SHORT_RULES}


class Spy:
    """A seeded policy and a Python agent, which notes each call of its code."""

    def __init__(self, heads=()):
        self.heads, self.generator, self.calls = heads, np.random.default_rng(0), []

    def note(self, *facts):
        assert threading.current_thread() is threading.main_thread()
        self.calls.append(facts)

    def policy(self, observations, masks):
        self.note("policy", observations)
        masks = masks.reshape(len(masks), *self.heads, -1)
        return (self.generator.random(masks.shape) + masks).argmax(axis=-1)

    def __deepcopy__(self, memo):
        self.note("join")
        return self

    def act(self, view):
        self.note("act", view.frame if self.heads else view.tick)


def play(envs, steps):
    envs.reset(seed=0)
    actions = np.zeros(envs.action_space.shape, int)
    return [envs.step(actions) for _ in range(steps)]


@pytest.mark.parametrize(
    ("env_id", "options", "steps"),
    [
        (FULL, SHORT, SHORT_STEPS + 3),
        (FULL, SHORT | {"autoreset_mode": "SameStep"}, SHORT_STEPS + 3),
        (UNITS, SHORT | {"ticks_per_step": 100}, SHORT_STEPS + 3),
        (CLASSIFY, {"label": "aggressive-infantry"}, 3),
        (MICRO, {"scenario": "marine:3"}, 80),
    ],
)
def test_the_calls_and_the_games_are_the_same_for_any_number_of_threads(env_id, options, steps):
    def run(threads):
        spy = Spy(heads=(3,) if env_id == MICRO else ())
        spy.period = 20
        agent = ArenaPolicyAgent if env_id == MICRO else PolicyAgent
        script = "attack-closest" if env_id == MICRO else "soldiers-rush"
        opponents = [agent(spy.policy), spy, script, agent(spy.policy)]
        envs = gym.make_vec(env_id, 12, threads=threads, opponent=opponents, **options)
        return play(envs, steps), spy.calls

    alone = run(1)
    assert {call[0] for call in alone[1]} == {"policy", "join", "act"}
    assert_same(alone, run(5))


@pytest.mark.parametrize("env_id", [FULL, MICRO])
def test_a_policy_is_called_once_a_step_with_a_row_for_each_game(env_id, monkeypatch):
    monkeypatch.setattr(NativeVectorEnv, "_most_games_a_core", 2)
    spy = Spy(heads=(5,) if env_id == MICRO else ())
    agent = ArenaPolicyAgent if env_id == MICRO else PolicyAgent
    play(gym.make_vec(env_id, 21, threads=2, opponent=agent(spy.policy)), 3)
    assert [len(observations) for _, observations in spy.calls] == [21] * 3


def test_an_advising_policy_is_called_once_a_step():
    spy = Spy()
    envs = ExpertAdvice(gym.make_vec(FULL, 6, threads=2, **SHORT), PolicyAgent(spy.policy))
    results = play(envs, 2)
    assert_same([call[1] for call in spy.calls[1:]], [result[0] for result in results])


def test_compiled_agents_stay_on_the_threads():
    assert all(load_agent(name).thread_safe for name in ("soldiers-rush", "passive", "random"))
    assert all(load_arena_agent(name).thread_safe for name in ("computer", "uct", "cbr"))
