"""Policies and opponents that the tests of RTS-Micro-v0 share."""

from collections.abc import Iterator
from typing import Any

import gymnasium as gym
import numpy as np

from rts_gym.envs.micro.actions import FIRST_ATTACK

MICRO_ID = "rts_gym:RTS-Micro-v0"
# Air and ground, shields, splash, an immobile unit, and units that cannot hit each other.
MIXED = "zealot:2,scout:1,siege_tank:1 vs corsair:1,marine:3,archon:1"


def make(scenario: Any = "marines-3", **options: Any) -> gym.Env:
    return gym.make(MICRO_ID, scenario=scenario, **options)


def heads(env: gym.Env) -> np.ndarray:
    return env.unwrapped.action_masks().reshape(len(env.action_space), -1)


def focus_fire(env: gym.Env) -> np.ndarray:
    """Each unit attacks the first enemy that it may."""
    attacks = heads(env)[:, FIRST_ATTACK:]
    return np.where(attacks.any(axis=1), FIRST_ATTACK + attacks.argmax(axis=1), 0)


def idle(env: gym.Env) -> np.ndarray:
    return np.zeros(len(env.action_space), int)


def at_random(seed: int) -> Any:
    dice = np.random.default_rng(seed)
    return lambda env: (dice.random(heads(env).shape) + heads(env)).argmax(axis=1)


def steps(env: gym.Env, policy: Any, seed: int | None = 0) -> Iterator[tuple]:
    """The result of each step of one fight."""
    env.reset(seed=seed)
    is_over = False
    while not is_over:
        result = env.step(policy(env))
        is_over = result[2]
        yield result


def features(env: gym.Env, observation: np.ndarray) -> dict[str, float]:
    return dict(zip(env.unwrapped.observation_names, observation.tolist(), strict=True))


def armies(env: gym.Env) -> tuple[Any, Any]:
    """The learner's and the opponent's."""
    core = env.unwrapped.core
    both = core.batch.bouts[0].fight.armies
    return both[core.seats[0]], both[1 - core.seats[0]]


class Pacifist:
    def act(self, view: Any) -> None:
        pass


class Fickle:
    """A Python opponent whose play depends on its own notes."""

    period = 5

    def __init__(self) -> None:
        self.calls = 0

    def act(self, view: Any) -> None:
        self.calls += 1
        for unit in view.own:
            view.attack(unit, view.enemies[self.calls // 7 % len(view.enemies)])
