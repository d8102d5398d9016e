"""Whether a window would be seen. It imports no pygame, which is slow."""

import os
import sys

_UNSEEN_DRIVERS = ("offscreen", "dummy")  # SDL falls back on these in silence


def has_display(driver: str = "") -> bool:
    """By the environment, or by the video driver that SDL has picked. Whoever names a driver in
    SDL_VIDEODRIVER, as a test does, gets it."""
    if os.environ.get("SDL_VIDEODRIVER"):
        return True
    if driver:
        return driver not in _UNSEEN_DRIVERS
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))


def require_display(advice: str, driver: str = "") -> None:
    if not has_display(driver):
        raise OSError(f"there is no display for a window. {advice}")
