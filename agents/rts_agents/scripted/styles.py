"""The seven playing styles of Schadd (2007), and an opponent that changes from one to another."""

from typing import Any

from rts_agents.scripted.agent import ScriptController, ScriptedAgent, built_in_orders
from rts_agents.scripted.build_order import MAX_TICKS
from rts_agents.scripted.interpreter import PERIOD
from rts_agents.scripted.ranges import Lottery, checked_range
from rts_gym.envs.classify import styles as labels
from rts_gym.errors import InputError
from rts_gym.files import blaming
from rts_gym.game.agents import Agent, Controller
from rts_gym.rules import Rules
from rts_gym.rules.tables import TICKS_PER_SECOND

STYLE_NAMES = labels.STYLES
STYLES = {"aggressive": STYLE_NAMES[labels.AGGRESSIVE], "defensive": STYLE_NAMES[labels.DEFENSIVE]}
MID_GAME = 8 * 60 * TICKS_PER_SECOND, 11 * 60 * TICKS_PER_SECOND
_SALT = 0xC4A6


def load_style(name: str) -> ScriptedAgent:
    if name not in STYLE_NAMES:
        raise InputError(f"unknown style {name!r}: give one of {', '.join(STYLE_NAMES)}")
    return built_in_orders()[name]


class ChangingStyle(Agent):
    """Plays `first`, and `second` from the tick `at`, which may be a range to draw from.

    It keeps what it has made. Soldiers that the second style has no use for defend the base.
    """

    vision = ScriptedAgent.vision
    period = PERIOD
    thread_safe = True

    def __init__(self, first: str, second: str, at: int | tuple[int, int] = MID_GAME) -> None:
        self.first, self.second = load_style(first), load_style(second)
        self.name = f"{first}-then-{second}"
        with blaming("at"):
            self._change = Lottery([checked_range(at, MAX_TICKS)], _SALT)

    def change_tick(self, seed: int) -> int:
        """When it changes in the game with this seed: at its first decision from `at` on."""
        return max(-(-int(self._change.draw(seed)[0]) // PERIOD), 1) * PERIOD

    def style_at(self, seed: int, tick: int) -> str:
        """The name of the style in force."""
        return (self.first if tick < self.change_tick(seed) else self.second).name

    def controller(self, games: Any, rules: Rules) -> Controller:
        return _ChangingController(games, rules, self)


class _ChangingController(ScriptController):
    def __init__(self, games: Any, rules: Rules, agent: ChangingStyle) -> None:
        super().__init__(games, rules, [agent.first, agent.second])
        self.agent = agent

    def start(self, index: int, seat: int, seed: int) -> None:
        super().start(index, seat, seed)
        self.scripts[index].change_at = self.agent.change_tick(seed)
