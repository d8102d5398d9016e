"""A game as a picture: a bar with the stocks and the clock, and the map below it."""

from typing import Any

import numpy as np
import pygame
from numpy.typing import NDArray

from rts_gym.game.grid import x_of, y_of
from rts_gym.game.terrain import MINE_SIDE
from rts_gym.rules import Rules
from rts_gym.rules.tables import TICKS_PER_SECOND, Domain, Role
from rts_gym.view.art import drawing_of, sprite
from rts_gym.view.canvas import (
    BAR_PIXELS,
    TRAIL_COLOUR,
    draw_badge,
    draw_health_bar,
    new_picture,
    write,
    write_clock,
)
from rts_gym.view.ground import draw_ground
from rts_gym.view.scene import Figure, Scene, scene_of

MAP_PIXELS = 768  # a whole number of pixels a tile on each named map
PICTURE_SHAPE = (BAR_PIXELS + MAP_PIXELS, MAP_PIXELS, 3)
UNIT_MARGIN = 8  # pixels by which a unit outgrows its tile, so that its kind can be made out
MEMORY_ALPHA = 140


def draw_game(game: Any, rules: Rules, seat: int | None = None) -> NDArray[np.uint8]:
    """RGB of PICTURE_SHAPE, with only what `seat` knows if one is given. Seat 0 is blue."""
    if seat not in (None, 0, 1):
        raise ValueError(f"seat must be 0, 1 or None, not {seat!r}")
    if game.width == 0:
        raise ValueError("the game has not started: call reset() first")
    scene = scene_of(game, seat)
    pixels, picture = new_picture(PICTURE_SHAPE)
    board = _Board(scene, rules, int(game.tick)).surface
    picture.blit(board, board.get_rect(center=(MAP_PIXELS // 2, BAR_PIXELS + MAP_PIXELS // 2)))
    for player in scene.players:
        _draw_stocks(picture, player)
    write_clock(picture, game.tick // TICKS_PER_SECOND)
    return pixels


class _Board:
    """The map with all that is on it."""

    def __init__(self, scene: Scene, rules: Rules, tick: int) -> None:
        self.rules = rules
        self.kinds = list(rules.table[0].kinds[: len(rules.names)])
        self.tile_pixels = MAP_PIXELS // max(scene.terrain.shape)
        self.surface = draw_ground(scene.terrain, scene.light, self.tile_pixels)
        for tile, has_gold in scene.mines:
            self._put("mine" if has_gold else "spent_mine", self._square(tile, MINE_SIDE))
        figures = sorted(scene.figures, key=self._depth)
        for figure in figures:
            self._draw_figure(figure)
        for figure in figures:
            self._draw_health(figure)
        for shot in scene.shots:
            self._draw_shot(shot, tick)

    def _square(self, tile: int, side: int = 1) -> pygame.Rect:
        size = self.tile_pixels
        return pygame.Rect(x_of(tile) * size, y_of(tile) * size, side * size, side * size)

    def _frame(self, figure: Figure) -> pygame.Rect:
        kind = self.kinds[figure.kind]
        margin = 0 if kind.role == Role.BUILDING else UNIT_MARGIN
        return self._square(figure.tile, int(kind.side)).inflate(margin, margin)

    def _depth(self, figure: Figure) -> tuple[bool, bool, int]:
        kind = self.kinds[figure.kind]
        return kind.domain == Domain.AIR, kind.role != Role.BUILDING, figure.tile

    def _put(self, thing: str, frame: pygame.Rect) -> None:
        self.surface.blit(sprite("things", thing, frame.width), frame)

    def _draw_figure(self, figure: Figure) -> None:
        unit = self.rules.spec.units.get(name := self.rules.names[figure.kind])
        frame, (group, name) = self._frame(figure), drawing_of(name, unit.domain if unit else None)
        alpha = MEMORY_ALPHA if figure.is_memory or figure.is_site else 255
        self.surface.blit(sprite(group, name, frame.width, figure.seat, alpha), frame)
        if figure.is_site:
            self._put("site", frame)

    def _draw_health(self, figure: Figure) -> None:
        share = figure.hp / int(self.kinds[figure.kind].hp)
        if share < 1 and not figure.is_memory:
            draw_health_bar(self.surface, self._frame(figure), share)

    def _draw_shot(self, shot: Any, tick: int) -> None:
        kind, target = self.kinds[shot.kind], self._square(int(shot.tile))
        if shot.storm:
            spread = 2 * int(kind.spell.radius) * self.tile_pixels
            self._put("storm", target.inflate(spread, spread))
        elif kind.weapon.flight == 0:
            self._put("spark", target)
        else:
            origin = pygame.Vector2(self._square(int(shot.origin)).center)
            tiles_to_go = (shot.due_at - tick) / kind.weapon.flight if shot.released else 0
            head = pygame.Vector2(target.center).move_towards(
                origin, tiles_to_go * self.tile_pixels
            )
            pygame.draw.aaline(self.surface, TRAIL_COLOUR, origin, head)
            pygame.draw.circle(self.surface, TRAIL_COLOUR, head, 2)


def _draw_stocks(picture: pygame.Surface, player: Any) -> None:
    left = 8 + int(player.seat) * (MAP_PIXELS // 2 + 70)
    draw_badge(picture, player.seat, left)
    stocks = {
        "gold": player.gold,
        "wood": player.wood,
        "food": f"{player.food_used}/{player.food_made}",
    }
    for column, (name, amount) in enumerate(stocks.items()):
        picture.blit(sprite("things", name, 20), (left + 30 + 90 * column, 6))
        write(picture, str(amount), left + 54 + 90 * column)
