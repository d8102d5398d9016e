"""The settings of the map generator, and the named maps."""

import math
from typing import Self

import pydantic
from pydantic import Field

from rts_gym.errors import InputError
from rts_gym.files import Strict
from rts_gym.game.terrain import MAX_SIDE

HOME_GOLD = 80_000
EXPANSION_GOLD = 60_000
MAX_GOLD = 1_000_000  # in one mine
MAX_CHOKES = 4
MINE_GAP = 4  # the fewest tiles between a hall and a mine

BASE_MARGIN = 13  # tiles from a hall's centre to the edge of the land: room for its mine
SEA_WIDTH = 7  # of the band around an island, on average
MIN_BASE_DISTANCE = 38
MIN_ISLAND_SIZE = 88
_TILES_PER_MINE = 800


class MapSpec(Strict):
    """A family of generated maps. What is left as None varies from seed to seed."""

    size: int = Field(default=96, ge=64, le=MAX_SIDE)  # tiles a side
    base_distance: int | None = Field(default=None, ge=MIN_BASE_DISTANCE)  # as the crow flies
    chokes: int | None = Field(default=None, ge=0, le=MAX_CHOKES)  # passes a ridge; 0: no ridge
    mines: int = Field(default=2, ge=1)  # for each player, counting the one at home
    sea: bool = False
    home_gold: int = Field(default=HOME_GOLD, ge=1, le=MAX_GOLD)
    expansion_gold: int = Field(default=EXPANSION_GOLD, ge=1, le=MAX_GOLD)

    @property
    def name(self) -> str:
        changes = self.model_dump(exclude_defaults=True).items()
        return f"MapSpec({', '.join(f'{key}={value}' for key, value in changes)})"

    @property
    def land_side(self) -> int:
        return self.size - 2 * SEA_WIDTH * self.sea

    @pydantic.model_validator(mode="after")
    def _fits_on_the_land(self) -> Self:
        if self.sea and self.size < MIN_ISLAND_SIZE:
            raise InputError(f"a map with a sea needs a size of at least {MIN_ISLAND_SIZE}")
        farthest = int((self.land_side - 2 * BASE_MARGIN) * math.sqrt(2))
        if (self.base_distance or 0) > farthest:
            raise InputError(f"base_distance can be at most {farthest} on a map of this size")
        nearest = self.land_side - 2 * BASE_MARGIN  # with a sea, both bases lie on the shore
        if self.sea and (self.base_distance or nearest) < nearest:
            raise InputError(f"base_distance must be at least {nearest} on an island of this size")
        most_mines = min(self.land_side**2 // (2 * _TILES_PER_MINE), 8)
        if self.mines > most_mines:
            raise InputError(f"mines can be at most {most_mines} on a map of this size")
        return self


NAMED_SPECS = {
    "small": MapSpec(size=64, mines=2),
    "medium": MapSpec(size=96, mines=3),
    "large": MapSpec(size=128, mines=5),
    "coast": MapSpec(size=96, mines=3, sea=True),
}
