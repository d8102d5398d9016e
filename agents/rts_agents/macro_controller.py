"""The common part of agents that choose macro actions in Python."""

from abc import abstractmethod
from typing import Any

import numpy as np

from rts_agents.policy_function import sampling_seed
from rts_gym.compiled import Vector
from rts_gym.envs.checks import checked_actions
from rts_gym.envs.full.actions import action_names, take_actions
from rts_gym.envs.full.observations import observation_names, observe
from rts_gym.game.agents import DECISION_TICKS, Controller
from rts_gym.rules import Rules


class MacroController(Controller):
    def __init__(self, games: Any, rules: Rules) -> None:
        super().__init__(games, rules)
        self.observations = np.zeros((len(games), len(observation_names(rules))), np.float32)
        self.masks = np.zeros((len(games), len(action_names(rules))), np.bool_)
        self.actions = np.zeros(len(games), np.int64)
        self.seeds: dict[int, int] = {}

    def start(self, index: int, seat: int, seed: int) -> None:
        super().start(index, seat, seed)
        self.seeds[index] = seed

    @abstractmethod
    def choose(self, due: list[int]) -> Any:
        """An action for each of these games, whose observations and masks are up to date."""

    def decide(self) -> None:
        if due := self.look():
            self.act(due, checked_actions(self.choose(due), (len(due),), self.masks.shape[1]))

    def look(self) -> list[int]:
        """The games in which a decision is due, with their observations and masks up to date."""
        if due := self.due(DECISION_TICKS):
            observe(self.games, self.seats, self.observations, self.masks)
        return due

    def act(self, due: list[int], actions: Vector[np.int64]) -> None:
        """The actions must have been checked."""
        self.actions[due] = actions
        take_actions(self.games, self.seats, self.actions)

    def sampling_seeds(self, due: list[int]) -> list[int]:
        seats = self.seats.tolist()
        return [sampling_seed(self.seeds[index], seats[index]) for index in due]
