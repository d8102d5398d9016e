"""Units enter and leave the game, change orders, and are counted."""

from rts_gym.compiled import kernel
from rts_gym.game.board import put_on_map, set_terrain, take_off_map
from rts_gym.game.grid import NOWHERE, STRIDE, square_tile, squared_gap
from rts_gym.game.lookup import SLOT_MASK, enemy_of, is_alive, is_free, owner_of, roll_of, unit_of
from rts_gym.game.nearest import Wanted, nearest
from rts_gym.game.schedule import unschedule, wake_in
from rts_gym.game.state import (
    ARMY,
    NO_SQUAD,
    NOBODY,
    SERIALS,
    SLOT_BITS,
    Game,
    Order,
    Player,
    Roll,
    Unit,
)
from rts_gym.game.terrain import Terrain
from rts_gym.game.vision import can_see, forget
from rts_gym.rules.tables import TICKS_PER_SECOND, Role, contains


@kernel
def count_owned(game: Game, player: Player, kind: int, change: int) -> None:
    """Add or take away a finished thing, with all that follows from owning it."""
    player.food_made += change * player.kinds[kind].feeds
    player.buildings_changed |= player.kinds[kind].role == Role.BUILDING
    player.tech = player.gold_bonus_percent = player.wood_bonus_percent = 0
    for other in range(game.constants.kind_count):
        if contains(player.kinds[kind].counts_as, other):
            player.owned[other] += change
        if player.owned[other] > 0:
            stats = player.kinds[other]
            player.tech |= 1 << other
            player.gold_bonus_percent = max(player.gold_bonus_percent, stats.gold_bonus_percent)
            player.wood_bonus_percent = max(player.wood_bonus_percent, stats.wood_bonus_percent)


@kernel
def count_mouth(player: Player, kind: int, change: int) -> None:
    """A unit takes its food and its place in the roster from the start of its training."""
    stats = player.kinds[kind]
    if stats.role == Role.WORKER or stats.role == Role.SOLDIER:
        player.food_used += change * stats.eats
        player.mobiles += change


@kernel
def count_order(player: Player, unit: Unit, change: int) -> None:
    """Add or take away what the unit's order is going to make."""
    if unit.order == Order.BUILD or unit.order == Order.PRODUCE:
        player.coming[unit.product] += change
        count_mouth(player, unit.product, change)
    if unit.order == Order.BUILD:
        player.promised_gold += change * player.kinds[unit.product].gold
        player.promised_wood += change * player.kinds[unit.product].wood


@kernel
def stop(game: Game, unit: Unit) -> None:
    """End the unit's order. Its goal stays, to tell where it was last sent."""
    count_order(owner_of(game, unit), unit, -1)
    unit.order, unit.foe = Order.STOP, NOBODY
    unit.drafted = unit.needs_field = False
    unit.steps_left = unit.stuck = 0
    if unit.role != Role.BUILDING:
        unit.target = NOBODY
    wake_in(game, unit, 1)


@kernel
def _enrol(roll: Roll, slot: int) -> None:
    place = int(roll.count)
    while place > 0 and roll.slots[place - 1] > slot:
        roll.slots[place] = roll.slots[place - 1]
        place -= 1
    roll.slots[place] = slot
    roll.count += 1


@kernel
def _strike_off(roll: Roll, slot: int) -> None:
    roll.count -= 1
    for place in range(roll.count):
        if roll.slots[place] >= slot:
            roll.slots[place] = roll.slots[place + 1]


