"""Workers under attack: they mob a lone raider, and run from an army."""

from rts_gym.compiled import kernel
from rts_gym.game.commands import Refusal, command
from rts_gym.game.grid import gap, near, x_of, y_of
from rts_gym.game.harvest import nearest_depot
from rts_gym.game.lookup import clamped_tile
from rts_gym.game.skills.making import is_available, nearest_worker
from rts_gym.game.state import NO_SQUAD, NOBODY, Game, Order, Player, Sighting, Unit
from rts_gym.game.vision import is_current
from rts_gym.rules.tables import TICKS_PER_SECOND, Domain, Resource, Role

ALARM_TICKS = 2 * TICKS_PER_SECOND
RAID_TILES = 10  # enemies this near the last blow are one raid
HOME_TILES = 14  # workers fight no further from a depot
MOB_PER_RAIDER = 4
MOST_RAIDERS_FOUGHT = 2
FLIGHT_TILES = 7


@kernel
def _is_at_home(player: Player, tile: int) -> bool:
    depot = nearest_depot(player, tile, 1, Resource.GOLD)
    return depot.id != NOBODY and gap(tile, 1, depot.tile, depot.side) <= HOME_TILES


@kernel
def _is_raider(game: Game, player: Player, sighting: Sighting) -> bool:
    kind = player.kinds[sighting.kind]
    if kind.role == Role.BUILDING or kind.weapon.targets & Domain.LAND == 0:
        return False
    alarm = player.squads[NO_SQUAD].hit_from
    return is_current(game, sighting) and near(sighting.tile, alarm, RAID_TILES)


@kernel
def _dismiss_strays(game: Game, player: Player) -> int:
    """Send back the workers that a raider has lured away. Returns how many fight on."""
    fighters = 0
    for unit in player.units[: player.slots]:
        if unit.drafted:
            if _is_at_home(player, unit.tile):
                fighters += 1
            else:
                command(game, unit, Order.STOP, unit.tile, NOBODY)
    return fighters


@kernel
def _mob(game: Game, player: Player, raider: Sighting, count: int) -> None:
    for _ in range(count):
        worker = nearest_worker(game, player, raider.tile, 1)
        if worker.id == NOBODY or not near(worker.tile, raider.tile, HOME_TILES):
            return
        worker.drafted = (
            command(game, worker, Order.ATTACK, worker.tile, raider.unit) == Refusal.NONE
        )


@kernel
def _flee(game: Game, worker: Unit, danger: int) -> None:
    across, down = x_of(worker.tile) - x_of(danger), y_of(worker.tile) - y_of(danger)
    stretch = FLIGHT_TILES // max(abs(across), abs(down), 1)
    tile = clamped_tile(
        game, x_of(worker.tile) + stretch * across, y_of(worker.tile) + stretch * down
    )
    command(game, worker, Order.MOVE, tile, NOBODY)


@kernel
def guard_workers(game: Game, player: Player) -> None:
    fighters, alarm = _dismiss_strays(game, player), player.squads[NO_SQUAD]
    if alarm.hit_at == 0 or game.tick > alarm.hit_at + ALARM_TICKS:
        return
    raiders, raider = 0, player.sightings[0]
    for sighting in player.sightings[: player.sighting_count]:
        if _is_raider(game, player, sighting):
            raiders, raider = raiders + 1, sighting
    can_be_mobbed = player.kinds[raider.kind].domain == Domain.LAND
    if 0 < raiders <= MOST_RAIDERS_FOUGHT and can_be_mobbed and _is_at_home(player, raider.tile):
        _mob(game, player, raider, MOB_PER_RAIDER * raiders - fighters)
        return
    for unit in player.units[: player.slots]:
        was_hit = unit.role == Role.WORKER and game.tick <= unit.hit_at + TICKS_PER_SECOND
        if was_hit and (unit.drafted or is_available(player, unit)):
            _flee(game, unit, alarm.hit_from)
