"""The one entrance for commands, from skills and deciders of both seats alike."""

from enum import IntEnum

from rts_gym.compiled import kernel
from rts_gym.game.bitboards import has_bit
from rts_gym.game.grid import TILES, centre_of, squared_gap
from rts_gym.game.lookup import in_reach, is_alive, kind_of, mana_of, owner_of, unit_of
from rts_gym.game.production import cancel, pay, site_suits
from rts_gym.game.roster import count_order, is_building_inside, stop
from rts_gym.game.state import MAX_UNITS, Game, Order, Player, Unit
from rts_gym.game.terrain import MINE_SIDE, Terrain
from rts_gym.game.vision import can_see
from rts_gym.rules.tables import Effect, Resource, Role, contains


class Refusal(IntEnum):
    """Why a command or a skill did nothing. NONE, the only false one, means that it was taken."""

    NONE = 0
    NO_SUCH_UNIT = 1
    UNABLE = 2  # not a thing that this unit does
    BUSY = 3
    BAD_TARGET = 4
    BAD_PLACE = 5
    NEEDS_PREREQUISITE = 6
    NEEDS_GOLD = 7
    NEEDS_WOOD = 8
    NEEDS_FOOD = 9
    NEEDS_MANA = 10
    NEEDS_MAKER = 11  # no idle building or free worker
    UNIT_LIMIT = 12
    NO_CHANGE = 13  # already researched, or already so


@kernel
def refusal_to_pay(player: Player, product: int, gold: int, wood: int) -> Refusal:
    """Why the player cannot order a product with this much to spend, whoever makes it."""
    kind = player.kinds[product]
    if kind.requires & ~player.tech:
        return Refusal.NEEDS_PREREQUISITE
    if kind.role == Role.UPGRADE:
        if player.owned[product] + player.coming[product] > 0:
            return Refusal.NO_CHANGE
    elif kind.role == Role.BUILDING:
        if kind.needs_site and player.buildings >= MAX_UNITS:
            return Refusal.UNIT_LIMIT
    elif player.mobiles >= MAX_UNITS:
        return Refusal.UNIT_LIMIT
    elif kind.eats > 0 and player.food_used + kind.eats > player.food_made:
        return Refusal.NEEDS_FOOD
    if gold < kind.gold:
        return Refusal.NEEDS_GOLD
    return Refusal.NEEDS_WOOD if wood < kind.wood else Refusal.NONE


@kernel
def _check_making(game: Game, unit: Unit, order: Order, tile: int, product: int) -> Refusal:
    player = owner_of(game, unit)
    if not 0 <= product < game.constants.kind_count:
        return Refusal.UNABLE
    kind = player.kinds[product]
    if not contains(kind.made_at, unit.kind) or kind.needs_site != (order == Order.BUILD):
        return Refusal.UNABLE
    if kind.needs_site and not site_suits(game, player, kind, tile):
        return Refusal.BAD_PLACE
    return refusal_to_pay(player, product, player.gold, player.wood)


@kernel
def _is_own(game: Game, unit: Unit, target: int) -> bool:
    return is_alive(game, target) and unit_of(game, target).seat == unit.seat


@kernel
def _check_attack(game: Game, unit: Unit, target: int) -> Refusal:
    enemy, targets = unit_of(game, target), kind_of(game, unit).weapon.targets
    if targets == 0:
        return Refusal.UNABLE
    if not is_alive(game, target) or enemy.seat == unit.seat or targets & enemy.domain == 0:
        return Refusal.BAD_TARGET
    return Refusal.NONE if can_see(game, owner_of(game, unit), enemy) else Refusal.BAD_TARGET


@kernel
def _check_cast(game: Game, unit: Unit, tile: int, target: int) -> Refusal:
    spell = kind_of(game, unit).spell
    if spell.effect == Effect.NONE:
        return Refusal.UNABLE
    if mana_of(game, unit) < spell.mana:
        return Refusal.NEEDS_MANA
    if spell.effect == Effect.HEAL:
        is_patient = _is_own(game, unit, target) and kind_of(game, unit_of(game, target)).organic
        return Refusal.NONE if is_patient else Refusal.BAD_TARGET
    can_reach = unit.role != Role.BUILDING or in_reach(unit, tile, 1, spell.range)
    is_explored = has_bit(owner_of(game, unit).explored, tile)
    return Refusal.NONE if can_reach and is_explored else Refusal.BAD_PLACE


