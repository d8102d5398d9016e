"""Workers against a raid that is too large for a mob: the enemy's workers, or an early rush."""

import numpy as np

from rts_gym.compiled import kernel
from rts_gym.game.danger import is_shunned
from rts_gym.game.grid import NOWHERE, centre_of, gap, near, squared_gap
from rts_gym.game.harvest import nearest_depot
from rts_gym.game.lookup import each, in_reach, is_alive, kind_of, owner_of, unit_of
from rts_gym.game.movement import step_away
from rts_gym.game.skills.making import is_available, tiles_away
from rts_gym.game.skills.militia import (
    HOME_TILES,
    LARGEST_MOB,
    can_workers_fight,
    draft,
    flee,
    is_at_home,
    is_raider,
)
from rts_gym.game.state import ARMY, NO_SQUAD, NOBODY, Game, Order, Player, Unit
from rts_gym.rules.damage import full_damage
from rts_gym.rules.tables import TICKS_PER_SECOND, Domain, Kind, Resource, Role

TRUCE_TICKS = 5 * TICKS_PER_SECOND  # without a blow, after which a raider is no longer chased
CALL_TILES = HOME_TILES + 6  # workers this near the raid answer the call
HELP_TILES = 8  # soldiers this near it take part
WANTED_ODDS = 2.0
LEAST_ODDS = 1.1  # against soldiers, from whom it is better to run than to lose
SPENT_PERCENT = 40  # of its hit points
DECOYS = 2
RANK_TILES = 3  # how far ahead of the others a worker may go


@kernel
def _in_workers(game: Game, player: Player, kind: Kind, hp: int) -> float:
    """How many workers are a match for a fighter, by Lanchester's square law."""
    worker = player.kinds[game.constants.peasant]
    its = hp * full_damage(kind.weapon, worker.armour) / kind.weapon.reload
    theirs = worker.hp * full_damage(worker.weapon, kind.armour) / worker.weapon.reload
    return np.sqrt(its / theirs)


@kernel
def _size_up_raid(game: Game, player: Player) -> tuple[float, float]:
    """The strength of the raid's workers, and of its soldiers."""
    workers, soldiers = 0.0, 0.0
    for sighting in player.sightings[: player.sighting_count]:
        kind = player.kinds[sighting.kind]
        if not is_raider(game, player, sighting) or kind.domain != Domain.LAND:
            continue
        if kind.role == Role.WORKER:
            workers += 1
        else:
            soldiers += _in_workers(game, player, kind, sighting.hp)
    return workers, soldiers


@kernel
def _size_up_guards(game: Game, player: Player, place: int) -> float:
    strength = 0.0
    for unit in each(player, Role.SOLDIER):
        kind = player.kinds[unit.kind]
        if kind.weapon.targets & Domain.LAND and near(unit.tile, place, HELP_TILES):
            strength += _in_workers(game, player, kind, unit.hp)
    return strength


@kernel
def _nearest_raider(game: Game, player: Player, tile: int) -> int:
    best, narrowest = NOWHERE, 1 << 30
    for sighting in player.sightings[: player.sighting_count]:
        width = squared_gap(tile, 1, sighting.tile, 1)
        is_on_foot = player.kinds[sighting.kind].domain == Domain.LAND
        if width < narrowest and is_on_foot and is_raider(game, player, sighting):
            best, narrowest = sighting.tile, width
    return best


@kernel
def _aim_at_workers(game: Game, player: Player, building: Unit) -> None:
    """A hall spares workers only while they keep the peace."""
    reach, lowest = kind_of(game, building).weapon.range, 1 << 30
    for sighting in player.sightings[: player.sighting_count]:
        is_worker = player.kinds[sighting.kind].role == Role.WORKER
        is_in_reach = is_worker and in_reach(building, sighting.tile, 1, reach)
        if is_in_reach and sighting.hp < lowest and is_raider(game, player, sighting):
            building.foe, lowest = sighting.unit, sighting.hp


@kernel
def _front_line(game: Game, player: Player, place: int, needed: float) -> int:
    """The distance from the raid within which there are enough of the drafted to meet it."""
    histogram, furthest = game.scratch.histogram, 0
    for tiles in range(CALL_TILES + 1):
        histogram[tiles] = 0
    for unit in each(player, Role.WORKER):
        if unit.drafted:
            tiles = min(gap(unit.tile, 1, place, 1), CALL_TILES)
            histogram[tiles] += 1
            furthest = max(furthest, tiles)
    for tiles in range(furthest):
        needed -= histogram[tiles]
        if needed <= 0:
            return tiles
    return furthest


