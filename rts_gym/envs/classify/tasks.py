"""The options of RTS-Classify-v0, and the draw of each episode's opponent, map, seed and seat."""

import pkgutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple, Protocol, runtime_checkable

import numpy as np
import pydantic

from rts_gym.envs.classify.styles import STYLES, Style
from rts_gym.envs.curriculum import BaseCurriculum, Choices
from rts_gym.envs.full.tasks import able_agent, pick_game
from rts_gym.errors import InputError
from rts_gym.files import Strict, validated
from rts_gym.game.agents import Agent
from rts_gym.game.maps import MapSource, open_map
from rts_gym.game.splits import Split
from rts_gym.rules import Rules, load_rules

BUILT_IN_HOST = "rts_agents.modelling.host:Host"
CHANGING_STYLE = "rts_agents.scripted.styles:ChangingStyle"


class Task(Strict):
    """What a curriculum can vary."""

    opponent: Choices = list(STYLES)
    then: Choices | None = None
    label: Style | None = None
    map: Choices = ["coast"]


class Options(Task):
    host: Any = None
    split: Split = "train"
    rules: Path | pydantic.InstanceOf[Rules] | None = None


@runtime_checkable
class ChangesStyle(Protocol):
    def change_tick(self, seed: int) -> int: ...

    def style_at(self, seed: int, tick: int) -> str: ...


class Opponent(NamedTuple):
    agent: Agent
    label: str  # unless it changes style

    def story(self, seed: int) -> tuple[int, int, int]:
        """Its first style, its later one, and the tick of the change, in the game of a seed."""
        if not isinstance(self.agent, ChangesStyle):
            return STYLES.index(self.label), STYLES.index(self.label), 0
        tick = self.agent.change_tick(seed)
        first, later = (STYLES.index(self.agent.style_at(seed, when)) for when in (0, tick))
        return first, later, tick


class Episode(NamedTuple):
    opponent: Opponent
    map: MapSource
    seed: int
    seat: int  # the host's


class LoadedTask(NamedTuple):
    opponents: list[Opponent]
    maps: list[MapSource]


class ClassifyCurriculum(BaseCurriculum[Task, LoadedTask]):
    def __init__(self, keywords: Mapping[str, Any]) -> None:
        self.options = validated(Options, keywords, "RTS-Classify-v0")
        self.rules = load_rules(self.options.rules)
        host = self.options.host
        self.host = able_agent(BUILT_IN_HOST if host is None else host, self.rules)
        super().__init__(Task, self.options)

    @property
    def task(self) -> LoadedTask:
        """The first, which until `set_tasks` is the one of the options."""
        return self._tasks[0]

    def _load(self, task: Task) -> LoadedTask:
        choices = task.opponent if task.then is None else _changing(task.opponent, task.then)
        opponents = [_labelled(able_agent(choice, self.rules), task.label) for choice in choices]
        return LoadedTask(opponents, [open_map(choice) for choice in task.map])

    def _agents(self, task: LoadedTask) -> list[Agent]:
        return [self.host, *(opponent.agent for opponent in task.opponents)]

    def draw(self, generator: np.random.Generator) -> Episode:
        task = self._draw_task(generator)
        return Episode(*pick_game(generator, task.opponents, task.maps, self.options.split))


def _changing(firsts: list[Any], laters: list[Any]) -> list[Agent]:
    changing = pkgutil.resolve_name(CHANGING_STYLE)
    agents = [changing(first, later) for first in firsts for later in laters if first != later]
    if not agents:
        raise InputError("`then` must name a style that differs from an `opponent`")
    return agents


def _labelled(agent: Agent, label: Style | None) -> Opponent:
    if isinstance(agent, ChangesStyle):
        if label:
            raise InputError(f"{agent.name} changes its style, so it cannot have one `label`")
    elif not label and agent.name not in STYLES:
        raise InputError(f"{agent.name} needs a `label`: one of {', '.join(STYLES)}")
    return Opponent(agent, label or agent.name)
