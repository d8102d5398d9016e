"""What the PettingZoo envs share."""

import copy
from abc import abstractmethod
from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from gymnasium.utils import seeding

from rts_gym.envs.core import BaseCore, Info
from rts_gym.envs.layout import Layout
from rts_gym.envs.parallel.optional import ParallelEnv
from rts_gym.errors import InputError

ByAgent = dict[str, Any]


class BaseParallelEnv[CoreT: BaseCore](Layout[CoreT], ParallelEnv):  # type: ignore[misc]
    """A subclass seats its agents with `_declare_agents`, and starts and plays one game."""

    def __init__(self, env_id: str, render_mode: str | None, options: dict[str, Any]) -> None:
        Layout.__init__(self, render_mode, options)
        self.metadata: dict[str, Any] = self.metadata | {"name": env_id}
        self.core = self._new_core(1)
        self.agents: list[str] = []
        self._np_random: np.random.Generator | None = None

    @property
    def np_random(self) -> np.random.Generator:
        """Draws the games. Made at its first use, so that unseeded copies of a new env differ."""
        if self._np_random is None:
            self._np_random = seeding.np_random()[0]
        return self._np_random

    @np_random.setter
    def np_random(self, generator: np.random.Generator) -> None:
        self._np_random = generator

    def _declare_agents(
        self, names: list[str], observations: spaces.Space[Any], actions: spaces.Space[Any]
    ) -> None:
        """Each gets spaces of its own, as a space has a random generator."""
        self.possible_agents = names
        self.observation_spaces = {name: copy.deepcopy(observations) for name in names}
        self.action_spaces = {name: copy.deepcopy(actions) for name in names}

    @abstractmethod
    def _start(self, generator: np.random.Generator) -> tuple[ByAgent, ByAgent]:
        """The observations and infos of the agents in a new game."""

    @abstractmethod
    def _checked_action(self, action: object) -> Any:
        """One agent's, as `_play` takes it, or an InputError."""

    @abstractmethod
    def _play(self, actions: ByAgent) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent]:
        """The observations, rewards, terminations and infos of the agents that acted."""

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: Info | None = None
    ) -> tuple[ByAgent, ByAgent]:
        # PettingZoo demands that options it does not know are ignored.
        self._refuse_options(
            {key: None for key in options or {} if key in self._curriculum.defaults}
        )
        if seed is not None:
            self.np_random = seeding.np_random(seed)[0]
        self._is_ready = False
        observations, infos = self._start(self.np_random)
        self._is_ready, self.agents = True, list(observations)
        self._show(self.core)
        return observations, infos

    def step(self, actions: ByAgent) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent, ByAgent]:
        self._require_game()
        if not self.agents:
            raise ResetNeeded("the game is over: call reset()")
        checked = self._checked_actions(actions)
        self._is_ready = False
        observations, rewards, terminations, infos = self._play(checked)
        self._is_ready = True
        self._show(self.core)
        self.agents = [agent for agent in self.agents if not terminations[agent]]
        return observations, rewards, terminations, dict.fromkeys(terminations, False), infos

    def render(self) -> Any:
        return self._render(self.core)

    def close(self) -> None:
        self._hide()

    def _checked_actions(self, actions: object) -> ByAgent:
        """Those of agents that have finished are dropped, as many libraries go on sending them."""
        if not isinstance(actions, Mapping):
            raise InputError(f"actions must be a dict by agent, not {type(actions).__name__}")
        if unknown := [agent for agent in actions if agent not in self.action_spaces]:
            raise InputError(f"actions for unknown agents {unknown}: they are {self.agents}")
        if missing := [agent for agent in self.agents if agent not in actions]:
            raise InputError(f"no actions for {missing}")
        return {agent: self._checked_action(actions[agent]) for agent in self.agents}
