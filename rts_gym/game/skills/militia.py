"""Workers under attack: they mob a raider if there are enough of them to win, and else run."""

from rts_gym.compiled import kernel
from rts_gym.game.commands import Refusal, command
from rts_gym.game.danger import is_shunned
from rts_gym.game.grid import gap, near, x_of, y_of
from rts_gym.game.harvest import nearest_depot
from rts_gym.game.lookup import clamped_tile, each, is_alive, unit_of
from rts_gym.game.skills.making import is_available, nearest_worker, tiles_away
from rts_gym.game.state import NO_SQUAD, NOBODY, Game, Order, Player, Sighting, Unit
from rts_gym.game.vision import is_current
from rts_gym.rules.damage import full_damage
from rts_gym.rules.tables import TICKS_PER_SECOND, Domain, Resource, Role

ALARM_TICKS = 2 * TICKS_PER_SECOND
RAID_TILES = 10  # enemies this near the last blow are one raid
HOME_TILES = 14  # workers fight no further from a depot
LARGEST_MOB = 10
MOB_DEPTH_TILES = 3
FLIGHT_TILES = 7


@kernel
def is_at_home(player: Player, tile: int) -> bool:
    depot = nearest_depot(player, tile, 1, Resource.GOLD)
    return depot.id != NOBODY and gap(tile, 1, depot.tile, depot.side) <= HOME_TILES


@kernel
def can_workers_fight(game: Game, player: Player) -> bool:
    return player.kinds[game.constants.peasant].weapon.targets & Domain.LAND != 0


@kernel
def is_raider(game: Game, player: Player, sighting: Sighting) -> bool:
    kind = player.kinds[sighting.kind]
    if kind.role == Role.BUILDING or kind.weapon.targets & Domain.LAND == 0:
        return False
    alarm = player.squads[NO_SQUAD].hit_from
    return is_current(game, sighting) and near(sighting.tile, alarm, RAID_TILES)


@kernel
def _mob_size(game: Game, player: Player, raider: Sighting) -> int:
    """How many workers it takes: five for a footman, and too many for what they cannot reach."""
    worker, kind = player.kinds[game.constants.peasant], player.kinds[raider.kind]
    is_out_of_reach = kind.domain != Domain.LAND or is_shunned(player, raider.tile, 0)
    if is_out_of_reach or not is_at_home(player, raider.tile):
        return LARGEST_MOB + 1
    # As they fall one by one, n workers deal 1 + 2 + ... + n lifetimes of blows. They want 2.5
    # times what they need, since they cannot all get at the raider at once.
    needed = 5 * raider.hp * full_damage(kind.weapon, worker.armour)
    size = 1
    while size * (size + 1) * worker.hp * full_damage(worker.weapon, kind.armour) < needed:
        size += 1
    return size


@kernel
def count_hands(player: Player) -> int:
    hands = 0
    for unit in each(player, Role.WORKER):
        hands += is_available(player, unit)
    return hands


@kernel
def is_razing(game: Game, worker: Unit) -> bool:
    is_attacking = worker.order == Order.ATTACK and is_alive(game, worker.target)
    return is_attacking and unit_of(game, worker.target).role == Role.BUILDING


@kernel
def dismiss(game: Game, player: Player, everyone: bool) -> int:
    """Send back to work everyone, or those who have been lured away. Returns how many fight on."""
    fighters = 0
    for unit in each(player, Role.WORKER):
        if not unit.drafted:
            continue
        if everyone or not (is_razing(game, unit) or is_at_home(player, unit.tile)):
            command(game, unit, Order.STOP, unit.tile, NOBODY)
        fighters += unit.drafted
    return fighters


@kernel
def draft(game: Game, worker: Unit, order: Order, tile: int, target: int) -> None:
    if command(game, worker, order, tile, target) == Refusal.NONE:
        worker.drafted = True


@kernel
def _call_up(game: Game, player: Player, raider: Sighting, count: int) -> None:
    for _ in range(count):
        worker = nearest_worker(game, player, raider.tile, 1)
        if worker.id == NOBODY or not near(worker.tile, raider.tile, 2 * HOME_TILES):
            return
        draft(game, worker, Order.ATTACK, worker.tile, raider.unit)


@kernel
def _close_ranks(game: Game, player: Player, raider: Sighting) -> None:
    """One by one they would all be killed, so those in front fall back on the hindmost."""
    hindmost, furthest = player.units[0], 0
    for unit in each(player, Role.WORKER):
        if unit.drafted and tiles_away(game, player, unit, raider.tile, 1) > furthest:
            hindmost, furthest = unit, tiles_away(game, player, unit, raider.tile, 1)
    for unit in each(player, Role.WORKER):
        if not unit.drafted:
            continue
        if tiles_away(game, player, unit, raider.tile, 1) < furthest - MOB_DEPTH_TILES:
            draft(game, unit, Order.MOVE, hindmost.tile, NOBODY)
        elif unit.order != Order.ATTACK or is_razing(game, unit):
            draft(game, unit, Order.ATTACK, unit.tile, raider.unit)


@kernel
def flee(game: Game, worker: Unit, danger: int) -> None:
    x, y = x_of(worker.tile), y_of(worker.tile)
    across, down = x - x_of(danger), y - y_of(danger)
    stretch = max(FLIGHT_TILES // max(abs(across), abs(down), 1), 1)
    tile = clamped_tile(game, x + stretch * across, y + stretch * down)
    command(game, worker, Order.MOVE, tile, NOBODY)


@kernel
def guard_workers(game: Game, player: Player) -> None:
    fighters, alarm = dismiss(game, player, False), player.squads[NO_SQUAD]
    if fighters == 0 and alarm.hit_at <= max(game.tick - ALARM_TICKS, 0):
        return
    wanted, raider = 0, player.sightings[0]
    for sighting in player.sightings[: player.sighting_count]:
        if wanted <= LARGEST_MOB and is_raider(game, player, sighting):
            wanted, raider = wanted + _mob_size(game, player, sighting), sighting
    # A mob that has begun fights on one short.
    if 0 < wanted <= min(fighters + count_hands(player) + min(fighters, 1), LARGEST_MOB):
        alarm.hit_from = raider.tile  # the raid goes where the raider does
        _call_up(game, player, raider, wanted - fighters)
        _close_ranks(game, player, raider)
        return
    if wanted > 0:
        dismiss(game, player, True)
    for unit in each(player, Role.WORKER):
        was_hit = unit.hit_at > max(game.tick - TICKS_PER_SECOND, 0)
        if was_hit and is_available(player, unit):
            flee(game, unit, alarm.hit_from)
