"""A policy that was trained under ManagerAssist, with the rest of its team, as an agent."""

from typing import Any

from rts_agents.learned.policy import Policy
from rts_agents.macro_controller import MacroController
from rts_agents.manager.team import Team
from rts_agents.wrappers.stand_ins import STAND_INS, Choice
from rts_gym.envs.full.actions import Action
from rts_gym.envs.full.observations import observation_names
from rts_gym.errors import InputError
from rts_gym.game.agents import Agent, Controller
from rts_gym.game.player_view import PlayerView
from rts_gym.rules import Rules


class AssistedAgent(Agent):
    def __init__(self, policy: Policy, role: str) -> None:
        self.policy, self.role, self.name = policy, role, policy.spec.name

    def controller(self, games: Any, rules: Rules) -> Controller:
        spec, actions = self.policy.spec, STAND_INS[self.role].actions(rules)
        if (spec.observation_names, spec.action_names) != (observation_names(rules), actions):
            raise InputError(f"{self.name} was trained on other features or actions")
        return _AssistedController(games, rules, self)


class _AssistedController(MacroController):
    def __init__(self, games: Any, rules: Rules, agent: AssistedAgent) -> None:
        super().__init__(games, rules)
        self.agent = agent
        self.columns = STAND_INS[agent.role].mask_columns(rules)
        self.teams: dict[int, Team] = {}

    def start(self, index: int, seat: int, seed: int) -> None:
        super().start(index, seat, seed)
        self.teams[index] = Team(None, **{self.agent.role: STAND_INS[self.agent.role]})

    def choose(self, due: list[int]) -> list[int]:
        """The team does all the acting, so the macro action is to wait."""
        policy, masks = self.agent.policy, self.masks[due][:, self.columns]
        actions = policy(self.observations[due], masks, self.sampling_seeds(due))
        for index, mask, action in zip(due, masks, actions, strict=True):
            team, seed = self.teams[index], self.seeds[index]
            view = PlayerView(self.games, index, int(self.seats[index]), self.rules, seed)
            if action != Action.WAIT and mask[action]:
                team.planner_for(view).memory.add(Choice(policy.spec.action_names[action]))
            team.act(view)
        return [Action.WAIT] * len(due)
