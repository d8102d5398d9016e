"""Buildings that the enemy raises by the base: workers pull them down, or keep out of reach."""

from rts_gym.compiled import kernel
from rts_gym.game.danger import shoots_at
from rts_gym.game.grid import STRAIGHT, centre_of, gap
from rts_gym.game.harvest import nearest_depot
from rts_gym.game.lookup import each, enemy_of, in_reach, kind_of
from rts_gym.game.skills.making import nearest_worker
from rts_gym.game.skills.militia import can_workers_fight, count_hands, draft
from rts_gym.game.state import NOBODY, Game, Order, Player, Sighting
from rts_gym.game.vision import is_current
from rts_gym.rules.damage import full_damage
from rts_gym.rules.tables import Domain, Resource, Role

INTRUDER_TILES = 16  # from a depot for gold
ENEMY_BASE_TILES = 20  # of walking, from its first hall
ESCORT_TILES = 6
WRECKERS = 4  # for a building that nothing defends
MOST_ABREAST = 8  # round one tower
PATIENCE_SECONDS = 30  # for getting to a building, which may be walled in or across water
RETRY_SECONDS = 180
NONE = -1


@kernel
def _is_in_enemy_base(game: Game, player: Player, building: Sighting) -> bool:
    tile = centre_of(building.tile, player.kinds[building.kind].side, player.facing)
    cost = enemy_of(game, player).from_home[tile]
    return cost < min(ENEMY_BASE_TILES * STRAIGHT, player.from_home[tile])


@kernel
def find_intruder(game: Game, player: Player) -> int:
    """Its place among the sightings, or NONE. Towers go first, and of those the weakest.
    One that the workers have found no way to goes last."""
    best, lowest = NONE, 1 << 30
    for index in range(player.sighting_count):
        sighting = player.sightings[index]
        kind = player.kinds[sighting.kind]
        if kind.role != Role.BUILDING or _is_in_enemy_base(game, player, sighting):
            continue
        depot = nearest_depot(player, sighting.tile, kind.side, Resource.GOLD)
        tiles = gap(sighting.tile, kind.side, depot.tile, depot.side)
        cost = ((kind.weapon.targets == 0) << 20) + 16 * tiles + sighting.hp
        cost += (sighting.vain_seconds >= PATIENCE_SECONDS) << 21
        if depot.id != NOBODY and tiles <= INTRUDER_TILES and cost < lowest:
            best, lowest = index, cost
    return best


@kernel
def count_towers(player: Player, intruder: Sighting) -> int:
    """Those that would shoot at whoever attacks it, itself included."""
    towers, side = 0, player.kinds[intruder.kind].side
    for sighting in player.sightings[: player.sighting_count]:
        towers += shoots_at(player, sighting, intruder.tile, side, 1)
    return towers


@kernel
def _workers_needed(game: Game, player: Player, intruder: Sighting) -> float:
    """A few, and half as many again as would fall before every tower that covers it is down."""
    worker, side = player.kinds[game.constants.peasant], player.kinds[intruder.kind].side
    needed, kills_a_tick, ticks = float(WRECKERS), 0.0, 0.0
    for sighting in player.sightings[: player.sighting_count]:
        kind = player.kinds[sighting.kind]
        if shoots_at(player, sighting, intruder.tile, side, 1):
            kills_a_tick += full_damage(kind.weapon, worker.armour) / kind.weapon.reload / worker.hp
            blows = sighting.hp / full_damage(worker.weapon, kind.armour)
            walk = kind.weapon.range * worker.step_ticks if ticks == 0 else 0
            ticks += walk + blows * worker.weapon.reload / MOST_ABREAST
        elif kind.role != Role.BUILDING and kind.weapon.targets & Domain.LAND:
            is_near = gap(sighting.tile, 1, intruder.tile, side) <= ESCORT_TILES
            is_escort = is_near and is_current(game, sighting)
            needed += is_escort * (1 if kind.role == Role.WORKER else WRECKERS)
    return needed + 1.5 * kills_a_tick * ticks


@kernel
def _party_size(game: Game, player: Player, intruder: Sighting, fighters: int) -> int:
    """How many workers to send, or 0 if there are too few."""
    needed, hands = int(_workers_needed(game, player, intruder)), fighters + count_hands(player)
    if player.kinds[intruder.kind].weapon.targets == 0:
        return needed if needed <= hands // 2 else 0  # what cannot shoot is not worth more
    # A tower's site is weak now, and will not be later. A finished tower would kill a trickle.
    may_go_short = intruder.unfinished or fighters > 0 or hands >= WRECKERS
    if may_go_short and needed <= WRECKERS + 2:
        return min(needed, hands)
    return needed if needed <= hands + fighters // 2 else 0  # once begun, it goes on


@kernel
def _send_party(game: Game, player: Player, intruder: Sighting, recruits: int) -> None:
    side = player.kinds[intruder.kind].side
    tile = centre_of(intruder.tile, side, player.facing)
    for _ in range(recruits):
        worker = nearest_worker(game, player, intruder.tile, side)
        if worker.id != NOBODY:
            draft(game, worker, Order.MOVE, tile, NOBODY)
    is_seen = is_current(game, intruder)
    order, target = (Order.ATTACK, intruder.unit) if is_seen else (Order.MOVE, NOBODY)
    for unit in each(player, Role.WORKER):
        if unit.drafted and unit.target != intruder.unit:
            draft(game, unit, order, tile, target)
        if unit.drafted and in_reach(unit, intruder.tile, side, kind_of(game, unit).weapon.range):
            intruder.vain_seconds = 0


@kernel
def raze(game: Game, player: Player, intruder: Sighting) -> bool:
    """Send workers at it, if there are enough and they can get there. It runs once a second."""
    fighters = 0
    for unit in each(player, Role.WORKER):
        fighters += unit.drafted
    size = _party_size(game, player, intruder, fighters) if can_workers_fight(game, player) else 0
    if size == 0:
        return False
    intruder.vain_seconds = (intruder.vain_seconds + 1) % RETRY_SECONDS
    if intruder.vain_seconds >= PATIENCE_SECONDS:
        return False
    _send_party(game, player, intruder, size - fighters)
    return True
