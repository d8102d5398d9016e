"""A whole game or fight as an array: a bar with the stocks and the clock, and the board below."""

from typing import Any

import numpy as np
import pygame
from numpy.typing import NDArray

from rts_gym.arena.units import Units
from rts_gym.rules import Rules
from rts_gym.view.art import sprite
from rts_gym.view.board import draw_board
from rts_gym.view.camera import Camera
from rts_gym.view.canvas import BACKGROUND, clock_text, draw_badge, label, new_surface, pixels_of
from rts_gym.view.fight import fight_scene
from rts_gym.view.game_scene import game_scene
from rts_gym.view.scene import Scene

BAR_PIXELS = 32
STOCK_PIXELS, CLOCK_PIXELS = 86, 56
PICTURE_SHAPE = (BAR_PIXELS + 768, 768, 3)  # a whole number of pixels a tile on each named map
FIGHT_SHAPE = (BAR_PIXELS + 576, 768, 3)


def draw_game(game: Any, rules: Rules, seat: int | None = None) -> NDArray[np.uint8]:
    """RGB of PICTURE_SHAPE, with only what `seat` knows if one is given. Seat 0 is blue."""
    return _picture(game_scene(game, rules, seat), PICTURE_SHAPE)


def draw_fight(bout: Any, units: Units, seat: int = 0) -> NDArray[np.uint8]:
    """RGB of FIGHT_SHAPE. The seat's own army is blue, and starts on the left."""
    return _picture(fight_scene(bout, units, seat), FIGHT_SHAPE)


def _picture(scene: Scene, shape: tuple[int, int, int]) -> NDArray[np.uint8]:
    height, width, _ = shape
    surface = new_surface((width, height))
    board = pygame.Rect(0, BAR_PIXELS, width, height - BAR_PIXELS)
    draw_board(surface, scene, Camera(board, scene.bounds))
    draw_top_bar(surface, scene, width)
    return pixels_of(surface)


def draw_top_bar(surface: pygame.Surface, scene: Scene, width: int) -> None:
    surface.fill(BACKGROUND, (0, 0, width, BAR_PIXELS))
    middle, step = BAR_PIXELS // 2, min(STOCK_PIXELS, (width // 2 - CLOCK_PIXELS) // 3)
    size = 24 if step > 76 else 18
    for team, stocks in scene.stocks.items():
        left = 8 if team == 0 else width - 24 - step * len(stocks)
        draw_badge(surface, team, (left + 8, middle))
        for column, (drawing, amount) in enumerate(stocks):
            x, text = left + 26 + column * step, label(amount, size=size)
            surface.blit(sprite("things", drawing, 20), (x, middle - 10))
            surface.blit(text, text.get_rect(midleft=(x + 24, middle + 1)))
    clock = label(clock_text(scene.seconds), size=24)
    surface.blit(clock, clock.get_rect(midleft=(width // 2 - 20, middle + 1)))