@kernel
def _charge(game: Game, player: Player, place: int, needed: float) -> None:
    """Those who would arrive too early, and die one by one, fall back on the hall."""
    line = _front_line(game, player, place, needed)
    depot = nearest_depot(player, place, 1, Resource.GOLD)
    refuge = centre_of(depot.tile, depot.side, player.facing)
    for unit in each(player, Role.WORKER):
        if not unit.drafted:
            continue
        is_sheltered = in_reach(unit, depot.tile, depot.side, RANK_TILES)
        if gap(unit.tile, 1, place, 1) < line - RANK_TILES and not is_sheltered:
            draft(game, unit, Order.MOVE, refuge, NOBODY)
        elif not is_alive(game, unit.foe):
            draft(game, unit, Order.ATTACK_MOVE, _nearest_raider(game, player, unit.tile), NOBODY)


@kernel
def _is_spent(player: Player, worker: Unit) -> bool:
    return 100 * worker.hp <= SPENT_PERCENT * player.kinds[worker.kind].hp


@kernel
def leave_brawl(game: Game, worker: Unit) -> bool:
    """A wounded worker digs as well as a whole one, so it makes way for the next."""
    if not _is_spent(owner_of(game, worker), worker) or not is_alive(game, worker.foe):
        return False
    foe = unit_of(game, worker.foe)
    if foe.role == Role.WORKER or not step_away(game, worker, foe):
        return False
    flee(game, worker, foe.tile)
    return True


@kernel
def _fittest_near(game: Game, player: Player, place: int, takes_wounded: bool) -> Unit:
    best, lowest = player.units[0], 1 << 30
    for unit in each(player, Role.WORKER):
        if is_available(player, unit) and (takes_wounded or not _is_spent(player, unit)):
            tiles = tiles_away(game, player, unit, place, 1)
            if tiles < lowest:
                best, lowest = unit, tiles
    return best


@kernel
def _count_within_call(player: Player, place: int) -> tuple[int, int]:
    """Those who fight, and those who could."""
    fighters, hands = 0, 0
    for unit in each(player, Role.WORKER):
        if near(unit.tile, place, CALL_TILES):
            fighters, hands = fighters + unit.drafted, hands + is_available(player, unit)
    return fighters, hands


@kernel
def join_brawl(game: Game, player: Player) -> bool:
    """Returns whether the workers fight. No odds deter them from workers, whom none outruns."""
    alarm, largest = player.squads[NO_SQUAD], player.habits.largest_mob
    army = player.squads[ARMY]
    if largest > LARGEST_MOB and army.hit_at > alarm.hit_at and is_at_home(player, army.hit_from):
        alarm.hit_at, alarm.hit_from = army.hit_at, army.hit_from  # they help their soldiers too
    if alarm.hit_at <= max(game.tick - TRUCE_TICKS, 0) or not is_at_home(player, alarm.hit_from):
        return False
    workers, soldiers = _size_up_raid(game, player)
    if workers == 0 and (largest <= LARGEST_MOB or WANTED_ODDS * soldiers <= LARGEST_MOB):
        return False
    for building in each(player, Role.BUILDING):
        if kind_of(game, building).weapon.spares_workers and not building.unfinished:
            _aim_at_workers(game, player, building)
    if is_shunned(player, alarm.hit_from, 0) or not can_workers_fight(game, player):
        return False  # under a tower they fight only to pull it down, and then in force
    place, raid = alarm.hit_from, workers + soldiers
    if raid <= DECOYS and player.habits.intruder != NOWHERE:
        return False  # a mob will do for them, once the building is down
    guards = _size_up_guards(game, player, place)
    fighters, hands = _count_within_call(player, place)
    willing = min(fighters + hands, largest + WANTED_ODDS * workers)
    if soldiers > 0 and willing + guards < (LEAST_ODDS if fighters == 0 else 0.8) * raid:
        return False
    odds = WANTED_ODDS if guards < raid else LEAST_ODDS
    for _ in range(int(min(odds * raid - guards, willing)) - fighters):
        worker = _fittest_near(game, player, place, soldiers == 0)
        if worker.id != NOBODY:
            draft(game, worker, Order.ATTACK_MOVE, place, NOBODY)
    _charge(game, player, place, raid - guards)
    return True
