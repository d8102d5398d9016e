"""Any policy of RTS-Full-v0, from any framework, as an agent or an opponent."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rts_agents.macro_controller import MacroController
from rts_gym.envs.full.actions import action_names
from rts_gym.envs.full.observations import observation_names
from rts_gym.errors import InputError
from rts_gym.game.agents import Agent, Controller
from rts_gym.rules import Rules

PolicyFunction = Callable[[NDArray[np.float32], NDArray[np.bool_]], Any]


class PolicyAgent(Agent):
    """`policy(observations, masks)` gets a row for each game, and returns an action for each.

    Given the names of the features and actions that it was trained on, it refuses rules that lead
    to others.
    """

    control = "macro"

    def __init__(
        self,
        policy: PolicyFunction,
        name: str = "policy",
        observation_names: Sequence[str] | None = None,
        action_names: Sequence[str] | None = None,
    ) -> None:
        if not callable(policy):
            raise TypeError(f"a policy is a function of observations and masks, not {policy!r}")
        self.policy = policy
        self.name = name
        self.observation_names = observation_names
        self.action_names = action_names

    def controller(self, games: Any, rules: Rules) -> Controller:
        for trained_on, actual in [
            (self.observation_names, observation_names(rules)),
            (self.action_names, action_names(rules)),
        ]:
            if trained_on is not None and tuple(trained_on) != actual:
                odd = ", ".join(sorted(set(trained_on) ^ set(actual))) or "their order"
                raise InputError(f"{self.name} was trained on other features or actions: {odd}")
        return _PolicyController(games, rules, self.policy)


class _PolicyController(MacroController):
    def __init__(self, games: Any, rules: Rules, policy: PolicyFunction) -> None:
        super().__init__(games, rules)
        self.policy = policy

    def choose(self, due: list[int]) -> Any:
        return self.policy(self.observations[due], self.masks[due])