@kernel
def add_unit(game: Game, player: Player, kind: int, tile: int, unfinished: bool) -> Unit:
    """The caller has checked that there is room, on the map and in the roster."""
    slot = 1
    while player.units[slot].id != NOBODY:
        slot += 1
    unit, stats = player.units[slot], player.kinds[kind]
    player.slots = max(player.slots, slot + 1)
    player.units_made += 1
    unit.id = (2 * (player.units_made % SERIALS) + player.seat) << SLOT_BITS | slot
    unit.kind, unit.seat, unit.role = kind, player.seat, stats.role
    unit.side, unit.domain, unit.unfinished = stats.side, stats.domain, unfinished
    unit.hp = 1 if unfinished else stats.hp
    unit.squad = ARMY if stats.role == Role.SOLDIER else NO_SQUAD
    unit.goal = unit.target = unit.work = unit.load = unit.resource = 0
    unit.busy_until = unit.loaded_at = unit.calm_until = unit.hit_at = 0
    unit.swing_ends_at = unit.exposed_until = unit.shot_at_until = 0
    unit.mana_from = game.tick - game.constants.start_mana * TICKS_PER_SECOND
    _enrol(roll_of(player, stats.role), slot)
    put_on_map(game, unit, tile)
    wake_in(game, unit, 1)
    count_mouth(player, kind, 1)
    if stats.role == Role.BUILDING:
        player.buildings, player.buildings_changed = player.buildings + 1, True
        set_terrain(game, player, tile, stats.side, Terrain.BUILDING)
    if unfinished:
        player.coming[kind] += 1
    else:
        count_owned(game, player, kind, 1)
    return unit


@kernel
def release_builder(game: Game, site: Unit) -> None:
    if is_alive(game, site.target):
        builder = unit_of(game, site.target)
        builder.target = NOBODY
        wake_in(game, builder, 1)
    site.target = NOBODY


@kernel
def remove_unit(game: Game, unit: Unit) -> None:
    player = owner_of(game, unit)
    enemy = enemy_of(game, player)
    if can_see(game, enemy, unit):
        forget(enemy, unit)
    stop(game, unit)
    unschedule(player, unit)
    take_off_map(game, unit)
    count_mouth(player, unit.kind, -1)
    if unit.role == Role.BUILDING:
        player.buildings, player.buildings_changed = player.buildings - 1, True
        set_terrain(game, player, unit.tile, unit.side, Terrain.GRASS)
        enemy.recalls_ruins = True
    if unit.unfinished:
        player.coming[unit.kind] -= 1
        release_builder(game, unit)
    else:
        count_owned(game, player, unit.kind, -1)
    _strike_off(roll_of(player, unit.role), unit.id & SLOT_MASK)
    unit.id, unit.role = NOBODY, Role.NONE


@kernel
def exit_tile(game: Game, player: Player, square: int, side: int, domain: int, towards: int) -> int:
    """A free tile by a building, on the side that faces `towards`; NOWHERE if it is walled in."""
    door, narrowest = NOWHERE, 1 << 30
    for number in range((side + 2) ** 2):
        tile = square_tile(square - STRIDE - 1, side + 2, number, player.facing)
        # A taken tile is the last resort, as it may be a nook from which no other can be reached.
        width = squared_gap(tile, 1, towards, 1) + (0 if is_free(game, tile, domain) else 1 << 20)
        if game.terrain[tile] & domain and width < narrowest:
            door, narrowest = tile, width
    return NOWHERE if door == NOWHERE else nearest(game, player, door, domain, Wanted.FREE_TILE)


@kernel
def is_building_inside(unit: Unit) -> bool:
    return unit.inside and unit.order == Order.STOP and unit.target != NOBODY


@kernel
def come_out(game: Game, unit: Unit) -> bool:
    """Put a worker back on the map where it went in, or as near as there is room."""
    player = owner_of(game, unit)
    tile = nearest(game, player, unit.tile, unit.domain, Wanted.FREE_TILE)
    if tile == NOWHERE and game.terrain[unit.tile] == Terrain.BUILDING:
        building = unit_of(game, game.occupants[0, unit.tile])
        tile = exit_tile(game, player, building.tile, building.side, unit.domain, unit.tile)
    if tile != NOWHERE:
        put_on_map(game, unit, tile)
    return tile != NOWHERE
