"""What both weapons and spells need of a unit: how far it is, its wounds and its steps."""

import math

from rts_gym.arena.lanes import bits, groups, load
from rts_gym.arena.orders import Move
from rts_gym.arena.state import Army, Fight, facing
from rts_gym.compiled import kernel


@kernel
def squared_gap(army: Army, slot: int, others: Army, other: int) -> int:
    dx, dy = others.x[other] - army.x[slot], others.y[other] - army.y[slot]
    return dx * dx + dy * dy


@kernel
def within(army: Army, x: int, y: int, radius: int) -> int:
    """The set of living units round a spot."""
    found = 0
    for first in groups(army.slots):
        dx, dy = load(army.x, first) - x, load(army.y, first) - y
        found |= bits(dx * dx + dy * dy <= radius * radius) << first
    return found & army.alive


@kernel
def wound(army: Army, slot: int, damage: int) -> None:
    army.hp[slot] = max(army.hp[slot] - damage, 0)
    army.shields[slot] = max(army.shields[slot] - damage, 0)


@kernel
def step(fight: Fight, seat: int, slot: int, dx: int, dy: int, stride: int, move: Move) -> None:
    army = fight.armies[seat]
    if dx == 0 and dy == 0:
        dx = -facing(seat)  # away from an enemy on the same spot is homewards
    scale = stride / math.sqrt(dx * dx + dy * dy)
    x, y = army.x[slot] + _nearest_integer(dx * scale), army.y[slot] + _nearest_integer(dy * scale)
    move.to_x[slot] = min(max(x, -fight.half_width), fight.half_width)
    move.to_y[slot] = min(max(y, -fight.half_height), fight.half_height)
    move.stepping |= 1 << slot


@kernel
def _nearest_integer(value: float) -> int:
    """Halves go away from zero, which treats the seats alike."""
    return int(value + math.copysign(0.5, value))
