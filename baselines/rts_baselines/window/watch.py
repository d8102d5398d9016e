"""The screen of `rts-gym watch`."""

import functools
import math
from collections.abc import Iterator
from pathlib import Path

import pygame

from rts_baselines.window.controls import Control
from rts_baselines.window.director import Director
from rts_baselines.window.footage import Footage
from rts_baselines.window.screen import Screen
from rts_baselines.window.thoughts import draw_thoughts
from rts_gym.view.canvas import HIGHLIGHT, TEXT, WELL, draw_banner
from rts_gym.view.panel import Panel
from rts_gym.view.scene import Scene
from rts_gym.view.video import write_video

FOLLOWING_ZOOM = 24
LEAP_SECONDS = 30
LAST_FRAME_SECONDS = 1.5  # for which a video shows the result


class WatchScreen(Screen):
    """`view` is a team, or None for the whole game. With `zoom` the camera follows the action."""

    def __init__(
        self,
        footage: Footage,
        size: tuple[int, int],
        speed: float,
        view: int | None = None,
        zoom: int | None = None,
    ) -> None:
        self.footage, self.view = footage, view
        self.director = Director() if zoom else None
        self._is_seeking = False
        self._wanted_tick: int | None = None  # a drag brings many events a frame; one seek will do
        super().__init__(size, footage.ticks_per_second, speed)
        self.camera.zoom_to(zoom or 0)

    @property
    def tick(self) -> int:
        return self.footage.playback.tick

    @property
    def timeline(self) -> pygame.Rect:
        return self.foot.inflate(-200, 0)

    def look(self) -> Scene:
        return self.footage.scene(self.view)

    def advance(self, ticks: int) -> None:
        if not self._is_seeking:
            self.footage.playback.seek(self.tick + ticks)

    def seek(self, tick: int) -> None:
        self.footage.playback.seek(tick)
        self.forget_motion()

    def controls(self) -> list[Control]:
        leap = LEAP_SECONDS * self.ticks_per_second
        return [
            Control("1", "blue's view and thoughts", functools.partial(self._show, 0)),
            Control("2", "red's view and thoughts", functools.partial(self._show, 1)),
            Control("0", "everything", functools.partial(self._show, None)),
            Control("F", "follow the action, or stop following", self._toggle_following),
            Control("Timeline", "click or drag on it to seek"),
            Control("[", f"back {LEAP_SECONDS} seconds", lambda: self.seek(self.tick - leap)),
            Control("]", f"on {LEAP_SECONDS} seconds", lambda: self.seek(self.tick + leap)),
            Control(",", "back one tick", lambda: self._step(-1)),
            Control(".", "on one tick", lambda: self._step(1)),
            Control("Home", "back to the start", lambda: self.seek(0)),
            *super().controls(),
            Control("Esc", "quit", self.close),
        ]

    def handle_mouse(self, event: pygame.Event) -> None:
        if event.type != pygame.MOUSEMOTION and event.button == pygame.BUTTON_LEFT:
            is_press = event.type == pygame.MOUSEBUTTONDOWN
            self._is_seeking = is_press and self.timeline.collidepoint(event.pos)
        if self._is_seeking:
            share = (event.pos[0] - self.timeline.left) / self.timeline.width
            self._wanted_tick = round(share * self.footage.replay.ticks)

    def update(self, seconds: float) -> None:
        if self._wanted_tick is not None:
            self.seek(self._wanted_tick)
            self._wanted_tick = None
        super().update(seconds)
        if self.director:
            self.director.steer(self.camera, self.scene, seconds)

    def pan(self, pixels: pygame.Vector2) -> None:
        self.director = None
        super().pan(pixels)

    def draw_panel(self, panel: Panel) -> None:
        for team in (0, 1) if self.view is None else (self.view,):
            panel.title(self.footage.names[team], team)
            draw_thoughts(panel, self.footage.thoughts(team))

    def draw_overlay(self) -> None:
        track, ticks = self.timeline.inflate(0, -22), self.footage.replay.ticks
        played = track.move_to(width=track.width * self.tick // max(ticks, 1))
        pygame.draw.rect(self.surface, WELL, track, border_radius=3)
        pygame.draw.rect(self.surface, HIGHLIGHT, played, border_radius=3)
        pygame.draw.aacircle(self.surface, TEXT, played.midright, 6)
        if self.tick == ticks:
            draw_banner(self.surface, self.footage.result, self.board)

    def export(self, path: Path, frames_per_second: int, last_tick: int) -> None:
        """From the present tick to `last_tick`, as a video."""
        seconds = (last_tick - self.tick) / self.ticks_per_second / self.speed
        seconds += LAST_FRAME_SECONDS if last_tick == self.footage.replay.ticks else 0
        count = max(math.ceil(seconds * frames_per_second), 1)
        write_video(path, self._frames(frames_per_second), count, frames_per_second)

    def _frames(self, per_second: int) -> Iterator[pygame.Surface]:
        self.update(0)
        while True:
            yield self.draw()
            self.update(1 / per_second)

    def _show(self, view: int | None) -> None:
        self.view = view
        self.forget_motion()

    def _step(self, ticks: int) -> None:
        self.is_paused = True
        self.seek(self.tick + ticks)

    def _toggle_following(self) -> None:
        self.director = None if self.director else Director()
        if self.director:
            self.camera.zoom_to(max(self.camera.tile_pixels, FOLLOWING_ZOOM))
