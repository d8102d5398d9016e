"""Whom a spell is best cast on. Each choice is a unit near the caster, or NOBODY."""

from rts_gym.arena.bodies import within
from rts_gym.arena.lanes import count
from rts_gym.arena.magic import missing_hp, spell_of
from rts_gym.arena.state import NOBODY, Army, Effect, Fight, Spell, UnitTable
from rts_gym.compiled import kernel
from rts_gym.compiled.bits import members

LEAST_CROWD = 3  # more enemies than friends under a storm
ERRAND_PIXELS = 350  # a healer walks to a friend this far off


@kernel
def health_percent(table: UnitTable, army: Army, slot: int) -> int:
    return 100 * army.hp[slot] // table.kinds[army.kind[slot]].hp


@kernel
def neediest_friend(table: UnitTable, army: Army, slot: int, below_percent: int) -> int:
    """The one with the fewest hit points, of those on whom none of the healing is wasted."""
    spell, best = spell_of(table, army, slot), NOBODY
    nearby = within(army, army.x[slot], army.y[slot], max(spell.reach, ERRAND_PIXELS))
    for friend in members(nearby & ~(1 << slot)):
        is_weaker = best == NOBODY or army.hp[friend] < army.hp[best]
        is_hurt = missing_hp(table, army, friend) >= spell.amount
        if is_weaker and is_hurt and health_percent(table, army, friend) < below_percent:
            best = friend
    return best


@kernel
def _hardest_hitter(table: UnitTable, enemies: Army, choices: int) -> int:
    """Heroes count for less, since they soon shake a spell off."""
    best, most = NOBODY, 0.0
    for enemy in members(choices):
        kind = enemies.kind[enemy]
        dpf = table.kinds[kind].dpf * (0.25 if table.magic[kind].is_hero else 1.0)
        if dpf > most:
            best, most = enemy, dpf
    return best


@kernel
def _bolt_target(fight: Fight, enemies: Army, choices: int, quarry: int) -> int:
    """One that is keeping up a storm, or else the quarry."""
    for enemy in members(choices):
        if enemies.waves[enemy] > 1:
            return enemy
    is_open = quarry != NOBODY and enemies.stunned_until[quarry] <= fight.frame
    return quarry if is_open and choices >> quarry & 1 else NOBODY


@kernel
def crowd_at(army: Army, enemies: Army, x: int, y: int, radius: int) -> int:
    """How many more enemies than friends are round a spot."""
    return count(within(enemies, x, y, radius)) - count(within(army, x, y, radius))


@kernel
def _storm_target(spell: Spell, army: Army, enemies: Army, choices: int) -> int:
    best, most = NOBODY, LEAST_CROWD - 1
    for enemy in members(choices):
        crowd = crowd_at(army, enemies, enemies.x[enemy], enemies.y[enemy], spell.radius)
        if crowd > most:
            best, most = enemy, crowd
    return best


@kernel
def best_victim(fight: Fight, table: UnitTable, seat: int, slot: int, quarry: int) -> int:
    """For a harmful spell. `quarry` is the enemy that the caster is after. A storm that has begun
    stays where it is, and is worth keeping up while it catches more enemies than friends."""
    army, enemies = fight.armies[seat], fight.armies[1 - seat]
    spell = spell_of(table, army, slot)
    if army.waves[slot] > 0:
        crowd = crowd_at(army, enemies, army.storm_x[slot], army.storm_y[slot], spell.radius)
        return quarry if crowd > 0 else NOBODY
    choices = within(enemies, army.x[slot], army.y[slot], spell.reach)
    if spell.effect == Effect.SLOW:
        return _hardest_hitter(table, enemies, choices & ~enemies.slowed)
    if spell.effect == Effect.BOLT:
        return _bolt_target(fight, enemies, choices, quarry)
    return _storm_target(spell, army, enemies, choices)
