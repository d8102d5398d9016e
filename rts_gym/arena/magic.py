"""The rules of spells, potions and regeneration. Only a fight that `has_magic` comes here.

Within a turn blows land first, then harmful spells, then healing, which comes too late for a unit
with no hit points left, and last the splash on friends. Each stage is done for both seats before
the next, so neither gains.
"""

from collections.abc import Sequence

from rts_gym.arena.bodies import squared_gap, step, within, wound
from rts_gym.arena.lanes import count
from rts_gym.arena.orders import DRINK, Move, Verb, object_of, verb_of
from rts_gym.arena.state import FRAMES_PER_SECOND, Army, Effect, Fight, Spell, UnitTable
from rts_gym.compiled import kernel
from rts_gym.compiled.bits import members

HERO_PERCENT = 70  # of a spell's damage
SLOWED_RELOAD_PERCENT = 133


@kernel
def spell_of(table: UnitTable, army: Army, slot: int) -> Spell:
    return table.magic[army.kind[slot]].spell


@kernel
def missing_hp(table: UnitTable, army: Army, slot: int) -> int:
    """What healing could restore, which shields are no part of."""
    kind = table.kinds[army.kind[slot]]
    return kind.hp - kind.shields - (army.hp[slot] - army.shields[slot])


@kernel
def can_cast(fight: Fight, table: UnitTable, army: Army, slot: int) -> bool:
    """Whether it has a spell with the mana for it and cooled down, or a storm to keep up."""
    spell = spell_of(table, army, slot)
    is_ready = army.mana[slot] >= spell.mana and army.spell_at[slot] <= fight.frame
    return spell.effect != Effect.NONE and (is_ready or army.waves[slot] > 0)


@kernel
def can_heal(table: UnitTable, army: Army, slot: int, friend: int) -> bool:
    return friend != slot and army.hp[friend] > 0 and missing_hp(table, army, friend) > 0


@kernel
def can_drink(table: UnitTable, army: Army, slot: int) -> bool:
    return army.potions[slot] > 0 and missing_hp(table, army, slot) > 0


@kernel
def _restore(table: UnitTable, army: Army, slot: int, amount: int) -> None:
    if army.hp[slot] > 0:
        army.hp[slot] += min(amount, missing_hp(table, army, slot))


@kernel
def _begin_cast(fight: Fight, table: UnitTable, seat: int, slot: int, move: Move) -> bool:
    """Pay for the spell if it can be cast from here, or else step towards its target."""
    army, target = fight.armies[seat], object_of(move.orders[slot])
    spell = spell_of(table, army, slot)
    heals = spell.effect == Effect.HEAL
    others = fight.armies[seat if heals else 1 - seat]
    if not (can_heal(table, army, slot, target) if heals else others.hp[target] > 0):
        return False
    if squared_gap(army, slot, others, target) > spell.reach * spell.reach:
        dx, dy = others.x[target] - army.x[slot], others.y[target] - army.y[slot]
        step(fight, seat, slot, dx, dy, table.kinds[army.kind[slot]].stride, move)
        return False
    army.mana[slot] -= spell.mana
    army.spell_at[slot] = fight.frame + spell.cooldown
    if spell.effect == Effect.STORM:
        army.waves[slot] = spell.waves
        army.storm_x[slot], army.storm_y[slot] = others.x[target], others.y[target]
    return True


@kernel
def _obey_casters(fight: Fight, table: UnitTable, seat: int, move: Move) -> None:
    army = fight.armies[seat]
    move.casting = 0
    for slot in members(army.ready):
        if verb_of(move.orders[slot]) != Verb.CAST:
            army.waves[slot] = 0
        elif can_cast(fight, table, army, slot) and (
            army.waves[slot] > 0 or _begin_cast(fight, table, seat, slot, move)
        ):
            move.casting |= 1 << slot
            army.free_at[slot] = fight.frame + spell_of(table, army, slot).animation
            army.waves[slot] = max(army.waves[slot] - 1, 0)


@kernel
def _delay_the_slowed(fight: Fight, table: UnitTable, army: Army, move: Move) -> None:
    """Lengthen the steps and reloads that have just begun."""
    for slot in members(army.slowed & move.stepping):
        army.free_at[slot] = fight.frame + table.magic[army.kind[slot]].slowed_step
    for slot in members(army.slowed_loaded):
        reload = army.loaded_at[slot] - fight.frame
        if reload > 0:
            army.loaded_at[slot] = fight.frame + reload * SLOWED_RELOAD_PERCENT // 100


