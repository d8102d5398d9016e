"""What there is to draw, in the same terms for a game and a fight. Lengths are in tiles."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
import pygame
from numpy.typing import NDArray

Point = tuple[float, float]
NO_TEAM = -1


class Light(IntEnum):
    UNEXPLORED = 0
    EXPLORED = 1
    VISIBLE = 2


class Look(NamedTuple):
    """What all figures of a kind share."""

    name: str
    drawing: tuple[str, str]  # its group and name in art.toml
    side: float
    pace: float = 0.0  # tiles a tick; 0 for a building or a mine
    flies: bool = False


class Figure(NamedTuple):
    """A unit, a building or a mine."""

    id: int  # as the viewer's commands name it
    team: int  # 0 is blue
    look: Look
    x: float  # of its centre
    y: float
    health: float = 1.0  # shares
    mana: float | None = None
    progress: float | None = None  # of what it is making
    marks: tuple[str, ...] = ()  # drawings that are laid over it
    facing: int = 0  # 1 is east; 0 if nothing tells
    is_memory: bool = False  # it lies under the fog


class Streak(NamedTuple):
    """A blow, a spell or a missile, as far as it has come."""

    colour: str
    source: Point
    head: Point


class Burst(NamedTuple):
    drawing: str
    centre: Point
    side: float


class Stock(NamedTuple):
    drawing: str
    amount: str


class Scene(NamedTuple):
    seconds: int
    bounds: pygame.FRect  # the part of the terrain that is played on
    terrain: NDArray[np.int8]  # [y, x]
    light: NDArray[np.uint8] | None  # [y, x]; None without fog
    figures: list[Figure]
    streaks: list[Streak]
    bursts: list[Burst]
    stocks: dict[int, list[Stock]]  # by team, for those that the viewer may know
    roll: tuple[Figure, ...] = ()  # shown again in a row, as a melee hides their bars
