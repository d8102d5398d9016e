"""Buildings that the enemy raises by the base: workers pull them down, or keep out of reach."""

from rts_gym.compiled import kernel
from rts_gym.game.danger import shoots_at
from rts_gym.game.grid import STRAIGHT, centre_of, gap, near
from rts_gym.game.harvest import nearest_depot
from rts_gym.game.lookup import each, enemy_of
from rts_gym.game.skills.making import nearest_worker
from rts_gym.game.skills.militia import count_hands, draft
from rts_gym.game.state import NOBODY, Game, Order, Player, Sighting
from rts_gym.game.vision import is_current
from rts_gym.rules.damage import full_damage
from rts_gym.rules.tables import Domain, Resource, Role

INTRUDER_TILES = 16  # from a depot for gold
ENEMY_BASE_TILES = 20  # of walking, from its first hall
ESCORT_TILES = 6
WRECKERS = 4  # for a building that nothing defends
MOST_ABREAST = 8  # round one tower
NONE = -1


@kernel
def _is_in_enemy_base(game: Game, player: Player, tile: int) -> bool:
    cost = enemy_of(game, player).from_home[tile]
    return cost < min(ENEMY_BASE_TILES * STRAIGHT, player.from_home[tile])


@kernel
def find_intruder(game: Game, player: Player) -> int:
    """Its place among the sightings, or NONE. Towers go first, and of those the weakest."""
    best, lowest = NONE, 1 << 30
    for index in range(player.sighting_count):
        sighting = player.sightings[index]
        kind = player.kinds[sighting.kind]
        if kind.role != Role.BUILDING or _is_in_enemy_base(game, player, sighting.tile):
            continue
        depot = nearest_depot(player, sighting.tile, kind.side, Resource.GOLD)
        tiles = gap(sighting.tile, kind.side, depot.tile, depot.side)
        cost = ((kind.weapon.targets == 0) << 20) + 16 * tiles + sighting.hp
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
            is_escort = is_current(game, sighting) and near(
                sighting.tile, intruder.tile, ESCORT_TILES
            )
            needed += is_escort * (1 if kind.role == Role.WORKER else WRECKERS)
    return needed + 1.5 * kills_a_tick * ticks


@kernel
def raze(game: Game, player: Player, intruder: Sighting) -> bool:
    """Send workers at it, if there are enough. What cannot shoot is not worth half of them."""
    kind, fighters = player.kinds[intruder.kind], 0
    for unit in each(player, Role.WORKER):
        fighters += unit.drafted
    needed, hands = int(_workers_needed(game, player, intruder)), fighters + count_hands(player)
    is_urgent = kind.weapon.targets != 0
    if is_urgent and needed <= WRECKERS + 2:
        needed = min(needed, hands)  # a tower's site is weak now, and will not be later
    if needed > (hands + fighters // 2 if is_urgent else hands // 2):  # once begun, it goes on
        return False
    tile = centre_of(intruder.tile, kind.side, player.facing)
    for _ in range(needed - fighters):
        worker = nearest_worker(game, player, intruder.tile, kind.side)
        if worker.id != NOBODY:
            draft(game, worker, Order.MOVE, tile, NOBODY)
    for unit in each(player, Role.WORKER):
        if unit.drafted and unit.target != intruder.unit:
            is_seen = is_current(game, intruder)
            order, target = (Order.ATTACK, intruder.unit) if is_seen else (Order.MOVE, NOBODY)
            draft(game, unit, order, tile, target)
    return True