@kernel
def _burn(fight: Fight, table: UnitTable, army: Army, slot: int, amount: int) -> None:
    is_hero = table.magic[army.kind[slot]].is_hero
    wound(army, slot, amount * HERO_PERCENT // 100 if is_hero else amount)
    fight.last_hit_at = fight.frame


@kernel
def _drop_wave(fight: Fight, table: UnitTable, spell: Spell, x: int, y: int) -> None:
    """It falls on friend and foe, and a crowd shares `spell.most`."""
    caught = (
        within(fight.armies[0], x, y, spell.radius),
        within(fight.armies[1], x, y, spell.radius),
    )
    amount = min(spell.amount, spell.most // max(count(caught[0]) + count(caught[1]), 1))
    for seat in range(2):
        for slot in members(caught[seat]):
            _burn(fight, table, fight.armies[seat], slot, amount)


@kernel
def _land_harm(fight: Fight, table: UnitTable, seat: int, move: Move) -> None:
    army, enemies = fight.armies[seat], fight.armies[1 - seat]
    for slot in members(move.casting):
        spell, enemy = spell_of(table, army, slot), object_of(move.orders[slot])
        is_hero = table.magic[enemies.kind[enemy]].is_hero
        until = fight.frame + (spell.hero_frames if is_hero else spell.frames)
        if spell.effect == Effect.STORM:
            _drop_wave(fight, table, spell, army.storm_x[slot], army.storm_y[slot])
        elif spell.effect == Effect.SLOW:
            enemies.slowed |= 1 << enemy
            enemies.slowed_until[enemy] = max(enemies.slowed_until[enemy], until)
        elif spell.effect == Effect.BOLT:
            _burn(fight, table, enemies, enemy, spell.amount)
            enemies.stunned_until[enemy] = max(enemies.stunned_until[enemy], until)
            enemies.free_at[enemy], enemies.waves[enemy] = max(enemies.free_at[enemy], until), 0


@kernel
def _land_healing(table: UnitTable, army: Army, move: Move) -> None:
    for slot in members(army.ready):
        if move.orders[slot] == DRINK and can_drink(table, army, slot):
            army.potions[slot] -= 1
            _restore(table, army, slot, table.magic[army.kind[slot]].potion)
    for slot in members(move.casting):
        spell = spell_of(table, army, slot)
        if spell.effect == Effect.HEAL:
            _restore(table, army, object_of(move.orders[slot]), spell.amount)


@kernel
def work_magic(fight: Fight, table: UnitTable, moves: Sequence[Move]) -> None:
    """The part of a turn between the blows and the burials."""
    for seat in range(2):
        _obey_casters(fight, table, seat, moves[seat])
        _delay_the_slowed(fight, table, fight.armies[seat], moves[seat])
    for seat in range(2):
        _land_harm(fight, table, seat, moves[seat])
    for seat in range(2):
        _land_healing(table, fight.armies[seat], moves[seat])


@kernel
def _regain(table: UnitTable, army: Army, since: int, second: int) -> None:
    """Rounding the totals since the start, and not each second's share, keeps the rates exact."""
    for slot in members(army.alive):
        magic = table.magic[army.kind[slot]]
        hp = magic.hp_regain * second // 1000 - magic.hp_regain * since // 1000
        mana = magic.mana_regain * second // 1000 - magic.mana_regain * since // 1000
        _restore(table, army, slot, hp)
        army.mana[slot] = min(army.mana[slot] + mana, magic.mana)


@kernel
def pass_time(fight: Fight, table: UnitTable, began: int) -> None:
    """The clock has gone on from the frame `began`."""
    since, second = began // FRAMES_PER_SECOND, fight.frame // FRAMES_PER_SECOND
    for seat in range(2):
        army = fight.armies[seat]
        if second > since:
            _regain(table, army, since, second)
        army.slowed_loaded = 0
        for slot in members(army.slowed):
            if army.slowed_until[slot] <= fight.frame:
                army.slowed ^= 1 << slot
            elif army.loaded_at[slot] <= fight.frame:
                army.slowed_loaded |= 1 << slot
