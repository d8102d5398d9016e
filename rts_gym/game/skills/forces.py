"""Judge a fight before it is fought."""

import numpy as np

from rts_gym.compiled import kernel
from rts_gym.game.grid import NOWHERE, near
from rts_gym.game.state import NOBODY, Game, Player
from rts_gym.rules.tables import TICKS_PER_SECOND, Domain, Kind, Role

LATELY_TICKS = 10 * TICKS_PER_SECOND


@kernel
def _strength(kind: Kind, hp: int) -> float:
    """A wounded unit hits as hard as ever, hence the root. A hall's price is not for its arrows."""
    is_fighter = kind.weapon.targets != 0 and kind.role != Role.WORKER and kind.stores == 0
    return kind.worth * np.sqrt(hp / kind.hp) if is_fighter else 0.0


@kernel
def forces_near(game: Game, player: Player, tile: int, distance: int) -> tuple[float, float]:
    own, enemy = 0.0, 0.0
    for unit in player.units[: player.slots]:
        if unit.id != NOBODY and not unit.unfinished and near(unit.tile, tile, distance):
            own += _strength(player.kinds[unit.kind], unit.hp)
    for sighting in player.sightings[: player.sighting_count]:
        kind = player.kinds[sighting.kind]
        is_there = kind.role == Role.BUILDING or game.tick <= sighting.tick + LATELY_TICKS
        if is_there and near(sighting.tile, tile, distance):
            enemy += _strength(kind, sighting.hp)
    return own, enemy


@kernel
def nearest_threat(game: Game, player: Player) -> tuple[float, int]:
    """The strength of the soldiers lately seen on land or in the air, and where the nearest is."""
    strength, place, lowest = 0.0, NOWHERE, 1 << 30
    for sighting in player.sightings[: player.sighting_count]:
        kind = player.kinds[sighting.kind]
        is_fighter = kind.role == Role.SOLDIER and kind.weapon.targets != 0
        if is_fighter and kind.domain != Domain.SEA and game.tick <= sighting.tick + LATELY_TICKS:
            strength += _strength(kind, sighting.hp)
            if player.from_home[sighting.tile] < lowest:
                place, lowest = sighting.tile, player.from_home[sighting.tile]
    return strength, place
