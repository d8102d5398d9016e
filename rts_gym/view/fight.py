"""A fight in the arena as a picture: a bar with what is left of each army, and the field."""

from typing import Any

import numpy as np
import pygame
from numpy.typing import NDArray

from rts_gym.arena.bout import DECISION_FRAMES
from rts_gym.arena.orders import Verb, object_of, order_to, verb_of
from rts_gym.arena.python_agent import ArenaView, Fighter
from rts_gym.arena.schema import UnitSpec
from rts_gym.arena.state import FRAMES_PER_SECOND, facing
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
from rts_gym.view.ground import FOG_COLOUR, draw_ground
from rts_gym.view.scene import Light

WIDTH, HEIGHT = 768, 576  # of the room for the field
FIGHT_SHAPE = (BAR_PIXELS + HEIGHT, WIDTH, 3)
TILE_PIXELS = 24
UNIT_PIXELS = 28
ROLL_COLUMNS, ROLL_PIXELS = 14, 25
MANA_COLOUR, SLOWED_COLOUR = "#6fb4ff", "#b45cff"
SPELL_COLOURS = {"heal": "#fff3a8", "slow": SLOWED_COLOUR, "bolt": "#ffffff"}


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
            field.draw_line(TEAM_COLOURS[team], *pair)
        _draw_spells(field, bout, seat, team, armies)
    field.draw_armies(armies)
    if bout.fight.has_magic:
        for team, army in enumerate(armies):
            _draw_roll(picture, units, team, army)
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

    def draw_line(self, colour: str, source: Fighter, target: Fighter) -> None:
        ends = self._frame(source).center, self._frame(target).center
        pygame.draw.aaline(self.picture, colour, *ends, 2)

    def draw_storm(self, x: int, y: int, radius: int) -> None:
        cloud = sprite("things", "storm", max(round(2 * radius * self.scale), 1), alpha=150)
        self.picture.blit(cloud, cloud.get_rect(center=self._spot(x, y)))

    def draw_armies(self, armies: tuple[list[Fighter], list[Fighter]]) -> None:
        specs = self.units.spec.units
        everyone = [(unit, team) for team, army in enumerate(armies) for unit in army]
        everyone.sort(key=lambda each: (specs[each[0].name].domain == "air", each[0].y))
        for unit, team in everyone:
            self.picture.blit(_figure(specs[unit.name], unit, team), self._frame(unit))
        for unit, _ in everyone:
            _draw_condition(self.picture, specs[unit.name], unit, self._frame(unit))

    def _spot(self, x: int, y: int) -> pygame.Vector2:
        return pygame.Vector2(x, y) * self.scale + self.area.center

    def _frame(self, unit: Fighter) -> pygame.Rect:
        frame = pygame.Rect(0, 0, UNIT_PIXELS, UNIT_PIXELS)
        frame.center = self._spot(unit.x, unit.y)
        return frame


def _figure(spec: UnitSpec, unit: Fighter, team: int) -> pygame.Surface:
    figure = sprite(*drawing_of(unit.name, spec.domain), UNIT_PIXELS, team)
    return pygame.transform.flip(figure, team == 1, False)


def _draw_condition(
    picture: pygame.Surface, spec: UnitSpec, unit: Fighter, frame: pygame.Rect
) -> None:
    if (share := unit.hp / (spec.hp + spec.shields)) < 1:
        draw_health_bar(picture, frame, share)
    if spec.mana:
        bar = pygame.Rect(frame.left, frame.top - 6, frame.width, 2).scale_by(0.6, 1)
        picture.fill(FOG_COLOUR, bar.inflate(2, 2))
        bar.width = bar.width * unit.mana // spec.mana
        picture.fill(MANA_COLOUR, bar)
    if unit.slowed:
        feet = pygame.Rect(frame.left, frame.bottom - 8, frame.width, 10)
        pygame.draw.ellipse(picture, SLOWED_COLOUR, feet, 2)
    if unit.stunned:
        picture.blit(sprite("things", "spark", UNIT_PIXELS * 2 // 3), frame.move(-4, 0))


def _draw_roll(picture: pygame.Surface, units: Units, team: int, army: list[Fighter]) -> None:
    """Each unit again along the bottom, by slot, since in a melee they hide each other's bars."""
    for unit in army:
        row, column = divmod(unit.slot, ROLL_COLUMNS)
        frame = pygame.Rect(0, 0, UNIT_PIXELS, UNIT_PIXELS)
        frame.left = 12 + team * (WIDTH // 2) + column * ROLL_PIXELS
        frame.bottom = picture.height - 6 - row * (UNIT_PIXELS + 10)
        spec = units.spec.units[unit.name]
        picture.blit(_figure(spec, unit, team), frame)
        _draw_condition(picture, spec, unit, frame)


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


def _draw_spells(
    field: _Field, bout: Any, seat: int, team: int, armies: tuple[list[Fighter], list[Fighter]]
) -> None:
    """A team's storms, and a line for each other spell cast since the last decision."""
    state, orders = bout.fight.armies[seat ^ team], bout.moves[seat ^ team].orders
    for unit in armies[team]:
        if not (spell := field.units.spec.units[unit.name].spell):
            continue
        if unit.waves:
            x, y = (int(each[unit.slot]) * facing(seat) for each in (state.storm_x, state.storm_y))
            field.draw_storm(x, y, spell.radius)
        elif spell.effect in SPELL_COLOURS and unit.spell_wait >= spell.cooldown - DECISION_FRAMES:
            for target in armies[team if spell.effect == "heal" else 1 - team]:
                if orders[unit.slot] == order_to(Verb.CAST, target.slot):
                    field.draw_line(SPELL_COLOURS[spell.effect], unit, target)


def _draw_strength(picture: pygame.Surface, team: int, army: list[Fighter]) -> None:
    left = 8 + team * (WIDTH // 2 + 180)
    draw_badge(picture, team, left)
    write(picture, f"{len(army)} left, {sum(unit.hp for unit in army)} hp", left + 28)
