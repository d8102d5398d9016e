"""What a key or a button does, and the overlay that lists them."""

import string
from collections.abc import Callable, Sequence
from typing import NamedTuple

import pygame

from rts_gym.view.canvas import BACKGROUND, EDGE, HIGHLIGHT, TEXT, label

ROW_PIXELS = 22
KEY_PIXELS = 170
HELP_PIXELS = 620
# Other keys of the same meaning, by pygame's names.
_SYNONYMS = {"=": "+", "[+]": "+", "[-]": "-", "return": "enter", "escape": "esc"}


class Control(NamedTuple):
    key: str  # as pygame names it, in any letter case
    text: str
    act: Callable[[], object] | None = None  # None for a row of the help alone
    # For a button.
    note: str = ""
    drawing: tuple[str, str] | None = None
    is_able: bool = True
    is_lit: bool = False


def key_name(event: pygame.Event) -> str:
    name = pygame.key.name(event.key)
    return _SYNONYMS.get(name, name)


def spoken(name: str) -> str:
    return name.lower().replace("_", " ")


def hotkeys(names: Sequence[str], taken: str = "") -> dict[str, str]:
    """A letter for each name: its first if that is free, else one of its others, else any."""
    keys: dict[str, str] = {}
    for choices in (slice(1), slice(None)):
        for name in names:
            used = taken + "".join(keys.values())
            letters = (name.upper() + string.ascii_uppercase)[choices]
            free = [key for key in letters if key.isalpha() and key not in used]
            if free and name not in keys:
                keys[name] = free[0]
    return keys


def draw_help(surface: pygame.Surface, area: pygame.Rect, controls: Sequence[Control]) -> None:
    step = min(ROW_PIXELS, (area.height - 40) // len(controls))
    box = pygame.Rect(0, 0, HELP_PIXELS, step * len(controls) + 28)
    box = box.move_to(center=area.center).clamp(surface.get_rect())
    pygame.draw.rect(surface, BACKGROUND, box, border_radius=10)
    pygame.draw.rect(surface, EDGE, box, 2, border_radius=10)
    for row, control in enumerate(controls):
        top = box.top + 18 + row * step
        surface.blit(label(control.key, HIGHLIGHT), (box.left + 20, top))
        surface.blit(label(control.text, TEXT), (box.left + KEY_PIXELS, top))
