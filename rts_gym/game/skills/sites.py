"""Where to put a building."""

import numpy as np

from rts_gym.compiled import kernel
from rts_gym.game.bitboards import has_bit
from rts_gym.game.danger import shoots_at
from rts_gym.game.fields import UNREACHED
from rts_gym.game.grid import NOWHERE, STRIDE, centre_of, gap, square_tile, tile_at, x_of, y_of
from rts_gym.game.harvest import nearest_depot, nearest_tree
from rts_gym.game.lookup import each, enemy_of
from rts_gym.game.production import count_terrain, gap_to_mines, site_suits
from rts_gym.game.state import NOBODY, Game, Order, Player
from rts_gym.game.terrain import MINE_SIDE, Terrain
from rts_gym.game.vision import is_current
from rts_gym.rules.tables import TICKS_PER_SECOND, Domain, Kind, Resource, Role

SEARCH_TILES = 40
MINE_CLEARANCE = 5  # keeps the way between a mine and its hall open
SERVED_TILES = 10  # a mine with a depot this near needs no other
THREAT_TILES = 5
LOST_SITE_TICKS = 120 * TICKS_PER_SECOND

_OFFSETS = np.indices((2 * SEARCH_TILES + 1,) * 2).reshape(2, -1) - SEARCH_TILES
NEAREST_FIRST = np.ascontiguousarray(
    _OFFSETS.T[np.argsort((_OFFSETS**2).sum(axis=0), kind="stable")], np.int8
)


@kernel
def _has_free_ring(player: Player, kind: Kind, site: int) -> bool:
    """With open ground all round each building, none can close a way."""
    ring, side = site - STRIDE - 1, kind.side + 2
    water = count_terrain(player, ring, side, Terrain.WATER) if kind.shore else 0
    return count_terrain(player, ring, side, Terrain.GRASS) + water == side * side


@kernel
def _is_spoken_for(player: Player, kind: Kind, site: int) -> bool:
    for unit in each(player, Role.WORKER):
        side = player.kinds[unit.product].side
        if unit.order == Order.BUILD and gap(site, kind.side, unit.goal, side) <= 1:
            return True
    return False


@kernel
def _is_under_fire(game: Game, player: Player, square: int, side: int) -> bool:
    """In reach of an enemy's building, beside its soldiers, or where a site has just been lost."""
    for lost in player.lost_sites:
        is_recent = lost.tile != NOWHERE and game.tick < lost.tick + LOST_SITE_TICKS
        if is_recent and gap(lost.tile, 1, square, side) <= THREAT_TILES:
            return True
    for sighting in player.sightings[: player.sighting_count]:
        kind = player.kinds[sighting.kind]
        is_soldier = kind.role == Role.SOLDIER and kind.weapon.targets & Domain.LAND != 0
        if is_soldier and is_current(game, sighting):
            if gap(sighting.tile, 1, square, side) <= max(THREAT_TILES, kind.weapon.range):
                return True
        elif shoots_at(player, sighting, square, side, 0):
            return True
    return False


@kernel
def _is_by_unseen_hall(game: Game, player: Player, site: int, side: int) -> bool:
    """Everyone knows where the enemy's first hall was built."""
    hall, start = player.kinds[game.constants.hall], enemy_of(game, player).start
    is_near = gap(start, 1, site, side) <= hall.weapon.range + hall.side // 2
    return is_near and not has_bit(player.explored, start)


@kernel
def _is_safe_site(game: Game, player: Player, site: int, side: int) -> bool:
    if player.units_made == 1:
        return True  # the first farm stands where the map has room for it
    return not (
        _is_under_fire(game, player, site, side) or _is_by_unseen_hall(game, player, site, side)
    )


@kernel
def _is_good_site(game: Game, player: Player, kind: Kind, site: int) -> bool:
    far_corner = square_tile(site, kind.side, 0, -1)
    if player.chart[site] != Terrain.GRASS or player.chart[far_corner] != Terrain.GRASS:
        return False
    if not (_has_free_ring(player, kind, site) and site_suits(game, player, kind, site)):
        return False
    if min(player.from_home[site], player.from_home[far_corner]) == UNREACHED:
        return False
    is_in_the_way = gap_to_mines(game, player, site, kind.side) <= MINE_CLEARANCE
    if is_in_the_way and kind.stores & Resource.GOLD == 0:
        return False
    return not _is_spoken_for(player, kind, site) and _is_safe_site(game, player, site, kind.side)


@kernel
def site_near(game: Game, player: Player, kind: Kind, centre: int) -> int:
    """The top left tile of the good site nearest to `centre`, or NOWHERE."""
    to_corner = x_of(centre_of(tile_at(0, 0), kind.side, player.facing))
    left, top = x_of(centre) - to_corner, y_of(centre) - to_corner
    for place in range(len(NEAREST_FIRST)):
        x = left + NEAREST_FIRST[place, 0] * player.facing
        y = top + NEAREST_FIRST[place, 1] * player.facing
        is_on_map = 0 <= x <= game.width - kind.side and 0 <= y <= game.height - kind.side
        if is_on_map and _is_good_site(game, player, kind, tile_at(x, y)):
            return tile_at(x, y)
    return NOWHERE


@kernel
def _is_served(player: Player, mine: int) -> bool:
    """Whether either side, as far as the player knows, has or is making a depot by a mine."""
    for unit in player.units[: player.slots]:
        is_planned = unit.order == Order.BUILD
        kind = player.kinds[unit.product if is_planned else unit.kind]
        if unit.id != NOBODY and kind.stores & Resource.GOLD:
            tile = unit.goal if is_planned else unit.tile
            if gap(tile, kind.side, mine, MINE_SIDE) <= SERVED_TILES:
                return True
    for sighting in player.sightings[: player.sighting_count]:
        kind = player.kinds[sighting.kind]
        is_depot = kind.stores & Resource.GOLD != 0
        if is_depot and gap(sighting.tile, kind.side, mine, MINE_SIDE) <= SERVED_TILES:
            return True
    return False


@kernel
def cost_from_home(player: Player, mine: int) -> int:
    ring, side = mine - STRIDE - 1, MINE_SIDE + 2
    lowest = UNREACHED
    for row in range(side):
        for column in range(side):
            lowest = min(lowest, player.from_home[ring + row * STRIDE + column])
    return lowest


@kernel
def next_mine(game: Game, player: Player) -> int:
    """The centre of the nearest mine that wants a depot, or NOWHERE."""
    best, lowest = NOWHERE, UNREACHED
    for index in range(game.mine_count):
        mine = game.mines[index].tile
        if player.known_gold[index] > 0:
            centre, cost = centre_of(mine, MINE_SIDE, 1), cost_from_home(player, mine)
            is_earlier = cost == lowest and best != NOWHERE and (centre - best) * player.facing < 0
            is_free = (cost < lowest or is_earlier) and not _is_served(player, mine)
            if is_free and not _is_under_fire(game, player, mine, MINE_SIDE):
                best, lowest = centre, cost
    return best


@kernel
def usual_place(game: Game, player: Player, kind: Kind) -> int:
    """A hall by the next mine, a mill by the trees, a tower at the front, the rest at home."""
    if kind.stores & Resource.GOLD:
        return next_mine(game, player)
    if kind.weapon.targets != 0:
        return player.rally
    hall = nearest_depot(player, player.start, 1, Resource.GOLD)
    home = centre_of(hall.tile, hall.side, player.facing) if hall.id != NOBODY else player.start
    tree = nearest_tree(game, player, player.rally) if kind.stores & Resource.WOOD else NOWHERE
    return home if tree == NOWHERE else tree
