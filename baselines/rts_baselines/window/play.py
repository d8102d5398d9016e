"""What playing a game and playing a fight share: selecting, aiming, and a card of buttons."""

import math
from abc import abstractmethod
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

import pygame

from rts_baselines.window.controls import Control, spoken
from rts_baselines.window.screen import Pixel, Screen
from rts_gym.view.art import sprite
from rts_gym.view.board import SELECTED_COLOUR, frame_of, roll_frames
from rts_gym.view.canvas import DIM_TEXT, HIGHLIGHT, draw_banner, label
from rts_gym.view.panel import Panel
from rts_gym.view.scene import Figure, Point

OWN, ENEMY = 0, 1  # teams
CLICK_PIXELS = 5  # a shorter drag is a click
DOUBLE_CLICK_SECONDS, MARKER_SECONDS = 0.35, 0.5
BANNERS = {"win": "Victory", "loss": "Defeat", "draw": "A draw"}

# Of a place, and of the figures there, the nearest first.
Act = Callable[[Point, list[Figure]], object]


class Aim(NamedTuple):
    """An order that waits for a click."""

    prompt: str
    act: Act


class PlayScreen(Screen):
    def __init__(self, size: tuple[int, int], ticks_per_second: int, speed: float) -> None:
        self.selection: set[int] = set()
        self.aim: Aim | None = None
        self._groups: dict[str, set[int]] = {}
        self._drag_from: Pixel | None = None
        self._last_click = -math.inf, 0  # when, and on whom
        self._marker: tuple[float, Point] = -math.inf, (0, 0)
        super().__init__(size, ticks_per_second, speed)
        self.is_paused = True

    @property
    @abstractmethod
    def outcome(self) -> str | None: ...

    @abstractmethod
    def card(self) -> list[Control]:
        """What the selection can be told."""

    @abstractmethod
    def obey_right_click(self, point: Point, figures: list[Figure]) -> None: ...

    @abstractmethod
    def army(self) -> set[int]: ...

    def select(self, ids: set[int]) -> None:
        self.selection, self.aim = ids, None

    def selected(self) -> list[Figure]:
        return [figure for figure in self._own() if figure.id in self.selection]

    def aiming(self, prompt: str, act: Act) -> Callable[[], None]:
        def begin() -> None:
            self.aim = Aim(prompt, act)

        return begin

    def controls(self) -> list[Control]:
        return [
            Control("Left button", "select: click, or drag a box; Shift adds"),
            Control("Double click", "select all of a kind on the screen"),
            Control("Right button", "give the obvious order; on the minimap too"),
            Control("Letters", "give the orders that the side panel lists"),
            Control("Esc", "take back a half-given order", self.cancel),
            Control("F2", "select the whole army", lambda: self.select(self.army())),
            Control("1 to 9", "select a group; with Ctrl, make the selection that group"),
            *super().controls(),
        ]

    def cancel(self) -> None:
        self.aim, self.shows_help = None, False

    def press(self, key: str) -> None:
        if key.isdigit() and self._is_held("ctrl"):
            self._groups[key] = set(self.selection)
        elif key in self._groups:
            self.select(set(self._groups[key]))
        elif acts := [each.act for each in self.card() if each.key.lower() == key and each.act]:
            acts[0]()
        else:
            super().press(key)

    def handle_mouse(self, event: pygame.Event) -> None:
        is_on_board = self.board.collidepoint(event.pos)
        if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_RIGHT:
            if self.aim:
                self.cancel()
            elif is_on_board or self.minimap.area.collidepoint(event.pos):
                self._carry_out(self.obey_right_click, event.pos)
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            if is_on_board and (aim := self.aim):
                self.aim = None
                self._carry_out(aim.act, event.pos)
            elif is_on_board:
                self._drag_from = event.pos
        elif event.type == pygame.MOUSEBUTTONUP and (box := self._box()) is not None:
            self._drag_from = None
            chosen = self._clicked(event.pos) if max(box.size) < CLICK_PIXELS else self._boxed(box)
            self.select(chosen | self.selection if self._is_held("shift") else chosen)

    def draw_card(self, panel: Panel) -> None:
        counts = Counter(spoken(figure.look.name) for figure in self.selected())
        names = ", ".join(f"{name} x{count}" for name, count in counts.most_common(6))
        panel.heading("Selected")
        panel.line(names or ("indoors" if self.card() else "nothing"), DIM_TEXT)
        for control in self.card():
            self.add_button(panel, control)

    def draw_overlay(self) -> None:
        surface = self.surface
        surface.set_clip(self.board)
        if box := self._box():
            pygame.draw.rect(surface, SELECTED_COLOUR, box, 1)
        since, point = self._marker
        if self.seconds < since + MARKER_SECONDS:
            marker = sprite("things", "marker", 24)
            surface.blit(marker, marker.get_rect(center=self.camera.pixel_of(point)))
        surface.set_clip(None)
        hint = "Space starts the game" if self.is_paused and self.tick == 0 else ""
        if text := self.notice or (self.aim.prompt if self.aim else hint):
            words = label(text, HIGHLIGHT)
            surface.blit(words, words.get_rect(center=self.foot.center))
        if self.outcome:
            draw_banner(surface, BANNERS[self.outcome], self.board)

    def _own(self) -> list[Figure]:
        return [figure for figure in self.scene.figures if figure.team == OWN]

    def _is_held(self, modifier: str) -> bool:
        return any(key.endswith(modifier) for key in self.held)

    def _box(self) -> pygame.Rect | None:
        if self._drag_from is None:
            return None
        box = pygame.Rect(self._drag_from, pygame.Vector2(self.mouse) - self._drag_from)
        box.normalize()
        return box

    def _figures_at(self, pixel: Pixel) -> list[Figure]:
        """Units before buildings, and the nearest first."""
        for figure, frame in roll_frames(self.scene, self.board):
            if frame.collidepoint(pixel):
                return [figure]
        point = self.camera.point_at(pixel)
        hit = (
            each for each in self.scene.figures if frame_of(each, self.camera).collidepoint(pixel)
        )
        return sorted(
            hit, key=lambda each: (not each.look.pace, math.dist(point, (each.x, each.y)))
        )

    def _clicked(self, pixel: Pixel) -> set[int]:
        figure = next((each for each in self._figures_at(pixel) if each.team == OWN), None)
        if figure is None:
            return set()
        (since, earlier), self._last_click = self._last_click, (self.seconds, figure.id)
        if earlier != figure.id or self.seconds > since + DOUBLE_CLICK_SECONDS:
            return {figure.id}
        return {each.id for each in self._within(self.board) if each.look == figure.look}

    def _boxed(self, box: pygame.Rect) -> set[int]:
        """Its units, or its buildings if it has none."""
        inside = self._within(box.inflate(1, 1))
        return {each.id for each in inside if each.look.pace} or {each.id for each in inside}

    def _within(self, box: pygame.Rect) -> list[Figure]:
        return [
            each for each in self._own() if box.collidepoint(frame_of(each, self.camera).center)
        ]

    def _carry_out(self, act: Act, pixel: Pixel) -> None:
        if self.outcome or not self.selection:
            return
        is_on_board = self.board.collidepoint(pixel)
        point = (self.camera if is_on_board else self.minimap).point_at(pixel)
        act(point, self._figures_at(pixel) if is_on_board else [])
        self._marker = self.seconds, point


def first_of(team: int, figures: list[Figure]) -> Figure | None:
    return next((figure for figure in figures if figure.team == team), None)
