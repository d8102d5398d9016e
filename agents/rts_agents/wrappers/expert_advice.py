"""ExpertAdvice: what an expert would do in the learner's place."""

import copy
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.vector import VectorEnv, VectorWrapper

from rts_agents.advice import AdvisedAgent, Adviser, PolicyAdviser, Question
from rts_agents.manager.macro import TeamAdviser
from rts_agents.manager.team import Team
from rts_agents.policy_agent import PolicyAgent
from rts_agents.scripted import ScriptedAgent
from rts_agents.scripted.adviser import ScriptAdviser
from rts_agents.wrappers.tables import Table, tables_under
from rts_gym.envs.full.actions import Action
from rts_gym.errors import InputError
from rts_gym.game.python_agent import PythonAgent
from rts_gym.game.registry import load_agent

Info = dict[str, Any]


class ExpertAdvice(gym.Wrapper[Any, Any, Any, Any], gym.utils.RecordConstructorArgs):
    """Puts a legal macro action in `info["expert_action"]`, at every reset and step.

    `expert` is a manager, a build order or a policy, by name, file or object. It sees what the
    learner sees, and carries on from whatever the learner really does.
    """

    def __new__(cls, env: Any = None, expert: Any = "manager") -> Any:
        if isinstance(env, VectorEnv):
            return _VectorExpertAdvice(env, expert)
        return super().__new__(cls)

    def __init__(self, env: Any, expert: Any = "manager") -> None:
        gym.utils.RecordConstructorArgs.__init__(self, expert=expert)
        gym.Wrapper.__init__(self, env)
        self._coach = _coach(env, expert)

    def reset(self, **kwargs: Any) -> tuple[Any, Info]:
        observation, info = self.env.reset(**kwargs)
        return observation, info | {"expert_action": self._coach.advice()[0]}

    def step(self, action: Any) -> Any:
        *results, info = self.env.step(action)
        return (*results, info | {"expert_action": self._coach.advice()[0]})


class _VectorExpertAdvice(VectorWrapper):
    def __init__(self, env: Any, expert: Any) -> None:
        super().__init__(env)
        self._coach = _coach(env, expert)

    def reset(self, **kwargs: Any) -> tuple[Any, Info]:
        observations, infos = self.env.reset(**kwargs)
        return observations, self._advised(infos)

    def step(self, actions: Any) -> Any:
        *results, infos = self.env.step(actions)
        return (*results, self._advised(infos))

    def _advised(self, infos: Info) -> Info:
        advice = np.array(self._coach.advice())
        return infos | {"expert_action": advice, "_expert_action": np.ones(len(advice), bool)}


class _Coach:
    """Gives each game a fresh adviser, and asks it once for each decision."""

    def __init__(self, tables: list[Table], adviser: Adviser) -> None:
        self.tables = tables
        self.original = adviser  # it follows no game itself, as other envs share it
        self.advisers: dict[int, Adviser] = {}
        self.ticks, self.actions = [0] * len(tables), [int(Action.WAIT)] * len(tables)

    def advice(self) -> list[int]:
        """An action for each table."""
        questions = {}
        for number, table in enumerate(self.tables):
            tick = table.tick
            if table.is_over:
                self.actions[number] = int(Action.WAIT)
            elif tick == 0 or tick != self.ticks[number]:  # a reset of other envs changes neither
                if tick == 0 or number not in self.advisers:
                    self.advisers[number] = copy.deepcopy(self.original)
                self.ticks[number] = tick
                questions[number] = Question(*table.learner, table.core.report.masks[table.row])
        if questions:
            advisers = [self.advisers[number] for number in questions]
            actions = self.original.advise_together(advisers, list(questions.values()))
            for number, action in zip(questions, actions, strict=True):
                self.actions[number] = action
        return self.actions.copy()


def _coach(env: Any, expert: Any) -> _Coach:
    tables, agent = tables_under(env), load_agent(expert)
    adviser: Adviser
    if isinstance(agent, AdvisedAgent):
        adviser = agent.adviser
    elif isinstance(agent, PythonAgent) and isinstance(agent.actor, Team):
        adviser = TeamAdviser(agent.actor)
    elif isinstance(agent, ScriptedAgent):
        adviser = ScriptAdviser(agent.program(env.unwrapped.rules))
    elif isinstance(agent, PolicyAgent):
        agent.controller(tables[0].core.batch.games, env.unwrapped.rules)  # can it play by them?
        adviser = PolicyAdviser(agent)
    else:
        raise InputError(f"{agent.name} gives no advice: name a manager, a build order or a policy")
    return _Coach(tables, adviser)
