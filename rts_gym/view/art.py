"""Sprites, rendered at any size from the drawings in art.toml."""

import functools
import io
import string
from pathlib import Path

import pygame

from rts_gym.files import read_toml

ART = read_toml(Path(__file__).with_name("art.toml"))
TEAM_COLOURS: list[str] = [team["team"] for team in ART["teams"]]
_SVG = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24" width="24" height="24">
{under}<g stroke="$ink" stroke-width="{outline}" stroke-linejoin="round" stroke-linecap="round">
{shapes}</g></svg>"""


@functools.lru_cache(2048)
def sprite(
    group: str, name: str, pixels: int, team: int = 0, facing: int = 1, alpha: int = 255
) -> pygame.Surface:
    """A square picture, shared between callers."""
    shapes = string.Template(ART[group][name]).safe_substitute(ART["parts"])
    template = string.Template(_SVG.format(shapes=shapes, **ART["groups"][group]))
    text = template.substitute(ART["colours"] | ART["teams"][team])
    drawn = pygame.image.load_sized_svg(io.BytesIO(text.encode()), (pixels, pixels))
    drawn = pygame.transform.flip(drawn, facing < 0, False)
    # In the order of colours that a plain surface has, it is drawn several times faster.
    surface = pygame.image.frombytes(pygame.image.tobytes(drawn, "BGRA"), drawn.size, "BGRA")
    surface.set_alpha(alpha)
    return surface


def drawing_of(name: str, domain: str | None) -> tuple[str, str]:
    """The group and name of a kind's drawing; a building has no domain. A kind that a user's file
    adds gets a plain one."""
    for group in ("units", "buildings"):
        if name in ART[group]:
            return group, name
    return ("units", f"any_{domain}") if domain else ("buildings", "any")
