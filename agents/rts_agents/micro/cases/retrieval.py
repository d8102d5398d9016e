"""Match the present's units to a case's, measure how far apart they are, and find the nearest."""

import math
from collections.abc import Sequence

import numpy as np

from rts_agents.micro.cases.records import (
    NO_CASE,
    Attribute,
    Matching,
    Memory,
    Method,
    Roll,
    Situation,
    Sketch,
    StoredCase,
)
from rts_gym.arena.lanes import prefetch
from rts_gym.arena.state import NOBODY, Fight
from rts_gym.compiled import Vector, kernel
from rts_gym.compiled.bits import members
from rts_gym.compiled.random import Generator, random_below

Partners = Vector[np.int8]
LOOKAHEAD = 4  # cases


@kernel
def can_execute(case: Situation, present: Situation) -> bool:
    lacking = case.own_kinds & ~present.own_kinds | case.enemy_kinds & ~present.enemy_kinds
    return lacking | case.casters & ~present.casters | case.drinkers & ~present.drinkers == 0


@kernel
def _term(method: Method, one: Sketch, other: Sketch, attribute: int, most: float) -> float:
    difference = (one.attributes[attribute] - other.attributes[attribute]) / most
    return method.weights[attribute] * min(difference * difference, 1.0)


@kernel
def _squared_distance(method: Method, fight: Fight, one: Sketch, other: Sketch) -> float:
    """Between two units of one kind."""
    return (
        _term(method, one, other, Attribute.HP, 1.0)
        + _term(method, one, other, Attribute.MANA, 1.0)
        + _term(method, one, other, Attribute.X, 2.0 * fight.half_width)
        + _term(method, one, other, Attribute.Y, 2.0 * fight.half_height)
        + _term(method, one, other, Attribute.ACTIVITY, 1.0)
    )


@kernel
def _match_similar(method: Method, fight: Fight, now: Roll, then: Roll, partners: Partners) -> None:
    """Each unit in turn takes the most similar one of its kind that is still free."""
    free = then.alive
    for slot in members(now.alive):
        least = math.inf
        for other in members(free):
            if now.units[slot].kind == then.units[other].kind:
                distance = _squared_distance(method, fight, now.units[slot], then.units[other])
                if distance < least:
                    partners[slot], least = other, distance
        if partners[slot] != NOBODY:
            free ^= 1 << partners[slot]


@kernel
def _match_within_kinds(now: Roll, then: Roll, partners: Partners) -> None:
    """Both are ranked by kind first, so they can be merged."""
    place = 0
    for rank in range(now.living):
        slot = now.ranked[rank]
        while place < then.living and then.units[then.ranked[place]].kind < now.units[slot].kind:
            place += 1
        if place < then.living and then.units[then.ranked[place]].kind == now.units[slot].kind:
            partners[slot] = then.ranked[place]
            place += 1


@kernel
def _match(method: Method, fight: Fight, now: Roll, then: Roll, partners: Partners) -> None:
    for slot in members(now.alive):
        partners[slot] = NOBODY
    if method.matching == Matching.STEADY:
        _match_within_kinds(now, then, partners)
    elif method.matching == Matching.SIMILAR:
        _match_similar(method, fight, now, then, partners)
    elif method.matching == Matching.COMMITTED:
        for slot in members(now.alive & then.alive):
            partners[slot] = slot
    else:
        for rank in range(min(now.living, then.living)):
            partners[now.ranked[rank]] = then.ranked[rank]


@kernel
def distance_to(memory: Memory, fight: Fight, case: Situation) -> float:
    """The paper's metric, which leaves the matching in `memory.partners`. A unit of the larger
    army without a partner of its kind differs wholly in every attribute."""
    method, squares, strangers = memory.method, 0.0, 0
    for side in range(2):
        now, then, partners = memory.present.sides[side], case.sides[side], memory.partners[side]
        _match(method, fight, now, then, partners)
        strangers += max(now.living, then.living)
        for slot in members(now.alive):
            if partners[slot] != NOBODY and now.units[slot].kind == then.units[partners[slot]].kind:
                unit, partner = now.units[slot], then.units[partners[slot]]
                squares += _squared_distance(method, fight, unit, partner)
                strangers -= 1
    for weight in method.weights:
        squares += strangers * weight
    return math.sqrt(squares)


@kernel
def _read_ahead(memory: Memory, cases: Sequence[StoredCase], number: int) -> None:
    """A large base does not fit the cache, and the processor cannot guess which parts are read."""
    prefetch(cases, number)
    for side in range(2):
        roll = cases[number].situation.sides[side]
        prefetch(roll.ranked, 0)
        for slot in members(memory.present.sides[side].alive):
            prefetch(roll.units, slot)


@kernel
def retrieve(memory: Memory, fight: Fight, cases: Sequence[StoredCase], dice: Generator) -> int:
    """The nearest executable case, with its matching in `memory.partners`, or NO_CASE. The newer
    wins a tie, so that a correction takes effect."""
    best, least = NO_CASE, math.inf
    for number in range(len(cases)):
        _read_ahead(memory, cases, min(number + LOOKAHEAD, len(cases) - 1))
        if can_execute(cases[number].situation, memory.present):
            if memory.method.at_random:
                distance = float(random_below(dice, 1 << 30))
            else:
                distance = distance_to(memory, fight, cases[number].situation)
            if distance <= least:
                best, least = number, distance
    if best != NO_CASE:
        distance_to(memory, fight, cases[best].situation)
    return best
