"""The one window that a process can have."""

import functools
import os
import sys

import numpy as np
import pygame
from numpy.typing import NDArray

from rts_gym.screens import require_display
from rts_gym.view.art import sprite


def open_window(size: tuple[int, int], title: str, advice: str, flags: int = 0) -> pygame.Surface:
    """Raises OSError, with the advice, if nobody could see it."""
    require_display(advice)
    # SDL would pass each frame through OpenGL, which without a graphics card is most of the work.
    if sys.platform == "linux" and not os.environ.get("WAYLAND_DISPLAY"):
        os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
    try:
        pygame.display.init()
        require_display(advice, pygame.display.get_driver())
        pygame.display.set_caption(title)
        pygame.display.set_icon(sprite("buildings", "castle", 64))
        return pygame.display.set_mode(size, flags)
    except pygame.error as error:
        raise OSError(f"cannot open a window: {error}. {advice}") from None


def close_window() -> None:
    pygame.display.quit()


def show_picture(pixels: NDArray[np.uint8], frames_per_second: int, advice: str) -> None:
    """For `render_mode="human"`. Once its user has closed the window, it stays hidden and costs
    no waiting."""
    size = pixels.shape[1], pixels.shape[0]
    window = pygame.display.get_surface()
    if window is None or window.size != size:
        window = open_window(size, "rts-gym", advice)
    if any(event.type == pygame.QUIT for event in pygame.event.get()):
        window = pygame.display.set_mode(size, pygame.HIDDEN)
    if pygame.display.get_active():
        window.blit(pygame.image.frombuffer(pixels.data, size, "RGB"))
        pygame.display.flip()
        _clock().tick(frames_per_second)


@functools.cache
def _clock() -> pygame.Clock:
    return pygame.Clock()
