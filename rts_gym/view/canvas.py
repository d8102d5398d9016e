"""Colours, text and surfaces."""

import functools

import numpy as np
import pygame
from numpy.typing import NDArray

from rts_gym.view.art import TEAM_COLOURS

BACKGROUND, WELL, EDGE = "#161a28", "#242b40", "#39425e"
TEXT, DIM_TEXT, HIGHLIGHT = "#f2efe6", "#9aa3b8", "#ffd83d"
TEXT_SIZE = 20
OVERSIZE = 3  # small letters are unevenly spaced, so they are drawn large and shrunk


def new_surface(size: tuple[int, int]) -> pygame.Surface:
    return pygame.Surface(size, 0, 32)


def pixels_of(surface: pygame.Surface) -> NDArray[np.uint8]:
    """A new array of RGB, by row and column."""
    pixels = np.empty((surface.height, surface.width, 3), np.uint8)
    pygame.image.frombuffer(pixels.data, surface.size, "RGB").blit(surface)
    return pixels


@functools.lru_cache(1024)
def label(text: str, colour: str = TEXT, size: int = TEXT_SIZE, width: int = 0) -> pygame.Surface:
    """Text, wrapped if a width is given. It is shared between callers."""
    large = _font(OVERSIZE * size).render(
        text.replace("\0", ""), True, colour, wraplength=OVERSIZE * width
    )
    return pygame.transform.smoothscale_by(large, 1 / OVERSIZE)


@functools.cache
def _font(size: int) -> pygame.font.Font:
    pygame.font.init()
    pygame.register_quit(_font.cache_clear)  # a user's own pygame.quit() spoils every font
    return pygame.font.Font(size=size)


def clock_text(seconds: int) -> str:
    return "{:02}:{:02}".format(*divmod(seconds, 60))


def draw_banner(surface: pygame.Surface, text: str, area: pygame.Rect) -> None:
    words = label(text, HIGHLIGHT, 44)
    frame = words.get_rect(midtop=area.midtop).move(0, 40)
    pygame.draw.rect(surface, BACKGROUND, frame.inflate(48, 28), border_radius=12)
    surface.blit(words, frame)


def draw_badge(surface: pygame.Surface, team: int, centre: tuple[int, int]) -> None:
    square = pygame.Rect(0, 0, 16, 16).move_to(center=centre)
    pygame.draw.rect(surface, TEAM_COLOURS[team], square, border_radius=5)
