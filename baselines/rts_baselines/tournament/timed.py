"""Users' agents with all of their code on a clock."""

from collections.abc import Callable
from typing import Any

from rts_gym.arena.agents import ArenaAgent, Mind
from rts_gym.arena.units import Units
from rts_gym.game.agents import Agent, Controller
from rts_gym.rules import Rules

# Puts a function of an agent on the clock: as a decision, or as a part of its loading.
type Timer = Callable[[Callable[..., Any], bool], Callable[..., Any]]


def timed(agent: Agent | ArenaAgent, timer: Timer) -> Agent | ArenaAgent:
    return _TimedAgent(agent, timer) if isinstance(agent, Agent) else _TimedArenaAgent(agent, timer)


class _TimedAgent(Agent):
    def __init__(self, agent: Agent, timer: Timer) -> None:
        self._agent, self._timer = agent, timer
        self.name, self.vision, self.period = agent.name, agent.vision, agent.period

    def controller(self, games: Any, rules: Rules) -> Controller:
        controller = self._timer(self._agent.controller, False)(games, rules)
        controller.start = self._timer(controller.start, False)
        controller.decide = self._timer(controller.decide, True)
        return controller


class _TimedArenaAgent(ArenaAgent):
    def __init__(self, agent: ArenaAgent, timer: Timer) -> None:
        self._agent, self._timer = agent, timer

    def join(self, bouts: Any, seat: int, units: Units) -> Mind | None:
        mind = self._timer(self._agent.join, False)(bouts, seat, units)
        return None if mind is None else self._timer(mind, True)
