"""What watching and playing share: the layout, the clock, the camera, the help and the loop.

A screen draws on a surface of its own and is told of events and time, so that a window, a video
and a test all drive the same code.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import pygame

from rts_baselines.window.controls import Control, draw_help, key_name
from rts_gym.view.board import draw_board
from rts_gym.view.camera import Camera
from rts_gym.view.canvas import BACKGROUND, DIM_TEXT, EDGE, HIGHLIGHT, label, new_surface
from rts_gym.view.display import close_window, open_window
from rts_gym.view.minimap import Minimap
from rts_gym.view.motion import Motion
from rts_gym.view.panel import Panel
from rts_gym.view.picture import BAR_PIXELS, draw_top_bar
from rts_gym.view.scene import Figure, Scene

FRAMES_PER_SECOND = 60
LONGEST_FRAME = 0.1  # seconds; after a longer one the game falls behind, and does not leap
SPEEDS = (0.25, 0.5, 1, 2, 4, 8, 16, 32, 64)
SMALLEST_SIZE = (800, 480)
SIDE_PIXELS, FOOT_PIXELS, PADDING = 290, 28, 10
PAN_PIXELS = 900  # a second
NOTICE_SECONDS = 3
_ARROWS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}

Pixel = tuple[int, int]


class Screen(ABC):
    def __init__(self, size: tuple[int, int], ticks_per_second: int, speed: float) -> None:
        self.ticks_per_second, self.speed = ticks_per_second, speed
        self.is_open, self.is_paused, self.shows_help = True, False, False
        self.mouse: Pixel = (0, 0)
        self.held: set[str] = set()  # keys
        self.seconds = 0.0  # by the wall's clock
        self.scene = self.look()
        self.buttons: list[tuple[pygame.Rect, Control]] = []  # as last drawn
        self._motion, self._part_of_tick = Motion(), 0.0
        self._notice, self._notice_until = "", 0.0
        self._is_on_minimap = False
        self._lay_out(size)

    @property
    @abstractmethod
    def tick(self) -> int: ...

    @abstractmethod
    def look(self) -> Scene: ...

    @abstractmethod
    def advance(self, ticks: int) -> None: ...

    @abstractmethod
    def draw_panel(self, panel: Panel) -> None: ...

    @abstractmethod
    def handle_mouse(self, event: pygame.Event) -> None:
        """An event that the camera and the buttons have no use for."""

    @abstractmethod
    def draw_overlay(self) -> None: ...

    def selected(self) -> Sequence[Figure]:
        return ()

    def controls(self) -> list[Control]:
        """Those that always work, as the help lists them."""
        return [
            Control("Arrows", "scroll; so do the middle button and a click on the minimap"),
            Control("Wheel", "zoom"),
            Control("Space", "pause, or go on", self.toggle_pause),
            Control("+", "faster", lambda: self._change_speed(1)),
            Control("-", "slower", lambda: self._change_speed(-1)),
            Control("F1", "show or hide this help", self._toggle_help),
            Control("F10", "quit", self.close),
        ]

    def run(self, title: str, advice: str) -> None:
        open_window(self.surface.size, title, advice, pygame.RESIZABLE)
        clock = pygame.Clock()
        try:
            while self.is_open:
                self.show_frame(min(clock.tick(FRAMES_PER_SECOND) / 1000, LONGEST_FRAME))
        finally:
            close_window()

    def show_frame(self, seconds: float) -> None:
        for event in pygame.event.get():
            self.handle(event)
        self.update(seconds)
        if window := pygame.display.get_surface():
            window.blit(self.draw())
            pygame.display.flip()

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.QUIT:
            self.close()
        elif event.type == pygame.WINDOWSIZECHANGED:
            self._resize(event.x, event.y)
        elif event.type == pygame.KEYDOWN:
            self.held.add(key_name(event))
            self.press(key_name(event))
        elif event.type == pygame.KEYUP:
            self.held.discard(key_name(event))
        elif event.type == pygame.MOUSEWHEEL:
            self.camera.zoom(event.y, self.mouse if self.board.collidepoint(self.mouse) else None)
        elif event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            self.mouse = event.pos
            if not self._use_mouse(event):
                self.handle_mouse(event)

    def press(self, key: str) -> None:
        for control in self.controls():
            if control.key.lower() == key and control.act:
                control.act()

    def update(self, seconds: float) -> None:
        self.seconds += seconds
        if not self.is_paused:
            owed = self._part_of_tick + seconds * self.speed * self.ticks_per_second
            ticks, self._part_of_tick = divmod(owed, 1)
            if ticks:
                self.advance(int(ticks))
        for key in self.held & _ARROWS.keys():
            self.pan(pygame.Vector2(_ARROWS[key]) * PAN_PIXELS * seconds)
        self.scene = self._motion.apply(self.look(), self.tick + self._part_of_tick)

    def draw(self) -> pygame.Surface:
        surface = self.surface
        draw_board(surface, self.scene, self.camera, self.selected())
        draw_top_bar(surface, self.scene, self.board.width)
        surface.fill(BACKGROUND, self.side)
        pygame.draw.line(surface, EDGE, self.side.topleft, self.side.bottomleft)
        self.minimap.draw(surface, self.scene, self.camera)
        self.buttons = []
        self.draw_panel(Panel(surface, self._column))
        self._draw_foot()
        self.draw_overlay()
        if self.shows_help:
            draw_help(surface, self.board, self.controls())
        return surface

    def add_button(self, panel: Panel, control: Control) -> None:
        key, text, _, *looks = control
        self.buttons.append((panel.button(key, text, *looks), control))  # type: ignore[arg-type]

    def tell(self, notice: str) -> None:
        self._notice, self._notice_until = notice, self.seconds + NOTICE_SECONDS

    @property
    def notice(self) -> str:
        return self._notice if self.seconds < self._notice_until else ""

    def pan(self, pixels: pygame.Vector2) -> None:
        self.camera.look_at(self.camera.centre + pixels / self.camera.tile_pixels)

    def toggle_pause(self) -> None:
        self.is_paused = not self.is_paused

    def close(self) -> None:
        self.is_open = False

    def forget_motion(self) -> None:
        self._motion = Motion()

    def _toggle_help(self) -> None:
        self.shows_help = not self.shows_help

    def _change_speed(self, way: int) -> None:
        further = [speed for speed in SPEEDS if (speed - self.speed) * way > 0]
        self.speed = further[0 if way > 0 else -1] if further else self.speed

    def _lay_out(self, size: tuple[int, int]) -> None:
        self.surface = new_surface(size)
        width, height = size[0] - SIDE_PIXELS, size[1]
        self.board = pygame.Rect(0, BAR_PIXELS, width, height - BAR_PIXELS - FOOT_PIXELS)
        self.foot = pygame.Rect(0, self.board.bottom, width, FOOT_PIXELS)
        self.side = pygame.Rect(width, 0, SIDE_PIXELS, height)
        column = self.side.inflate(-2 * PADDING, -2 * PADDING)
        self.minimap = Minimap(column.move_to(height=min(height // 4, 256)), self.scene.bounds)
        self._column = column.clip(column.move_to(top=self.minimap.area.bottom))
        self.camera = Camera(self.board, self.scene.bounds)

    def _resize(self, width: int, height: int) -> None:
        old = self.camera
        self._lay_out((max(width, SMALLEST_SIZE[0]), max(height, SMALLEST_SIZE[1])))
        self.camera.zoom_to(old.tile_pixels)
        self.camera.look_at(old.centre)

    def _use_mouse(self, event: pygame.Event) -> bool:
        """For the camera or a button."""
        if event.type == pygame.MOUSEMOTION and event.buttons[1]:
            self.pan(-pygame.Vector2(event.rel))
        if event.type != pygame.MOUSEMOTION and event.button == pygame.BUTTON_LEFT:
            is_press = event.type == pygame.MOUSEBUTTONDOWN
            self._is_on_minimap = is_press and self.minimap.area.collidepoint(event.pos)
            for frame, control in self.buttons:
                if is_press and frame.collidepoint(event.pos) and control.act:
                    control.act()
                    return True
        if self._is_on_minimap:
            way = self.minimap.point_at(event.pos) - self.camera.centre
            self.pan(way * self.camera.tile_pixels)
        return self._is_on_minimap

    def _draw_foot(self) -> None:
        self.surface.fill(BACKGROUND, self.foot)
        pace = label("paused", HIGHLIGHT) if self.is_paused else label(f"speed {self.speed:g}x")
        self.surface.blit(pace, pace.get_rect(midleft=self.foot.midleft).move(PADDING, 0))
        if pygame.display.get_init():  # a video has no keys
            hint = label("F1: help", DIM_TEXT)
            self.surface.blit(hint, hint.get_rect(midright=self.foot.midright).move(-PADDING, 0))
