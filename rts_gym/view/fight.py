"""A fight in the arena as a picture: a bar with what is left of each army, and the field."""

from typing import Any

import numpy as np
import pygame
from numpy.typing import NDArray

from rts_gym.arena.bout import DECISION_FRAMES
from rts_gym.arena.orders import Verb, object_of, verb_of
from rts_gym.arena.python_agent import ArenaView, Fighter
from rts_gym.arena.state import FRAMES_PER_SECOND
from rts_gym.arena.units import Units
from rts_gym.game.terrain import Terrain
from rts_gym.view.art import TEAM_COLOURS, drawing_of, sprite
from rts_gym.view.canvas import (
    BAR_PIXELS,
    draw_badge,
    draw_health_bar,
    new_picture,
    write,
    write_clock,
)
from rts_gym.view.ground import draw_ground
from rts_gym.view.scene import Light

WIDTH, HEIGHT = 768, 576  # of the room for the field
FIGHT_SHAPE = (BAR_PIXELS + HEIGHT, WIDTH, 3)
TILE_PIXELS = 24
UNIT_PIXELS = 28


def draw_fight(bout: Any, units: Units, seat: int = 0) -> NDArray[np.uint8]:
    """RGB of FIGHT_SHAPE. The seat's own army is blue, and starts on the left."""
    if seat not in (0, 1):
        raise ValueError(f"seat must be 0 or 1, not {seat!r}")
    if bout.fight.half_width == 0:
        raise ValueError("the fight has not started: call reset() first")
    view = ArenaView(bout, seat, units)
    pixels, picture = new_picture(FIGHT_SHAPE)
    field = _Field(picture, bout.fight, units)
    armies = view.own, view.enemies
    for team, army in enumerate(armies):
        _draw_strength(picture, team, army)
        for pair in _recent_blows(bout, seat ^ team, units, army, armies[1 - team]):
            field.draw_blow(team, *pair)
    field.draw_armies(armies)
    write_clock(picture, view.frame // FRAMES_PER_SECOND)
    return pixels


class _Field:
    def __init__(self, picture: pygame.Surface, fight: Any, units: Units) -> None:
        self.picture, self.units = picture, units
        size = pygame.Vector2(2 * int(fight.half_width), 2 * int(fight.half_height))
        # With a margin, so that a unit at the edge is seen whole.
        self.scale = min((WIDTH - UNIT_PIXELS) / size.x, (HEIGHT - UNIT_PIXELS) / size.y)
        self.area = pygame.Rect((0, 0), size * self.scale).inflate(UNIT_PIXELS, UNIT_PIXELS)
        self.area.center = WIDTH // 2, BAR_PIXELS + HEIGHT // 2
        grass = np.full((HEIGHT // TILE_PIXELS, WIDTH // TILE_PIXELS), Terrain.GRASS, np.int8)
        lawn = draw_ground(grass, np.full(grass.shape, Light.VISIBLE, np.uint8), TILE_PIXELS)
        picture.blit(lawn, self.area, ((0, 0), self.area.size))

    def draw_blow(self, team: int, striker: Fighter, target: Fighter) -> None:
        ends = self._frame(striker).center, self._frame(target).center
        pygame.draw.aaline(self.picture, TEAM_COLOURS[team], *ends, 2)

    def draw_armies(self, armies: tuple[list[Fighter], list[Fighter]]) -> None:
        specs = self.units.spec.units
        everyone = [(unit, team) for team, army in enumerate(armies) for unit in army]
        everyone.sort(key=lambda each: (specs[each[0].name].domain == "air", each[0].y))
        for unit, team in everyone:
            drawing = drawing_of(unit.name, specs[unit.name].domain)
            figure = pygame.transform.flip(sprite(*drawing, UNIT_PIXELS, team), team == 1, False)
            self.picture.blit(figure, self._frame(unit))
        for unit, _ in everyone:
            if (share := unit.hp / (specs[unit.name].hp + specs[unit.name].shields)) < 1:
                draw_health_bar(self.picture, self._frame(unit), share)

    def _frame(self, unit: Fighter) -> pygame.Rect:
        frame = pygame.Rect(0, 0, UNIT_PIXELS, UNIT_PIXELS)
        frame.center = pygame.Vector2(unit.x, unit.y) * self.scale + self.area.center
        return frame


def _recent_blows(
    bout: Any, seat: int, units: Units, army: list[Fighter], enemies: list[Fighter]
) -> list[tuple[Fighter, Fighter]]:
    """Who has struck since the last decision, and the living enemy that it is told to attack."""
    targets = {enemy.slot: enemy for enemy in enemies}
    specs, blows = units.spec.units, []
    for unit in army:
        order = int(bout.moves[seat].orders[unit.slot])
        if verb_of(order) == Verb.ATTACK and (target := targets.get(object_of(order))):
            weapon = specs[unit.name].weapon_for(specs[target.name].domain)
            if weapon and unit.reload >= max(weapon.cooldown - DECISION_FRAMES, 1):
                blows.append((unit, target))
    return blows if bout.fight.last_hit_at else []  # a staggered first load is no blow


def _draw_strength(picture: pygame.Surface, team: int, army: list[Fighter]) -> None:
    left = 8 + team * (WIDTH // 2 + 180)
    draw_badge(picture, team, left)
    write(picture, f"{len(army)} left, {sum(unit.hp for unit in army)} hp", left + 28)
