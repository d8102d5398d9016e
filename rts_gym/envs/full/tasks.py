"""The options of RTS-Full-v0, and the draw of each episode's opponent, map, seed and seat."""

import operator
from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar, Literal, NamedTuple

import numpy as np
import pydantic

from rts_gym.envs.curriculum import BaseCurriculum, Choices
from rts_gym.errors import InputError, running_user_code
from rts_gym.files import Strict, validated
from rts_gym.game.agents import Agent
from rts_gym.game.batch import Batch
from rts_gym.game.maps import MapSource, open_map
from rts_gym.game.registry import load_agent
from rts_gym.game.splits import GAMES_PER_SPLIT, Split, game_seed
from rts_gym.game.terrain import MAX_SIDE
from rts_gym.rules import Rules, load_rules


class Task(Strict):
    """What a curriculum can vary."""

    opponent: Choices = ["soldiers-rush"]
    map: Choices = ["medium"]
    handicap: float = pydantic.Field(default=0.0, ge=-1.0, le=1.0)


class Options(Task):
    env_id: ClassVar[str] = "RTS-Full-v0"

    fog: bool = True
    split: Split = "train"
    shaping: float = pydantic.Field(default=1.0, ge=0.0, le=1.0)
    rules: Path | pydantic.InstanceOf[Rules] | None = None
    planes: bool = False
    cell_tiles: Literal[1, 2, 4, 8] = 1

    @property
    def spaces_follow_maps(self) -> bool:
        return self.planes


class Episode(NamedTuple):
    opponent: Agent
    map: MapSource
    handicap: float
    seed: int
    seat: int


class _LoadedTask(NamedTuple):
    opponents: list[Agent]
    maps: list[MapSource]
    handicap: float


class Curriculum(BaseCurriculum[Task, _LoadedTask]):
    options_model: ClassVar[type[Options]] = Options

    def __init__(self, keywords: Mapping[str, Any]) -> None:
        self.options = validated(self.options_model, keywords, self.options_model.env_id)
        self.rules = load_rules(self.options.rules)
        self.map_side = MAX_SIDE  # the longest that the env's spaces have room for
        if self.options.spaces_follow_maps:
            self.map_side = max(_side_of(open_map(choice)) for choice in self.options.map)
        super().__init__(Task, self.options)

    def _load(self, task: Task) -> _LoadedTask:
        opponents = [able_agent(choice, self.rules) for choice in task.opponent]
        maps = [open_map(choice) for choice in task.map]
        for source in maps:
            if self.map_side < MAX_SIDE and _side_of(source) > self.map_side:
                raise InputError(
                    f"the map {source.name!r} does not fit this env's spaces, which hold "
                    f"{self.map_side} tiles a side: list it in `map` when making the env"
                )
        return _LoadedTask(opponents, maps, task.handicap)

    def _agents(self, task: _LoadedTask) -> list[Agent]:
        return task.opponents

    def draw(self, generator: np.random.Generator) -> Episode:
        task = self._draw_task(generator)
        opponent, source, seed, seat = pick_game(
            generator, task.opponents, task.maps, self.options.split
        )
        return Episode(opponent, source, task.handicap, seed, seat)


def able_agent(choice: Any, rules: Rules) -> Agent:
    """The agent, or an InputError if it cannot play by these rules."""
    agent = load_agent(choice)
    with running_user_code(may_refuse=True):
        agent.controller(Batch(0, rules).games, rules)
    return agent


def pick_game[T](
    generator: np.random.Generator, opponents: list[T], maps: list[MapSource], split: Split
) -> tuple[T, MapSource, int, int]:
    """An opponent, a map, a seed of the split and a seat."""
    limits = len(opponents), len(maps), GAMES_PER_SPLIT, 2
    # Raw numbers of 64 bits, as `generator.integers` takes as long as three steps.
    bits = generator.bit_generator.random_raw(len(limits)).tolist()
    opponent, source, number, seat = map(operator.mod, bits, limits, strict=True)
    return opponents[opponent], maps[source], game_seed(split, number), seat


def _side_of(source: MapSource) -> int:
    """A source's maps are all of one size."""
    return max(source.draw(0).terrain.shape)
