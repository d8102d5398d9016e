"""The options of RTS-FullUnits-v0."""

from typing import ClassVar

import pydantic

from rts_gym.envs.curriculum import Choices
from rts_gym.envs.full.tasks import Curriculum, Options
from rts_gym.game.state import MAX_SIGHTINGS, MAX_UNITS
from rts_gym.rules.tables import TICKS_PER_SECOND


class UnitsOptions(Options):
    env_id: ClassVar[str] = "RTS-FullUnits-v0"

    map: Choices = ["small"]
    planes: bool = True
    ticks_per_step: int = pydantic.Field(default=TICKS_PER_SECOND, ge=1, le=3000)
    habits: bool = False
    own_rows: int = pydantic.Field(default=96, ge=1, le=2 * MAX_UNITS)
    enemy_rows: int = pydantic.Field(default=32, ge=1, le=MAX_SIGHTINGS)

    @property
    def spaces_follow_maps(self) -> bool:
        return True  # the heads for x and y


class UnitsCurriculum(Curriculum):
    options_model = UnitsOptions
    options: UnitsOptions
