"""The common part of agents that choose macro actions in Python."""

from abc import abstractmethod
from typing import Any

import numpy as np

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

    @abstractmethod
    def choose(self, due: list[int]) -> Any:
        """An action for each of these games, whose observations and masks are up to date."""

    def decide(self) -> None:
        if due := self.due(DECISION_TICKS):
            observe(self.games, self.seats, self.observations, self.masks)
            self.actions[due] = checked_actions(self.choose(due), (len(due),), self.masks.shape[1])
            take_actions(self.games, self.seats, self.actions)
