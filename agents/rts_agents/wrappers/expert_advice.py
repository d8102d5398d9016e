"""ExpertAdvice: what an expert would do in the learner's place."""

import copy
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.vector import VectorEnv, VectorWrapper

from rts_agents.advice import AdvisedAgent, Adviser, PolicyAdviser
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
        (self._coach,) = _coaches(env, expert)

    def reset(self, **kwargs: Any) -> tuple[Any, Info]:
        observation, info = self.env.reset(**kwargs)
        return observation, info | {"expert_action": self._coach.advice()}

    def step(self, action: Any) -> Any:
        *results, info = self.env.step(action)
        return (*results, info | {"expert_action": self._coach.advice()})


class _VectorExpertAdvice(VectorWrapper):
    def __init__(self, env: Any, expert: Any) -> None:
        super().__init__(env)
        self._coaches = _coaches(env, expert)

    def reset(self, **kwargs: Any) -> tuple[Any, Info]:
        observations, infos = self.env.reset(**kwargs)
        return observations, self._advised(infos)

    def step(self, actions: Any) -> Any:
        *results, infos = self.env.step(actions)
        return (*results, self._advised(infos))

    def _advised(self, infos: Info) -> Info:
        advice = np.array([coach.advice() for coach in self._coaches])
        return infos | {"expert_action": advice, "_expert_action": np.ones(len(advice), bool)}


class _Coach:
    """Gives each game at one table a fresh adviser, and asks it once for each decision."""

    def __init__(self, table: Table, adviser: Adviser) -> None:
        self.table = table
        self.original = adviser  # never asked itself: other tables and envs share it
        self.adviser: Adviser | None = None
        self.tick, self.action = 0, int(Action.WAIT)

    def advice(self) -> int:
        table, tick = self.table, self.table.tick
        if table.is_over:
            return int(Action.WAIT)
        if tick == 0 or self.adviser is None:
            self.adviser = copy.deepcopy(self.original)
        if tick == 0 or tick != self.tick:  # a reset of other envs leaves this game where it was
            mask = table.core.report.masks[table.row]
            self.tick, self.action = tick, self.adviser.advise(*table.learner, mask)
        return self.action


def _coaches(env: Any, expert: Any) -> list[_Coach]:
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
    return [_Coach(table, adviser) for table in tables]
