"""A column of headings, lines, meters and buttons, drawn from the top down."""

import pygame

from rts_gym.view.art import sprite
from rts_gym.view.canvas import DIM_TEXT, EDGE, HIGHLIGHT, TEXT, WELL, draw_badge, label

SMALL = 18
BUTTON_PIXELS = 24
METER_COLOUR, LIT_COLOUR = "#44649f", "#35684a"


class Panel:
    """What does not fit is left out."""

    def __init__(self, surface: pygame.Surface, area: pygame.Rect) -> None:
        self.surface, self.area, self._top = surface, area, area.top

    def title(self, text: str, team: int) -> None:
        if row := self._take(26, gap=6):
            draw_badge(self.surface, team, (row.left + 8, row.centery - 2))
            self._write(label(text, size=24), row.move(24, -1))
            pygame.draw.line(self.surface, EDGE, row.bottomleft, row.bottomright)

    def heading(self, text: str) -> None:
        if row := self._take(17, gap=6):
            self._write(label(text, HIGHLIGHT, SMALL), row)

    def line(self, text: str, colour: str = TEXT) -> None:
        words = label(text, colour, SMALL, self.area.width)
        if row := self._take(words.height + 2):
            self._write(words, row)

    def meter(self, text: str, share: float) -> None:
        if row := self._take(16, gap=1):
            pygame.draw.rect(self.surface, WELL, row, border_radius=3)
            filled = row.move_to(width=round(share * row.width))
            pygame.draw.rect(self.surface, METER_COLOUR, filled, border_radius=3)
            self._write(label(text, TEXT, SMALL), row.move(5, 0))
            self._write_right(label(f"{share:.0%}", TEXT, SMALL), row)

    def button(
        self,
        key: str,
        text: str,
        note: str = "",
        drawing: tuple[str, str] | None = None,
        is_able: bool = True,
        is_lit: bool = False,
    ) -> pygame.Rect:
        """Returns where it is: nowhere, if it does not fit."""
        if row := self._take(BUTTON_PIXELS - 2, gap=2):
            pygame.draw.rect(self.surface, LIT_COLOUR if is_lit else WELL, row, border_radius=4)
            self._write(label(key, HIGHLIGHT if is_able else DIM_TEXT, SMALL), row.move(6, 0))
            left = max(label(key, HIGHLIGHT, SMALL).width + 14, 26)
            if drawing:
                self.surface.blit(sprite(*drawing, row.height), row.move(left, 0))
                left += row.height + 4
            self._write(label(text, TEXT if is_able else DIM_TEXT, SMALL), row.move(left, 0))
            self._write_right(label(note, DIM_TEXT, SMALL), row)
        return row

    def _take(self, height: int, gap: int = 0) -> pygame.Rect:
        row = pygame.Rect(self.area.left, self._top + gap, self.area.width, height)
        self._top = row.bottom
        return row if self.area.contains(row) else pygame.Rect()

    def _write(self, words: pygame.Surface, row: pygame.Rect) -> None:
        room = 0, 0, self.area.right - row.left, words.height
        self.surface.blit(words, words.get_rect(midleft=row.midleft).move(0, 1), room)

    def _write_right(self, words: pygame.Surface, row: pygame.Rect) -> None:
        self.surface.blit(words, words.get_rect(midright=row.midright).move(-5, 1))
