"""Any policy of RTS-Full-v0, from any framework, as an agent or an opponent."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from rts_agents.macro_controller import MacroController
from rts_agents.policy_function import PolicyFunction, call_policy
from rts_gym.envs.checks import checked_actions
from rts_gym.envs.full.actions import action_names
from rts_gym.envs.full.observations import observation_names
from rts_gym.errors import InputError
from rts_gym.game.agents import Agent, Controller
from rts_gym.rules import Rules

__all__ = ["PolicyAgent", "PolicyFunction"]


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

    def decide_together(self, requests: list[_PolicyController]) -> None:
        """One call of the policy for the games of all the controllers."""
        games = [(controller, controller.look()) for controller in requests]
        observations = np.concatenate([controller.observations[due] for controller, due in games])
        masks = np.concatenate([controller.masks[due] for controller, due in games])
        seeds = [seed for controller, due in games for seed in controller.sampling_seeds(due)]
        answer = call_policy(self.policy, observations, masks, seeds)
        actions = checked_actions(answer, (len(masks),), masks.shape[1])
        for controller, due in games:
            controller.act(due, actions[: len(due)])
            actions = actions[len(due) :]


class _PolicyController(MacroController):
    def __init__(self, games: Any, rules: Rules, policy: PolicyFunction) -> None:
        super().__init__(games, rules)
        self.policy = policy

    def choose(self, due: list[int]) -> Any:
        seeds = self.sampling_seeds(due)
        return call_policy(self.policy, self.observations[due], self.masks[due], seeds)
