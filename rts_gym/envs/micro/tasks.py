"""The options of RTS-Micro-v0, and the draw of each episode's opponent, scenario, seed and seat."""

import itertools
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pydantic

from rts_gym.arena.agents import ArenaAgent
from rts_gym.arena.batch import Batch
from rts_gym.arena.registry import load_agent
from rts_gym.arena.scenarios import Scenario, load_scenario
from rts_gym.arena.units import Units, load_units
from rts_gym.envs.curriculum import BaseCurriculum, Choices
from rts_gym.envs.micro.capacity import Capacity
from rts_gym.errors import InputError
from rts_gym.files import Strict, validated
from rts_gym.game.splits import GAMES_PER_SPLIT, Split, game_seed
from rts_gym.rules import Rules


class Switches(Strict):
    """The randomisers of the start. None leaves one as the scenario has it."""

    scatter: bool | None = None
    shift: bool | None = None
    stagger: bool | None = None
    mirrored: bool | None = None


class Task(Switches):
    """What a curriculum can vary."""

    opponent: Choices = ["attack-closest"]
    scenario: Choices = ["protoss-5"]

    def scenarios(self) -> list[Scenario]:
        switches = self.model_dump(include=set(Switches.model_fields), exclude_none=True)
        return [load_scenario(choice, **switches) for choice in self.scenario]


class Options(Task):
    split: Split = "train"
    shaping: float = pydantic.Field(default=1.0, ge=0.0, le=1.0)
    units: Path | pydantic.InstanceOf[Units] | pydantic.InstanceOf[Rules] | None = None


class Episode(NamedTuple):
    opponent: ArenaAgent
    scenario: Scenario
    seed: int
    seat: int


type _Pairings = list[tuple[ArenaAgent, Scenario]]  # a loaded task


class MicroCurriculum(BaseCurriculum[Task, _Pairings]):
    def __init__(self, keywords: Mapping[str, Any]) -> None:
        self.options = validated(Options, keywords, "RTS-Micro-v0")
        self.units = load_units(self.options.units)
        self.capacity = Capacity.of(self.options.scenarios(), self.units)
        super().__init__(Task, self.options)

    def _load(self, task: Task) -> _Pairings:
        pairings = list(itertools.product(map(load_agent, task.opponent), task.scenarios()))
        for opponent, scenario in pairings:
            self._require_room(scenario)
            self._try_start(scenario, opponent)
        return pairings

    def _agents(self, task: _Pairings) -> list[ArenaAgent]:
        return [opponent for opponent, _ in task]

    def _require_room(self, scenario: Scenario) -> None:
        if not self.capacity.holds(Capacity.of([scenario], self.units)):
            own, enemies, kinds, _ = self.capacity
            raise InputError(
                f"{scenario.name!r} does not fit this env's spaces, which hold {own} units against "
                f"{enemies}, of {', '.join(kinds)}: list it in `scenario` when making the env"
            )

    def _try_start(self, scenario: Scenario, opponent: ArenaAgent) -> None:
        trial = Batch(1, self.units)
        trial.start(0, scenario, 0, (None, opponent))
        if trial.over[0]:
            raise InputError(f"in {scenario.name!r} no unit has a weapon for any enemy")

    def draw(self, generator: np.random.Generator) -> Episode:
        pairings = self._draw_task(generator)
        # One raw number, as `generator.integers` takes longer than starting the fight.
        rest, number = divmod(generator.bit_generator.random_raw(), GAMES_PER_SPLIT)
        opponent, scenario = pairings[number % len(pairings)]
        return Episode(opponent, scenario, game_seed(self.options.split, number), rest % 2)
