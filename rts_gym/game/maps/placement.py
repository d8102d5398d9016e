"""Put bases and mines on bare terrain, the same way each time."""

import numpy as np
import scipy

from rts_gym.compiled import Matrix
from rts_gym.errors import InputError
from rts_gym.game.maps.checks import check_size
from rts_gym.game.maps.grids import Mask, Square, gaps_to, places_for, regions_of, steps_from
from rts_gym.game.maps.planting import plant_wood
from rts_gym.game.maps.spec import EXPANSION_GOLD, HOME_GOLD, MINE_GAP
from rts_gym.game.terrain import MINE_SIDE, START_SIDE, GameMap, Terrain

_BASE_REACH = 10  # the margin round a hall that counts as its base
_BASE_ROOM = 400  # tiles of grass that a base should have
_BASE_TREES = 200  # that felling must leave near a base
_LONGEST_HAUL = 20  # steps from a hall to its mine
_EXPANSION_GAP = 12  # from an expansion to other halls and mines
_EXPANSIONS = 2  # for each player, at most
_SITE_TRIES = 30


def settle(bare_terrain: Matrix[np.uint8]) -> GameMap:
    """Two distant bases with a mine and wood each, and expansions in pairs where there is room."""
    check_size(bare_terrain)
    terrain = bare_terrain.copy()
    halls = _pick_halls(_mainland(terrain))
    for hall in halls:
        _fell_trees_if_cramped(terrain, hall)
    land = _Land(_mainland(terrain), halls)
    rows = [(mine.x, mine.y, HOME_GOLD) for mine in map(land.add_home_mine, halls)]
    for _ in range(_EXPANSIONS):
        first, second = land.add_expansion(*halls), land.add_expansion(*reversed(halls))
        if first and second:
            rows += [(mine.x, mine.y, EXPANSION_GOLD) for mine in (first, second)]
    plant_wood(terrain, halls[0], halls[1], land.taken)
    plant_wood(terrain, halls[1], halls[0], land.taken)
    return GameMap(terrain, np.array([(hall.x, hall.y) for hall in halls]), np.array(rows))


def _mainland(terrain: Matrix[np.uint8]) -> Mask:
    """The region of grass with the most places for a hall."""
    grass = terrain == Terrain.GRASS
    regions = regions_of(grass)
    region_of_each_place = regions[places_for(START_SIDE, grass)]
    if not region_of_each_place.size:
        raise InputError("no room for a hall, which needs 6x6 tiles of grass")
    return regions == np.bincount(region_of_each_place).argmax()


def _cheapest(places: Mask, costs: Matrix[np.float64], side: int) -> Square:
    y, x = np.unravel_index(np.where(places, costs, np.inf).argmin(), places.shape)
    return Square(int(x), int(y), side)


def _pick_halls(land: Mask) -> list[Square]:
    """Two of the roomier places, about as long a walk apart as any."""
    places = places_for(START_SIDE, land)
    span = START_SIDE + 2 * _BASE_REACH
    room = scipy.ndimage.uniform_filter(
        land * 1.0, span, mode="constant", origin=_BASE_REACH - span // 2
    )
    roomy = places & (room >= 0.6 * room[places].max())
    # The farthest place from anywhere is one end of the land, and the farthest from it the other.
    anywhere = _cheapest(roomy, -room, START_SIDE)
    first = _cheapest(roomy, -steps_from(anywhere, land), START_SIDE)
    apart = places & (gaps_to(first, START_SIDE, land.shape) >= _BASE_REACH)
    if not apart.any():
        raise InputError(f"no room for two halls {_BASE_REACH} tiles apart with a route between")
    best = roomy & apart if (roomy & apart).any() else apart
    return [first, _cheapest(best, -steps_from(first, land), START_SIDE)]


def _fell_trees_if_cramped(terrain: Matrix[np.uint8], hall: Square) -> None:
    """Widen a clearing round the hall until the base has room to build, or wood runs short."""
    base, outskirts = terrain[hall.tiles(_BASE_REACH)], terrain[hall.tiles(2 * _BASE_REACH)]
    for margin in range(2, _BASE_REACH):
        clearing = terrain[hall.tiles(margin)]
        trees_left = (outskirts == Terrain.FOREST).sum() - (clearing == Terrain.FOREST).sum()
        if (base == Terrain.GRASS).sum() >= _BASE_ROOM or trees_left < _BASE_TREES:
            return
        clearing[clearing == Terrain.FOREST] = Terrain.GRASS


class _Land:
    """The mainland, and the places on it that are taken by mines or kept for halls."""

    def __init__(self, grass: Mask, halls: list[Square]) -> None:
        self._grass = grass
        self.taken = list(halls)

    def add_home_mine(self, hall: Square) -> Square:
        if mine := self._add_mine(hall, MINE_GAP):
            return mine
        raise InputError(f"no room for a mine near the hall at x {hall.x}, y {hall.y}")

    def add_expansion(self, home: Square, enemy: Square) -> Square | None:
        """A mine by the nearest free place for a hall on this player's half."""
        steps = steps_from(home, self._grass)
        places = self._places(START_SIDE, _EXPANSION_GAP) & (steps < steps_from(enemy, self._grass))
        for _ in range(min(_SITE_TRIES, int(places.sum()))):
            hall = _cheapest(places, steps, START_SIDE)
            places[hall.y, hall.x] = False
            if mine := self._add_mine(hall, _EXPANSION_GAP):
                self.taken.append(hall)
                return mine
        return None

    def _add_mine(self, hall: Square, least_gap: int) -> Square | None:
        """The nearest place with a free ring, in which a mine can block no route."""
        steps = steps_from(hall, self._grass)
        gaps = gaps_to(hall, MINE_SIDE, self._grass.shape)
        places = self._places(MINE_SIDE, least_gap) & (gaps >= MINE_GAP) & (steps <= _LONGEST_HAUL)
        if not places.any():
            return None
        self.taken.append(_cheapest(places, gaps + steps / 2, MINE_SIDE))
        return self.taken[-1]

    def _places(self, side: int, least_gap: int) -> Mask:
        places = places_for(side, self._grass)
        for square in self.taken:
            places &= gaps_to(square, side, places.shape) >= least_gap
        return places
