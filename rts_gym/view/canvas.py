"""What the pictures of games and of fights have in common."""

import math

import numpy as np
import pygame
from numpy.typing import NDArray

from rts_gym.view.art import TEAM_COLOURS
from rts_gym.view.ground import FOG_COLOUR

BAR_PIXELS = 32  # the height of the bar at the top
TEXT_COLOUR, TRAIL_COLOUR = "#f2efe6", "#fff3a8"
HEALTH_COLOURS = ("#ff5040", "#ffd83d", "#5cf06a")  # by thirds


def new_picture(shape: tuple[int, int, int]) -> tuple[NDArray[np.uint8], pygame.Surface]:
    """A dark RGB array, and a surface that draws into it."""
    pixels = np.empty(shape, np.uint8)
    picture = pygame.image.frombuffer(pixels.data, shape[1::-1], "RGB")
    picture.fill(FOG_COLOUR)
    return pixels, picture


def draw_health_bar(surface: pygame.Surface, frame: pygame.Rect, share: float) -> None:
    """Above a figure's frame, for a share below 1."""
    bar = pygame.Rect(frame.left, frame.top - 2, frame.width, 2).scale_by(0.6, 1)
    surface.fill(FOG_COLOUR, bar.inflate(2, 2))
    bar.width = math.ceil(share * bar.width)
    surface.fill(HEALTH_COLOURS[int(share * len(HEALTH_COLOURS))], bar)


def write(picture: pygame.Surface, text: str, left: int) -> None:
    """Into the bar at the top."""
    pygame.font.init()  # each time, as a user's own pygame.quit() would spoil a font that we kept
    label = pygame.font.Font(size=24).render(text, True, TEXT_COLOUR)
    picture.blit(label, label.get_rect(midleft=(left, BAR_PIXELS // 2 + 1)))


def write_clock(picture: pygame.Surface, seconds: int) -> None:
    write(picture, "{:02}:{:02}".format(*divmod(seconds, 60)), picture.width // 2 - 20)


def draw_badge(picture: pygame.Surface, team: int, left: int) -> None:
    pygame.draw.rect(picture, TEAM_COLOURS[team], (left, 7, 18, 18), border_radius=5)
