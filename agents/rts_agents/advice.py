"""Experts that speak in macro actions, and the agent that does whatever one says."""

import copy
from abc import ABC, abstractmethod
from typing import Any, NamedTuple

import numpy as np

from rts_agents.macro_controller import MacroController
from rts_agents.policy_agent import PolicyAgent
from rts_agents.policy_function import call_policy, sampling_seed
from rts_gym.compiled import Vector
from rts_gym.envs.checks import checked_actions
from rts_gym.envs.full.actions import Action
from rts_gym.envs.full.observations import observation_names, observe
from rts_gym.game.agents import Agent, Controller
from rts_gym.rules import Rules


class Question(NamedTuple):
    """The arguments of `Adviser.advise`."""

    games: Any
    row: int
    seat: int
    rules: Rules
    seed: int
    mask: Vector[np.bool_]


class Adviser(ABC):
    """Follows one game from its start; copy it for each."""

    @abstractmethod
    def advise(
        self, games: Any, index: int, seat: int, rules: Rules, seed: int, mask: Vector[np.bool_]
    ) -> int:
        """A legal action. It changes nothing in the game, and need not be taken."""

    def advise_together(self, copies: list[Adviser], questions: list[Question]) -> list[int]:
        """The advice of each of its copies, in the game that the copy follows."""
        return [each.advise(*question) for each, question in zip(copies, questions, strict=True)]


class PolicyAdviser(Adviser):
    def __init__(self, agent: PolicyAgent) -> None:
        self.agent = agent

    def __deepcopy__(self, memo: Any) -> PolicyAdviser:
        return self  # it remembers nothing, and its weights may be many

    def advise(
        self, games: Any, index: int, seat: int, rules: Rules, seed: int, mask: Vector[np.bool_]
    ) -> int:
        return self.advise_together([self], [Question(games, index, seat, rules, seed, mask)])[0]

    def advise_together(self, copies: list[Adviser], questions: list[Question]) -> list[int]:
        """One call of the policy for all the games."""
        count, first = len(questions), questions[0]
        observations = np.zeros((count, len(observation_names(first.rules))), np.float32)
        masks = np.zeros((count, len(first.mask)), np.bool_)
        for number, (games, row, seat, *_) in enumerate(questions):
            rows = slice(number, number + 1)
            observe(games[row : row + 1], np.array([seat]), observations[rows], masks[rows])
        seeds = [sampling_seed(question.seed, question.seat) for question in questions]
        answer = call_policy(self.agent.policy, observations, masks, seeds)
        actions = checked_actions(answer, (count,), len(first.mask)).tolist()
        return [
            action if question.mask[action] else int(Action.WAIT)
            for action, question in zip(actions, questions, strict=True)
        ]


class AdvisedAgent(Agent):
    control = "macro"

    def __init__(self, adviser: Adviser, name: str) -> None:
        self.adviser = adviser
        self.name = name

    def controller(self, games: Any, rules: Rules) -> Controller:
        return _AdvisedController(games, rules, self.adviser)


class _AdvisedController(MacroController):
    def __init__(self, games: Any, rules: Rules, adviser: Adviser) -> None:
        super().__init__(games, rules)
        self.original = adviser
        self.advisers: dict[int, tuple[Adviser, int]] = {}

    def start(self, index: int, seat: int, seed: int) -> None:
        super().start(index, seat, seed)
        self.advisers[index] = copy.deepcopy(self.original), seed

    def choose(self, due: list[int]) -> list[int]:
        return [self._advice(index) for index in due]

    def _advice(self, index: int) -> int:
        (adviser, seed), seat = self.advisers[index], int(self.seats[index])
        return adviser.advise(self.games, index, seat, self.rules, seed, self.masks[index])
