"""From a place to what an order needs there: an enemy, a patient, a mine, a tree or a site.

Everything is chosen from what the player knows. Each search returns NOBODY or NOWHERE if it fails.
"""

from rts_gym.compiled import kernel
from rts_gym.game.bitboards import has_bit
from rts_gym.game.grid import NOWHERE, centre_of, squared_gap, tile_at, x_of, y_of
from rts_gym.game.harvest import nearest_tree
from rts_gym.game.lookup import enemy_of
from rts_gym.game.production import site_suits
from rts_gym.game.skills.scouting import unswept_tile
from rts_gym.game.skills.sites import site_near, usual_place
from rts_gym.game.state import NOBODY, Game, Player, Unit
from rts_gym.game.terrain import MINE_SIDE, Terrain
from rts_gym.game.vision import is_current
from rts_gym.rules.tables import Kind, Role

FAR = 1 << 30


@kernel
def last_seen_at(player: Player, enemy: int) -> int:
    for sighting in player.sightings[: player.sighting_count]:
        if sighting.unit == enemy:
            return centre_of(sighting.tile, player.kinds[sighting.kind].side, player.facing)
    return NOWHERE


@kernel
def enemy_near(game: Game, player: Player, unit: Unit, tile: int, or_building: bool) -> int:
    """One in sight that the unit has a weapon for; or, if asked, any known building."""
    best, narrowest, targets = NOBODY, FAR, player.kinds[unit.kind].weapon.targets
    for sighting in player.sightings[: player.sighting_count]:
        kind = player.kinds[sighting.kind]
        is_prey = is_current(game, sighting) and kind.domain & targets != 0
        width = squared_gap(tile, 1, sighting.tile, kind.side)
        if width < narrowest and (is_prey or (or_building and kind.role == Role.BUILDING)):
            best, narrowest = sighting.unit, width
    return best


@kernel
def front(game: Game, player: Player, unit: Unit) -> int:
    """The nearest known enemy; else the enemy's start; else somewhere not seen lately."""
    tile = last_seen_at(player, enemy_near(game, player, unit, unit.tile, True))
    if tile != NOWHERE:
        return tile
    base = enemy_of(game, player).start
    return unswept_tile(game, player, unit) if has_bit(player.explored, base) else base


@kernel
def patient_near(player: Player, tile: int, is_building: bool) -> int:
    """A damaged building, or else a wounded unit that can be healed."""
    best, narrowest = NOBODY, FAR
    for unit in player.units[: player.slots]:
        kind = player.kinds[unit.kind]
        suits = unit.role == Role.BUILDING if is_building else kind.organic
        width = squared_gap(tile, 1, unit.tile, unit.side)
        if unit.id != NOBODY and suits and unit.hp < kind.hp and width < narrowest:
            best, narrowest = unit.id, width
    return best


@kernel
def mine_near(game: Game, player: Player, tile: int) -> int:
    best, narrowest = NOWHERE, FAR
    for index in range(game.mine_count):
        centre = centre_of(game.mines[index].tile, MINE_SIDE, 1)
        width = squared_gap(tile, 1, centre, 1)
        is_earlier = width == narrowest and (centre - best) * player.facing < 0
        if player.known_gold[index] > 0 and (width < narrowest or is_earlier):
            best, narrowest = centre, width
    return best


@kernel
def tree_near(game: Game, player: Player, worker: Unit, tile: int) -> int:
    if player.chart[tile] == Terrain.FOREST:
        return tile
    is_open = player.chart[tile] == Terrain.GRASS  # else no search can start there
    return nearest_tree(game, player, tile if is_open else worker.tile)


@kernel
def site_for(game: Game, player: Player, kind: Kind, place: int) -> int:
    """With `place` as the top left tile that the player sees, if it fits; else a good one near."""
    if place != NOWHERE:
        to_corner = 0 if player.facing > 0 else kind.side - 1
        x, y = x_of(place) - to_corner, y_of(place) - to_corner
        if min(x, y) >= 0 and site_suits(game, player, kind, tile_at(x, y)):
            return tile_at(x, y)
    centre = place or usual_place(game, player, kind)
    return NOWHERE if centre == NOWHERE else site_near(game, player, kind, centre)
