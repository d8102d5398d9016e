"""Where the enemy's buildings can shoot, as far as a player knows."""

from rts_gym.compiled import kernel
from rts_gym.game.grid import gap
from rts_gym.game.state import Player, Sighting
from rts_gym.rules.tables import Domain, Role


@kernel
def shoots_at(player: Player, sighting: Sighting, square: int, side: int, margin: int) -> bool:
    """Whether this is a finished building that reaches to within `margin` of a square."""
    kind = player.kinds[sighting.kind]
    if kind.role != Role.BUILDING or kind.weapon.targets & Domain.LAND == 0 or sighting.unfinished:
        return False
    return gap(sighting.tile, kind.side, square, side) <= kind.weapon.range + margin


@kernel
def is_shunned(player: Player, tile: int, margin: int) -> bool:
    """Whether workers keep away from a tile, because a tower reaches it. Halls spare them."""
    if player.habits.revision == 1 or not player.habits.guards_workers:
        return False
    for sighting in player.sightings[: player.sighting_count]:
        is_tower = not player.kinds[sighting.kind].weapon.spares_workers
        if shoots_at(player, sighting, tile, 1, margin) and is_tower:
            return True
    return False
