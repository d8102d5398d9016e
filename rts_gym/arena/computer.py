"""Two scripts that cast: `computer`, and the careless `no-overkill-caster` that it is held against.

`computer` stands in for Warcraft III's hardest opponent, as Szczepanski and Aamodt describe it: it
picks out units of high priority, and runs after them. Case bases are taught against it and results
quoted against it, so its play is frozen: a better opponent gets a new name.
"""

from rts_gym.arena.bodies import squared_gap, within
from rts_gym.arena.magic import can_cast, can_drink, can_heal, missing_hp, spell_of
from rts_gym.arena.orders import DRINK, STOP, Move, Verb, order_to
from rts_gym.arena.scripts import Script, begin_move, closest_enemy, in_range, script_order
from rts_gym.arena.spellcraft import best_victim, crowd_at, health_percent, neediest_friend
from rts_gym.arena.state import NOBODY, Army, Effect, Fight, UnitTable, blow_of
from rts_gym.arena.turn import can_target
from rts_gym.compiled import kernel
from rts_gym.compiled.bits import members

REVIEW_FRAMES = 8  # a unit that waits for its reload looks up this often, for a spell to cast
ACQUIRE_PIXELS = 250  # it goes for a target this far off, or as far as its weapon reaches
CASTER_PRIORITY = 1.5
HEAL_PERCENT, DRINK_PERCENT = 70, 40  # of health, below which it does so


@kernel
def _begin_casting_move(fight: Fight, seat: int, move: Move) -> None:
    begin_move(fight, seat, move)
    move.review_at = (fight.frame // REVIEW_FRAMES + 1) * REVIEW_FRAMES


@kernel
def _any_spell(fight: Fight, table: UnitTable, seat: int, slot: int) -> int:
    """A cast on the closest unit in reach that it would do anything to, or STOP."""
    army, best = fight.armies[seat], NOBODY
    spell = spell_of(table, army, slot)
    if army.waves[slot] > 0:
        return order_to(Verb.CAST, 0)
    heals = spell.effect == Effect.HEAL
    others = fight.armies[seat if heals else 1 - seat]
    for other in members(within(others, army.x[slot], army.y[slot], spell.reach)):
        is_slow_already = spell.effect == Effect.SLOW and others.slowed >> other & 1
        if is_slow_already or (heals and not can_heal(table, army, slot, other)):
            continue
        gap = squared_gap(army, slot, others, other)
        if best == NOBODY or gap < squared_gap(army, slot, others, best):
            best = other
    return STOP if best == NOBODY else order_to(Verb.CAST, best)


@kernel
def caster_move(fight: Fight, table: UnitTable, seat: int, move: Move) -> None:
    """As no-overkill, but it casts whenever it can, and drinks once none would be wasted."""
    army = fight.armies[seat]
    _begin_casting_move(fight, seat, move)
    for slot in members(army.ready):
        order = _any_spell(fight, table, seat, slot) if can_cast(fight, table, army, slot) else STOP
        potion = table.magic[army.kind[slot]].potion
        if army.potions[slot] > 0 and missing_hp(table, army, slot) >= potion:
            order = DRINK
        if order == STOP:
            order = script_order(fight, table, seat, slot, Script.NO_OVERKILL, move)
        move.orders[slot] = order


@kernel
def _priority_target(table: UnitTable, army: Army, slot: int, enemies: Army) -> int:
    """The enemy nearby that does most damage for the blows that it would take to kill, with heroes
    and other casters counting for more. Without one, the closest."""
    kind, x, y = table.kinds[army.kind[slot]], army.x[slot], army.y[slot]
    nearby = within(enemies, x, y, max(kind.reach, ACQUIRE_PIXELS))
    if kind.min_reach > 0:
        nearby &= ~within(enemies, x, y, kind.min_reach - 1)
    best, most = NOBODY, -1.0
    for enemy in members(nearby):
        if can_target(kind, enemies, enemy):
            other = enemies.kind[enemy]
            priority = table.kinds[other].dpf * blow_of(table, army.kind[slot], other).on_body
            priority *= CASTER_PRIORITY if table.magic[other].mana > 0 else 1.0
            if priority > most * enemies.hp[enemy]:
                best, most = enemy, priority / enemies.hp[enemy]
    return closest_enemy(kind, x, y, enemies)[0] if best == NOBODY else best


@kernel
def shell_target(table: UnitTable, army: Army, slot: int, enemies: Army, usual: int) -> int:
    """For a weapon whose splash hurts friends: the enemy in range in the best crowd."""
    kind, best, most = table.kinds[army.kind[slot]], usual, -army.slots
    for enemy in members(in_range(kind, army.x[slot], army.y[slot], enemies)):
        crowd = crowd_at(army, enemies, enemies.x[enemy], enemies.y[enemy], kind.splash[1])
        if crowd > most or (crowd == most and enemy == usual):
            best, most = enemy, crowd
    return best


@kernel
def _computer_order(fight: Fight, table: UnitTable, seat: int, slot: int) -> int:
    army, enemies = fight.armies[seat], fight.armies[1 - seat]
    if can_drink(table, army, slot) and health_percent(table, army, slot) < DRINK_PERCENT:
        return DRINK
    enemy = _priority_target(table, army, slot, enemies)
    if can_cast(fight, table, army, slot):
        if spell_of(table, army, slot).effect == Effect.HEAL:
            target = neediest_friend(table, army, slot, HEAL_PERCENT)
        else:
            target = best_victim(fight, table, seat, slot, enemy)
        if target != NOBODY:
            return order_to(Verb.CAST, target)
    if enemy == NOBODY:
        return STOP
    if table.kinds[army.kind[slot]].hurts_friends and army.loaded_at[slot] <= fight.frame:
        enemy = shell_target(table, army, slot, enemies, enemy)
    return order_to(Verb.ATTACK, enemy)


@kernel
def computer_move(fight: Fight, table: UnitTable, seat: int, move: Move) -> None:
    _begin_casting_move(fight, seat, move)
    for slot in members(fight.armies[seat].ready):
        move.orders[slot] = _computer_order(fight, table, seat, slot)
