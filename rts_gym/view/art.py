"""Sprites, rendered at any size from the drawings in art.toml."""

import functools
import io
import string
from pathlib import Path

import pygame

from rts_gym.files import read_toml

_ART = read_toml(Path(__file__).with_name("art.toml"))
_SVG = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24" width="24" height="24">
<g stroke="$ink" stroke-width="{outline}" stroke-linejoin="round" stroke-linecap="round">
{shapes}</g></svg>"""
_OUTLINES = {"units": 1.1, "buildings": 0.6, "things": 0.6, "tiles": 0.0}
TEAM_COLOURS: list[str] = [team["team"] for team in _ART["teams"]]


@functools.lru_cache(1024)
def sprite(group: str, name: str, pixels: int, seat: int = 0, alpha: int = 255) -> pygame.Surface:
    """A square picture, shared between callers."""
    shapes = string.Template(_ART[group][name]).safe_substitute(_ART["parts"])
    template = string.Template(_SVG.format(outline=_OUTLINES[group], shapes=shapes))
    text = template.substitute(_ART["colours"] | _ART["teams"][seat])
    surface = pygame.image.load_sized_svg(io.BytesIO(text.encode()), (pixels, pixels))
    surface.set_alpha(alpha)
    return surface


def drawing_of(name: str, domain: str | None) -> tuple[str, str]:
    """The group and name of a kind's drawing; a building has no domain. A kind that a user's file
    adds gets a plain one."""
    for group in ("units", "buildings"):
        if name in _ART[group]:
            return group, name
    return ("units", f"any_{domain}") if domain else ("buildings", "any")
