"""A game as a picture: a bar with the stocks and the clock, and the map below it."""

import math
from typing import Any

import numpy as np
import pygame
from numpy.typing import NDArray

from rts_gym.game.grid import x_of, y_of
from rts_gym.game.terrain import MINE_SIDE
from rts_gym.rules import Rules
from rts_gym.rules.tables import TICKS_PER_SECOND, Domain, Role
from rts_gym.view.art import TEAM_COLOURS, drawing_of, sprite
from rts_gym.view.ground import FOG_COLOUR, draw_ground
from rts_gym.view.scene import Figure, Scene, scene_of

MAP_PIXELS = 768  # a whole number of pixels a tile on each named map
BAR_PIXELS = 32
PICTURE_SHAPE = (BAR_PIXELS + MAP_PIXELS, MAP_PIXELS, 3)
UNIT_MARGIN = 8  # pixels by which a unit outgrows its tile, so that its kind can be made out
MEMORY_ALPHA = 140
TEXT_COLOUR, TRAIL_COLOUR = "#f2efe6", "#fff3a8"
HEALTH_COLOURS = ("#ff5040", "#ffd83d", "#5cf06a")  # by thirds


def draw_game(game: Any, rules: Rules, seat: int | None = None) -> NDArray[np.uint8]:
    """RGB of PICTURE_SHAPE, with only what `seat` knows if one is given. Seat 0 is blue."""
    if seat not in (None, 0, 1):
        raise ValueError(f"seat must be 0, 1 or None, not {seat!r}")
    if game.width == 0:
        raise ValueError("the game has not started: call reset() first")
    scene = scene_of(game, seat)
    pixels = np.empty(PICTURE_SHAPE, np.uint8)
    picture = pygame.image.frombuffer(pixels.data, PICTURE_SHAPE[1::-1], "RGB")
    picture.fill(FOG_COLOUR)
    board = _Board(scene, rules, int(game.tick)).surface
    picture.blit(board, board.get_rect(center=(MAP_PIXELS // 2, BAR_PIXELS + MAP_PIXELS // 2)))
    for player in scene.players:
        _draw_stocks(picture, player)
    minutes, seconds = divmod(game.tick // TICKS_PER_SECOND, 60)
    _write(picture, f"{minutes:02}:{seconds:02}", MAP_PIXELS // 2 - 20)
    return pixels


class _Board:
    """The map with all that is on it."""

    def __init__(self, scene: Scene, rules: Rules, tick: int) -> None:
        self.rules = rules
        self.kinds = list(rules.table[0].kinds[: len(rules.names)])
        self.tile_pixels = MAP_PIXELS // max(scene.terrain.shape)
        self.surface = draw_ground(scene, self.tile_pixels)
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
        frame, (group, name) = self._frame(figure), drawing_of(self.rules, figure.kind)
        alpha = MEMORY_ALPHA if figure.is_memory or figure.is_site else 255
        self.surface.blit(sprite(group, name, frame.width, figure.seat, alpha), frame)
        if figure.is_site:
            self._put("site", frame)

    def _draw_health(self, figure: Figure) -> None:
        share = figure.hp / int(self.kinds[figure.kind].hp)
        if share < 1 and not figure.is_memory:
            frame = self._frame(figure)
            bar = pygame.Rect(frame.left, frame.top - 2, frame.width, 2).scale_by(0.6, 1)
            self.surface.fill(FOG_COLOUR, bar.inflate(2, 2))
            bar.width = math.ceil(share * bar.width)
            self.surface.fill(HEALTH_COLOURS[int(share * len(HEALTH_COLOURS))], bar)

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
    pygame.draw.rect(picture, TEAM_COLOURS[player.seat], (left, 7, 18, 18), border_radius=5)
    stocks = {
        "gold": player.gold,
        "wood": player.wood,
        "food": f"{player.food_used}/{player.food_made}",
    }
    for column, (name, amount) in enumerate(stocks.items()):
        picture.blit(sprite("things", name, 20), (left + 30 + 90 * column, 6))
        _write(picture, str(amount), left + 54 + 90 * column)


def _write(picture: pygame.Surface, text: str, left: int) -> None:
    pygame.font.init()  # each time, as a user's own pygame.quit() would spoil a font that we kept
    label = pygame.font.Font(size=24).render(text, True, TEXT_COLOUR)
    picture.blit(label, label.get_rect(midleft=(left, BAR_PIXELS // 2 + 1)))
