"""What a picture of a fight shows: a clearing in a forest, and the two armies on it."""

import functools
import math
from typing import Any

import numpy as np
import pygame
from numpy.typing import NDArray

from rts_gym.arena.bout import DECISION_FRAMES
from rts_gym.arena.orders import Verb, object_of, order_to, verb_of
from rts_gym.arena.python_agent import ArenaView, Fighter
from rts_gym.arena.schema import UnitSpec
from rts_gym.arena.state import FRAMES_PER_SECOND, facing
from rts_gym.arena.units import TILE, Units
from rts_gym.errors import InputError
from rts_gym.game.terrain import Terrain
from rts_gym.view.art import TEAM_COLOURS, drawing_of
from rts_gym.view.scene import Burst, Figure, Look, Point, Scene, Stock, Streak

FOREST_TILES = 12  # round the field, to fill a picture of another shape
UNIT_SIDE = 1.2
SPELL_COLOURS = {"heal": "#fff3a8", "slow": "#b45cff", "bolt": "#ffffff"}

Armies = tuple[list[Fighter], list[Fighter]]


def fight_scene(bout: Any, units: Units, seat: int = 0) -> Scene:
    """The seat's own army is team 0, and starts on the left. A figure's id is its slot."""
    if seat not in (0, 1):
        raise InputError(f"seat must be 0 or 1, not {seat!r}")
    if bout.fight.half_width == 0:
        raise InputError("the fight has not started: call reset() first")
    view, field = ArenaView(bout, seat, units), Field(bout.fight)
    armies = view.own, view.enemies
    figures, streaks, bursts, stocks = [], [], [], {}
    for team, army in enumerate(armies):
        blows = _recent_blows(bout, seat ^ team, units, army, armies[1 - team])
        aims = {unit.slot: (foe.x > unit.x) - (foe.x < unit.x) for unit, foe in blows}
        figures += [
            _figure(units.spec.units[unit.name], unit, team, field, aims.get(unit.slot, 0))
            for unit in army
        ]
        streaks += [field.streak(TEAM_COLOURS[team], *blow) for blow in blows]
        streaks += [field.streak(*cast) for cast in _recent_casts(bout, seat, units, team, armies)]
        bursts += _storms(bout.fight.armies[seat ^ team], facing(seat), units, army, field)
        strength = str(sum(unit.hp for unit in army))
        stocks[team] = [Stock("army", str(len(army))), Stock("heart", strength)]
    roll = tuple(figures) if bout.fight.has_magic else ()
    seconds = view.frame // FRAMES_PER_SECOND
    return Scene(seconds, field.bounds, field.terrain, None, figures, streaks, bursts, stocks, roll)


class Field:
    """From the arena's pixels to a scene's tiles, and back."""

    def __init__(self, fight: Any) -> None:
        self.half_size = int(fight.half_width), int(fight.half_height)
        across, down = (math.ceil(half / TILE) for half in self.half_size)
        self.terrain = _clearing(2 * across, 2 * down)
        self.bounds = pygame.FRect(FOREST_TILES, FOREST_TILES, 2 * across, 2 * down).inflate(2, 2)

    def point(self, x: int, y: int) -> Point:
        return self.bounds.centerx + x / TILE, self.bounds.centery + y / TILE

    def place(self, point: Point) -> tuple[int, int]:
        """The nearest one on the field."""
        axes = zip(point, self.bounds.center, self.half_size, strict=True)
        x, y = (max(-half, min(round((at - middle) * TILE), half)) for at, middle, half in axes)
        return x, y

    def streak(self, colour: str, source: Fighter, target: Fighter) -> Streak:
        return Streak(colour, self.point(source.x, source.y), self.point(target.x, target.y))


@functools.lru_cache(16)
def _clearing(width: int, height: int) -> NDArray[np.int8]:
    grass = np.full((height, width), Terrain.GRASS, np.int8)
    return np.pad(grass, FOREST_TILES, constant_values=Terrain.FOREST)


def _figure(spec: UnitSpec, unit: Fighter, team: int, field: Field, aim: int) -> Figure:
    drawing = drawing_of(unit.name, spec.domain)
    speed = spec.speed or float(drawing[0] == "units")  # a sieged tank is no building
    look = Look(unit.name, drawing, UNIT_SIDE, speed / TILE, spec.domain == "air")
    health, mana = unit.hp / (spec.hp + spec.shields), unit.mana / spec.mana if spec.mana else None
    marks = ("slowed",) * bool(unit.slowed) + ("stunned",) * bool(unit.stunned)
    x, y = field.point(unit.x, unit.y)
    return Figure(unit.slot, team, look, x, y, health, mana, None, marks, aim)


def _recent_blows(
    bout: Any, seat: int, units: Units, army: list[Fighter], enemies: list[Fighter]
) -> list[tuple[Fighter, Fighter]]:
    """Who has struck since the last decision, and the living enemy that it is told to attack."""
    targets = {enemy.slot: enemy for enemy in enemies}
    specs, orders, blows = units.spec.units, bout.moves[seat].orders.tolist(), []
    for unit in army:
        order = orders[unit.slot]
        if verb_of(order) == Verb.ATTACK and (target := targets.get(object_of(order))):
            weapon = specs[unit.name].weapon_for(specs[target.name].domain)
            if weapon and unit.reload >= max(weapon.cooldown - DECISION_FRAMES, 1):
                blows.append((unit, target))
    return blows if bout.fight.last_hit_at else []  # a staggered first load is no blow


def _recent_casts(
    bout: Any, seat: int, units: Units, team: int, armies: Armies
) -> list[tuple[str, Fighter, Fighter]]:
    """The colour, the caster and the target of each spell since the last decision."""
    orders, casts = bout.moves[seat ^ team].orders, []
    for unit in armies[team]:
        spell = units.spec.units[unit.name].spell
        if not spell or spell.effect not in SPELL_COLOURS:
            continue
        if unit.spell_wait >= spell.cooldown - DECISION_FRAMES:
            casts += [
                (SPELL_COLOURS[spell.effect], unit, target)
                for target in armies[team if spell.effect == "heal" else 1 - team]
                if orders[unit.slot] == order_to(Verb.CAST, target.slot)
            ]
    return casts


def _storms(state: Any, sign: int, units: Units, army: list[Fighter], field: Field) -> list[Burst]:
    storms = []
    for unit in army:
        if unit.waves and (spell := units.spec.units[unit.name].spell):
            x, y = (sign * int(axis[unit.slot]) for axis in (state.storm_x, state.storm_y))
            storms.append(Burst("storm", field.point(x, y), 2 * spell.radius / TILE))
    return storms
