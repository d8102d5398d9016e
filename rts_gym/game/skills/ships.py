"""What ships need that soldiers on land do not: a target that can be reached from the water."""

from rts_gym.compiled import kernel
from rts_gym.game.grid import NOWHERE, centre_of, squared_gap, x_of, y_of
from rts_gym.game.lookup import clamped_tile
from rts_gym.game.skills.sites import NEAREST_FIRST
from rts_gym.game.state import Game, Player, Unit
from rts_gym.game.terrain import Terrain
from rts_gym.game.vision import is_current
from rts_gym.rules.tables import Role


@kernel
def _mooring(game: Game, player: Player, square: int, side: int, reach: int) -> int:
    """The water nearest to a square's centre from which it is within reach, or NOWHERE."""
    centre = centre_of(square, side, player.facing)
    for place in range(min((2 * reach + side + 1) ** 2, len(NEAREST_FIRST))):
        x = x_of(centre) + NEAREST_FIRST[place, 0] * player.facing
        tile = clamped_tile(game, x, y_of(centre) + NEAREST_FIRST[place, 1] * player.facing)
        is_water = player.chart[tile] == Terrain.WATER
        if is_water and squared_gap(tile, 1, square, side) < (reach + 1) ** 2:
            return tile
    return NOWHERE


@kernel
def nearest_mooring(game: Game, player: Player, ship: Unit) -> int:
    """Whence a ship can shell the nearest known building or unit in sight; else NOWHERE."""
    weapon = player.kinds[ship.kind].weapon
    best, narrowest = NOWHERE, 1 << 30
    for sighting in player.sightings[: player.sighting_count]:
        kind = player.kinds[sighting.kind]
        is_there = kind.role == Role.BUILDING or is_current(game, sighting)
        width = squared_gap(ship.tile, 1, sighting.tile, kind.side)
        if is_there and kind.domain & weapon.targets and width < narrowest:
            tile = _mooring(game, player, sighting.tile, kind.side, weapon.range)
            if tile != NOWHERE:
                best, narrowest = tile, width
    return best
