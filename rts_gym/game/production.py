"""Making things: construction, repair, training, research, and upgrading a building."""

from rts_gym.compiled import kernel
from rts_gym.game.board import take_off_map
from rts_gym.game.grid import NOWHERE, STRIDE, gap, square_tile, x_of, y_of
from rts_gym.game.lookup import is_alive, kind_of, occupant, owner_of, unit_of
from rts_gym.game.movement import Progress, approach
from rts_gym.game.roster import add_unit, count_owned, exit_tile, release_builder, remove_unit, stop
from rts_gym.game.schedule import keep_busy, wake_in
from rts_gym.game.state import MAX_UNITS, NOBODY, Game, Order, Player, Unit
from rts_gym.game.terrain import MINE_SIDE, Terrain
from rts_gym.rules.tables import TICKS_PER_SECOND, Domain, Kind, Resource, Role, contains

DEPOT_MINE_GAP = 3  # a depot for gold must be further than this from every mine


@kernel
def can_pay(player: Player, kind: Kind) -> bool:
    return player.gold >= kind.gold and player.wood >= kind.wood


@kernel
def pay(player: Player, kind: Kind, percent: int) -> None:
    """A negative percentage is a refund."""
    sign = 1 if percent > 0 else -1
    player.gold -= sign * (kind.gold * abs(percent) // 100)
    player.wood -= sign * (kind.wood * abs(percent) // 100)


@kernel
def count_terrain(player: Player, square: int, side: int, terrain: int) -> int:
    count = 0
    for row in range(square, square + side * STRIDE, STRIDE):
        for tile in range(row, row + side):
            count += player.chart[tile] == terrain
    return count


@kernel
def gap_to_mines(game: Game, player: Player, square: int, side: int) -> int:
    narrowest = STRIDE
    for index in range(game.mine_count):
        if player.known_gold[index] > 0:
            narrowest = min(narrowest, gap(square, side, game.mines[index].tile, MINE_SIDE))
    return narrowest


@kernel
def site_suits(game: Game, player: Player, kind: Kind, site: int) -> bool:
    """Whether a building may stand there, as far as the player knows."""
    if x_of(site) + kind.side > game.width or y_of(site) + kind.side > game.height:
        return False
    if count_terrain(player, site, kind.side, Terrain.GRASS) < kind.side * kind.side:
        return False
    if kind.shore and count_terrain(player, site - STRIDE - 1, kind.side + 2, Terrain.WATER) == 0:
        return False
    is_gold_depot = kind.stores & Resource.GOLD != 0
    return not is_gold_depot or gap_to_mines(game, player, site, kind.side) > DEPOT_MINE_GAP


@kernel
def _survey_site(game: Game, player: Player, site: int, side: int) -> bool:
    """Look at the ground as it really is. Returns whether no enemy stands on it."""
    is_clear = True
    for number in range(side * side):
        tile = square_tile(site, side, number, 1)
        player.chart[tile] = game.terrain[tile]
        other = occupant(game, tile, Domain.LAND)
        is_clear &= other.id == NOBODY or other.seat == player.seat
    return is_clear


@kernel
def _clear_site(game: Game, player: Player, site: int, side: int) -> None:
    """Friends on the site leave the map, and come out beside it on their next turn."""
    for number in range(side * side):
        friend = occupant(game, square_tile(site, side, number, player.facing), Domain.LAND)
        if friend.id != NOBODY:
            take_off_map(game, friend)
            friend.steps_left = 0
            wake_in(game, friend, 1)


@kernel
def build(game: Game, worker: Unit) -> None:
    """The BUILD order. The price is due on arrival, and the worker stays inside to the end."""
    player = owner_of(game, worker)
    kind = player.kinds[worker.product]
    progress = approach(game, worker, worker.goal, kind.side, 1)
    if progress == Progress.UNDER_WAY:
        return
    stop(game, worker)
    if progress == Progress.NO_WAY or not _survey_site(game, player, worker.goal, kind.side):
        return
    has_room = player.buildings < MAX_UNITS and site_suits(game, player, kind, worker.goal)
    if has_room and can_pay(player, kind):
        pay(player, kind, 100)
        take_off_map(game, worker)
        _clear_site(game, player, worker.goal, kind.side)
        site = add_unit(game, player, worker.product, worker.goal, True)
        site.target, worker.target, site.swing_ends_at = worker.id, site.id, game.tick


@kernel
def _add_work(game: Game, site: Unit, ticks: int) -> None:
    """Hit points grow with the work, so damage taken meanwhile stays."""
    player, kind = owner_of(game, site), kind_of(game, site)
    work = min(site.work + ticks, kind.ticks)
    site.hp += (kind.hp - 1) * work // kind.ticks - (kind.hp - 1) * site.work // kind.ticks
    site.work = work
    if work == kind.ticks:
        site.unfinished = False
        site.mana_from = game.tick - game.constants.start_mana * TICKS_PER_SECOND
        player.coming[site.kind] -= 1
        count_owned(game, player, site.kind, 1)
        release_builder(game, site)


@kernel
def construct(game: Game, site: Unit) -> None:
    """A building site's turn."""
    _add_work(game, site, game.tick - site.swing_ends_at)
    site.swing_ends_at = game.tick
    wake_in(game, site, min(TICKS_PER_SECOND, kind_of(game, site).ticks - site.work))


@kernel
def _mend(game: Game, player: Player, building: Unit) -> bool:
    constants, full_hp = game.constants, kind_of(game, building).hp
    if building.unfinished:
        _add_work(game, building, constants.repair_ticks)
        return True
    if building.hp == full_hp or min(player.gold, player.wood) < constants.repair_cost:
        return False
    player.gold -= constants.repair_cost
    player.wood -= constants.repair_cost
    building.hp = min(building.hp + constants.repair_hp, full_hp)
    return True


@kernel
def repair(game: Game, worker: Unit) -> None:
    """The REPAIR order. On a site it adds a second builder's work, free."""
    if is_alive(game, worker.target):
        building = unit_of(game, worker.target)
        progress = approach(game, worker, building.tile, building.side, 1)
        if progress == Progress.UNDER_WAY:
            return
        if progress == Progress.ARRIVED and _mend(game, owner_of(game, worker), building):
            keep_busy(game, worker, game.constants.repair_ticks)
            return
    stop(game, worker)


@kernel
def apply_upgrade(game: Game, player: Player, upgrade: int) -> None:
    gains = player.kinds[upgrade]
    for kind in range(game.constants.kind_count):
        if contains(gains.affects, kind):
            player.kinds[kind].armour += gains.armour
            player.kinds[kind].weapon.piercing += gains.weapon.piercing
    count_owned(game, player, upgrade, 1)


@kernel
def _transform(game: Game, player: Player, building: Unit, kind: int) -> None:
    building.hp = max(building.hp + player.kinds[kind].hp - kind_of(game, building).hp, 1)
    count_owned(game, player, building.kind, -1)
    count_owned(game, player, kind, 1)
    building.kind = kind


@kernel
def finish_product(game: Game, building: Unit) -> None:
    """The end of the PRODUCE order. A unit waits while there is no room for it outside."""
    player, product = owner_of(game, building), building.product
    kind = player.kinds[product]
    if kind.role == Role.UPGRADE:
        apply_upgrade(game, player, product)
    elif kind.role == Role.BUILDING:
        _transform(game, player, building, product)
    else:
        tile = exit_tile(game, player, building.tile, building.side, kind.domain, player.rally)
        if tile == NOWHERE:
            wake_in(game, building, TICKS_PER_SECOND)
            return
        add_unit(game, player, product, tile, False)
    stop(game, building)


@kernel
def cancel(game: Game, building: Unit) -> None:
    player = owner_of(game, building)
    if building.order == Order.PRODUCE:
        pay(player, player.kinds[building.product], -100)
        stop(game, building)
    else:
        pay(player, kind_of(game, building), -game.constants.site_refund_percent)
        remove_unit(game, building)
