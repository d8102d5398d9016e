"""What a unit looks for: a target, a threat, or a friend who stands too close."""

from rts_agents.micro.tactician.matchups import Matchups
from rts_gym.arena.lanes import counting, filled, groups, least, load, smaller, total, where
from rts_gym.arena.orders import Move
from rts_gym.arena.scripts import WORST_SCORE, in_range, slot_of
from rts_gym.arena.state import MAX_UNITS, NEVER, Army, UnitTable
from rts_gym.compiled import kernel
from rts_gym.compiled.bits import members

ELBOW_ROOM = 56


@kernel
def best_target(
    army: Army,
    slot: int,
    enemies: Army,
    table: UnitTable,
    matchups: Matchups,
    move: Move,
    reach: int,
) -> int:
    """The enemy within `reach` with the least softness times hit points still unclaimed."""
    kind, softness = table.kinds[army.kind[slot]], matchups.softness[army.kind[slot]]
    best = filled(NEVER)
    for first in groups(enemies.slots):
        dx, dy = load(enemies.x, first) - army.x[slot], load(enemies.y, first) - army.y[slot]
        gap = dx * dx + dy * dy
        is_near = (gap <= reach * reach) & (gap >= kind.min_reach * kind.min_reach)
        is_prey = (load(enemies.domain, first) & kind.targets) > 0
        hp = load(enemies.hp, first) - load(move.claimed, first)
        score = where(hp > 0, hp * load(softness, first), WORST_SCORE)
        best = smaller(best, where(is_near & is_prey, score * MAX_UNITS + counting(first), NEVER))
    return slot_of(least(best))


@kernel
def _splash_worth(enemies: Army, centre: int, inner: int, middle: int, outer: int) -> int:
    worth = filled(0)
    for first in groups(enemies.slots):
        dx = load(enemies.x, first) - enemies.x[centre]
        dy = load(enemies.y, first) - enemies.y[centre]
        gap = dx * dx + dy * dy
        quarters = ((gap <= inner**2) & 2) + ((gap <= middle**2) & 1) + ((gap <= outer**2) & 1)
        worth = worth + (quarters & ((load(enemies.domain, first) & enemies.domain[centre]) > 0))
    return total(worth)


@kernel
def most_crowded(army: Army, slot: int, enemies: Army, table: UnitTable, usual: int) -> int:
    kind = table.kinds[army.kind[slot]]
    inner, middle, outer = kind.splash[0], kind.splash[1], kind.splash[2]
    best, most = usual, _splash_worth(enemies, usual, inner, middle, outer) + 1
    for enemy in members(in_range(kind, army.x[slot], army.y[slot], enemies)):
        worth = _splash_worth(enemies, enemy, inner, middle, outer)
        if worth > most:
            best, most = enemy, worth
    return best


@kernel
def closest_threat(army: Army, slot: int, enemies: Army, matchups: Matchups, widest: int) -> int:
    """Of the enemies that are about to reach the unit, and whose danger is no wider than this."""
    best = filled(NEVER)
    for first in groups(enemies.slots):
        dx, dy = load(enemies.x, first) - army.x[slot], load(enemies.y, first) - army.y[slot]
        gap, danger = dx * dx + dy * dy, load(matchups.danger[army.kind[slot]], first)
        is_threat = (danger * danger > gap) & (danger <= widest) & (load(enemies.hp, first) > 0)
        best = smaller(best, where(is_threat, gap * MAX_UNITS + counting(first), NEVER))
    return slot_of(least(best))


@kernel
def crowding_friend(army: Army, slot: int) -> int:
    best = filled(NEVER)
    for first in groups(army.slots):
        dx, dy = load(army.x, first) - army.x[slot], load(army.y, first) - army.y[slot]
        gap, slots = dx * dx + dy * dy, counting(first)
        crowds = (gap <= ELBOW_ROOM**2) & ((load(army.domain, first) & army.domain[slot]) > 0)
        # Only the later of two steps aside, which also parts units on the same spot.
        best = smaller(best, where(crowds & (slots <= slot - 1), gap * MAX_UNITS + slots, NEVER))
    return slot_of(least(best))
