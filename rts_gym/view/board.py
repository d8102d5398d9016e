"""Draw a scene as a camera sees it. Every picture, video and window comes from here."""

import functools
import math
from collections.abc import Sequence

import pygame

from rts_gym.view.art import sprite
from rts_gym.view.camera import Camera
from rts_gym.view.canvas import BACKGROUND, EDGE, new_surface
from rts_gym.view.ground import draw_fog, draw_ground
from rts_gym.view.scene import Figure, Look, Scene

HEALTH_COLOURS = ("#ff5040", "#ffd83d", "#5cf06a", "#5cf06a")  # by thirds, and whole
MANA_COLOUR, PROGRESS_COLOUR, SELECTED_COLOUR = "#6fb4ff", "#f2efe6", "#eaffd9"
UNIT_MARGIN = 9  # the least by which a unit outgrows its tile, so that its kind can be made out
UNIT_GROWTH = 1.35
GHOST_ALPHA = 130
ROLL_COLUMNS, ROLL_PIXELS = 14, 28

Blit = tuple[pygame.Surface, tuple[int, int]]


def draw_board(
    surface: pygame.Surface, scene: Scene, camera: Camera, selected: Sequence[Figure] = ()
) -> None:
    height, width = scene.terrain.shape
    land = pygame.Rect(
        camera.left, camera.top, width * camera.tile_pixels, height * camera.tile_pixels
    )
    if not land.contains(camera.area):
        surface.fill(BACKGROUND, camera.area)
    surface.set_clip(land.clip(camera.area))
    draw_ground(surface, scene.terrain, camera)
    under_fog, in_sight, bars = _figures(scene, camera)
    surface.fblits(under_fog)
    if scene.light is not None:
        draw_fog(surface, scene.light, camera)
    for figure in selected:
        _draw_ring(surface, figure, camera)
    surface.fblits(in_sight)
    _draw_effects(surface, scene, camera)
    surface.fblits(bars)
    surface.set_clip(None)
    _draw_roll(surface, scene, camera.area, selected)


def frame_of(figure: Figure, camera: Camera) -> pygame.Rect:
    size = _size(figure.look, camera.tile_pixels)
    return pygame.Rect(0, 0, size, size).move_to(center=camera.pixel_of((figure.x, figure.y)))


def _size(look: Look, tile_pixels: int) -> int:
    side = look.side * tile_pixels
    return round(max(side + UNIT_MARGIN, side * UNIT_GROWTH) if look.pace else side)


def _figures(scene: Scene, camera: Camera) -> tuple[list[Blit], list[Blit], list[Blit]]:
    """What lies under the fog, what stands in sight, and the bars above that."""
    under_fog: list[Blit] = []
    in_sight: list[Blit] = []
    bars: list[Blit] = []
    view, scale = camera.view.inflate(6, 6), camera.tile_pixels
    shown = [figure for figure in scene.figures if view.collidepoint(figure.x, figure.y)]
    shown.sort(key=lambda figure: (figure.look.flies, figure.y))
    for figure in shown:
        size = _size(figure.look, scale)
        left = camera.left + round(figure.x * scale - size / 2)
        top = camera.top + round(figure.y * scale - size / 2)
        _add_body(under_fog if figure.is_memory else in_sight, figure, size, (left, top))
        if not figure.is_memory:
            _add_bars(bars, figure, size, left, top)
    return under_fog, in_sight, bars


def _add_body(blits: list[Blit], figure: Figure, size: int, corner: tuple[int, int]) -> None:
    look, marks = figure.look, figure.marks
    facing = (figure.facing or 1 - 2 * figure.team) if look.pace else 1
    alpha = GHOST_ALPHA if "site" in marks or (figure.is_memory and look.pace) else 255
    blits.append((sprite(*look.drawing, size, figure.team, facing, alpha), corner))
    for mark in marks:
        blits.append((sprite("things", mark, size, 0, facing), corner))


def _add_bars(blits: list[Blit], figure: Figure, size: int, left: int, top: int) -> None:
    if figure.health == 1 and figure.mana is None and figure.progress is None:
        return
    width, height = size * 2 // 3, 2 if size < 36 else 3
    shares = [(figure.mana, MANA_COLOUR), (figure.progress, PROGRESS_COLOUR)]
    if figure.health < 1:
        shares.insert(0, (figure.health, HEALTH_COLOURS[int(3 * figure.health)]))
    for share, colour in shares:
        if share is not None:
            top -= height + 1
            bar = _bar(width, height, math.ceil(share * width), colour)
            blits.append((bar, (left + (size - width) // 2 - 1, top)))


@functools.lru_cache(2048)
def _bar(width: int, height: int, filled: int, colour: str) -> pygame.Surface:
    bar = new_surface((width + 2, height + 2))
    bar.fill(BACKGROUND)
    bar.fill(colour, (1, 1, filled, height))
    return bar


def _draw_ring(surface: pygame.Surface, figure: Figure, camera: Camera) -> None:
    frame = frame_of(figure, camera)
    if figure.look.pace:
        feet = frame.scale_by(0.9, 0.42).move_to(bottom=frame.bottom + frame.height // 10)
        pygame.draw.ellipse(surface, SELECTED_COLOUR, feet, 2)
    else:
        pygame.draw.rect(surface, SELECTED_COLOUR, frame.inflate(4, 4), 2, border_radius=8)


def _draw_effects(surface: pygame.Surface, scene: Scene, camera: Camera) -> None:
    is_close = camera.tile_pixels >= 16
    for colour, source, head in scene.streaks:
        tip = camera.pixel_of(head)
        pygame.draw.aaline(surface, colour, camera.pixel_of(source), tip, 1 + is_close)
        pygame.draw.circle(surface, "white", tip, 2 + is_close)
    for drawing, centre, side in scene.bursts:
        burst = sprite("things", drawing, max(round(side * camera.tile_pixels), 9))
        surface.blit(burst, burst.get_rect(center=camera.pixel_of(centre)))


def roll_frames(scene: Scene, area: pygame.Rect) -> list[tuple[Figure, pygame.Rect]]:
    """Each team's figures along the bottom, by id."""
    step, frames = min(ROLL_PIXELS + 2, (area.width // 2 - 24) // ROLL_COLUMNS), []
    for figure in scene.roll:
        row, column = divmod(figure.id, ROLL_COLUMNS)
        left = area.left + 12 + figure.team * (area.width // 2) + column * step
        top = area.bottom - 2 - ROLL_PIXELS - row * (ROLL_PIXELS + 10)
        frames.append((figure, pygame.Rect(left, top, ROLL_PIXELS, ROLL_PIXELS)))
    return frames


def _draw_roll(
    surface: pygame.Surface, scene: Scene, area: pygame.Rect, selected: Sequence[Figure]
) -> None:
    blits: list[Blit] = []
    chosen = {(figure.team, figure.id) for figure in selected}
    for figure, frame in roll_frames(scene, area):
        colour = SELECTED_COLOUR if (figure.team, figure.id) in chosen else EDGE
        pygame.draw.rect(surface, colour, frame.inflate(0, 10).move(0, -4), border_radius=4)
        _add_body(blits, figure._replace(facing=0), frame.width, frame.topleft)
        _add_bars(blits, figure, frame.width, *frame.topleft)
    surface.fblits(blits)
