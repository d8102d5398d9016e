"""Where a unit steps when it backs away. Vectors are in the agent's own frame."""

import math

from rts_agents.micro.cases.records import OWN, Memory
from rts_agents.micro.cases.situations import centre
from rts_gym.arena.magic import spell_of
from rts_gym.arena.orders import DIRECTIONS, HEADINGS, STOP, Verb, order_to
from rts_gym.arena.state import Fight, UnitTable, facing
from rts_gym.compiled import kernel
from rts_gym.compiled.bits import members

WALL_PIXELS = 60  # it turns aside this far from the field's edge
CONTACT_PIXELS = 60  # a closer enemy is no more frightening
LEASH_SLACK = 100  # beyond its leash, at which the pull is as strong as the fright
STORM_MARGIN = 20


@kernel
def step_along(fight: Fight, seat: int, slot: int, dx: float, dy: float, room: int) -> int:
    """The move that best follows a vector, of those with `room` before the field's edge."""
    army, best, most = fight.armies[seat], STOP, -math.inf
    for direction in range(DIRECTIONS):
        east, south = HEADINGS[direction, 0], HEADINGS[direction, 1]
        ahead_x, ahead_y = east * facing(seat) * army.x[slot], south * facing(seat) * army.y[slot]
        gain = (east * dx + south * dy) * (math.sqrt(0.5) if east and south else 1.0)
        if gain > most and min(fight.half_width - ahead_x, fight.half_height - ahead_y) >= room:
            best, most = order_to(Verb.MOVE, direction), gain
    return best


@kernel
def back_away(
    memory: Memory, fight: Fight, table: UnitTable, slot: int, threats: int, leash: int
) -> int:
    """Away from a set of enemies, the close and the strong above all. Beyond its leash a unit is
    also drawn to its army, so it circles that with its pursuers in tow."""
    army, enemies = fight.armies[memory.seat], fight.armies[1 - memory.seat]
    sign, away_x, away_y = facing(memory.seat), 0.0, 0.0
    for enemy in members(threats):
        dx, dy = army.x[slot] - enemies.x[enemy], army.y[slot] - enemies.y[enemy]
        fright = table.kinds[enemies.kind[enemy]].dpf / (dx * dx + dy * dy + CONTACT_PIXELS**2)
        away_x, away_y = away_x + sign * dx * fright, away_y + sign * dy * fright
    if leash > 0:
        x, y = centre(memory.present.sides[OWN])
        home_x, home_y = x - sign * army.x[slot], y - sign * army.y[slot]
        gap = math.sqrt(home_x * home_x + home_y * home_y)
        if gap > leash:
            pull = min((gap - leash) / LEASH_SLACK, 1.0) * math.sqrt(away_x**2 + away_y**2) / gap
            away_x, away_y = away_x + home_x * pull, away_y + home_y * pull
    return step_along(fight, memory.seat, slot, away_x, away_y, WALL_PIXELS)


@kernel
def leave_storm(fight: Fight, table: UnitTable, seat: int, slot: int) -> int:
    """A step out of an enemy's storm, or STOP for a unit that is in none."""
    army, enemies = fight.armies[seat], fight.armies[1 - seat]
    for enemy in members(enemies.alive):
        if enemies.waves[enemy] > 0:
            dx, dy = army.x[slot] - enemies.storm_x[enemy], army.y[slot] - enemies.storm_y[enemy]
            if dx * dx + dy * dy <= (spell_of(table, enemies, enemy).radius + STORM_MARGIN) ** 2:
                return step_along(fight, seat, slot, dx * facing(seat), dy * facing(seat), 1)
    return STOP