@kernel
def _mine_at(game: Game, player: Player, tile: int) -> int:
    for index in range(game.mine_count):
        is_here = squared_gap(tile, 1, game.mines[index].tile, MINE_SIDE) == 0
        if is_here and player.known_gold[index] > 0:
            return index
    return -1


@kernel
def _check_work(game: Game, unit: Unit, order: Order, tile: int, target: int) -> Refusal:
    player = owner_of(game, unit)
    if unit.role != Role.WORKER:
        return Refusal.UNABLE
    if order == Order.REPAIR:
        is_building = _is_own(game, unit, target) and unit_of(game, target).role == Role.BUILDING
        return Refusal.NONE if is_building else Refusal.BAD_TARGET
    has_yield = player.chart[tile] == Terrain.FOREST or _mine_at(game, player, tile) >= 0
    return Refusal.NONE if has_yield else Refusal.BAD_PLACE


@kernel
def _check(game: Game, unit: Unit, order: Order, tile: int, subject: int) -> Refusal:
    is_making = unit.unfinished or unit.order == Order.PRODUCE
    if order == Order.CANCEL:
        return Refusal.NONE if is_making else Refusal.NO_CHANGE
    if is_making or is_building_inside(unit):
        return Refusal.BUSY
    if not 0 <= tile < TILES or game.terrain[tile] == Terrain.EDGE:
        return Refusal.BAD_PLACE
    if order == Order.BUILD or order == Order.PRODUCE:
        return _check_making(game, unit, order, tile, subject)
    if order == Order.HARVEST or order == Order.REPAIR:
        return _check_work(game, unit, order, tile, subject)
    if order == Order.ATTACK:
        return _check_attack(game, unit, subject)
    if order == Order.CAST:
        return _check_cast(game, unit, tile, subject)
    is_able = order == Order.STOP or (unit.role != Role.BUILDING and 0 < order < Order.CANCEL)
    return Refusal.NONE if is_able else Refusal.UNABLE


@kernel
def _begin(game: Game, unit: Unit, order: Order, tile: int, subject: int) -> None:
    player = owner_of(game, unit)
    stop(game, unit)
    unit.order, unit.goal, unit.origin = order, tile, unit.tile
    if order == Order.BUILD or order == Order.PRODUCE:
        unit.product = subject
        count_order(player, unit, 1)
    if order == Order.PRODUCE:
        pay(player, player.kinds[subject], 100)
        unit.ready_at = game.tick + player.kinds[subject].ticks
    elif order == Order.HARVEST:
        unit.mine = _mine_at(game, player, tile)
        unit.resource = Resource.GOLD if unit.mine >= 0 else Resource.WOOD
    elif order == Order.ATTACK or order == Order.REPAIR or order == Order.CAST:
        unit.target = subject
        if order != Order.CAST:
            target = unit_of(game, subject)
            unit.goal = centre_of(target.tile, target.side, player.facing)


@kernel
def command(game: Game, unit: Unit, order: Order, tile: int, subject: int) -> Refusal:
    """Give a living unit an order, or say why not.

    `tile` is the order's place, or any tile of the map if it has none. `subject` is the kind to
    make, or the id of the unit to attack, repair or heal, or else NOBODY.
    """
    refusal = _check(game, unit, order, tile, subject)
    if refusal != Refusal.NONE:
        return refusal
    tally = owner_of(game, unit).tally
    for word in (unit.id << 20 | tile << 4 | order, subject << 20 | game.tick):
        tally.commands = tally.commands * 1_000_003 + word
    if game.scratch.log_room > 0:
        game.scratch.log_room -= 1
        logged = game.scratch.log[game.scratch.log_room]
        logged.unit, logged.order, logged.tile, logged.subject = unit.id, order, tile, subject
    if order == Order.CANCEL:
        cancel(game, unit)
    else:
        _begin(game, unit, order, tile, subject)
    return Refusal.NONE
