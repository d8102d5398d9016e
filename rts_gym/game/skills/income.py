"""Keep workers busy: at gold and wood in the wanted ratio, and at repairs."""

from collections.abc import Sequence

from rts_gym.compiled import kernel
from rts_gym.game.commands import Refusal, command
from rts_gym.game.danger import is_shunned
from rts_gym.game.fields import UNREACHED
from rts_gym.game.grid import NOWHERE, centre_of, gap, nearest_tile
from rts_gym.game.harvest import nearest_depot, nearest_tree
from rts_gym.game.lookup import each, in_reach
from rts_gym.game.nearest import CHOPPING_MARGIN
from rts_gym.game.skills.making import Request, is_available, nearest_worker
from rts_gym.game.skills.sites import SERVED_TILES, cost_from_home
from rts_gym.game.state import NOBODY, Game, Order, Player, Unit
from rts_gym.game.terrain import MINE_SIDE
from rts_gym.game.vision import is_current
from rts_gym.rules.tables import Resource, Role

REVIEW_TICKS = 120
NO_WOOD_TICKS = 900  # after a search of the whole map found no tree
POCKET_TILES = 100  # a search that ends sooner began in a pocket, and says nothing of the map
HOME_TILES = 12  # a worker further from a depot looks for trees from the rally point
WOOD_RESERVE = 250
FEWEST_TO_CHOP = 5
WOOD_EFFORT = 3.5  # a load of wood takes this many times as long as one of gold
LATER_GOLD_PER_WORKER = 150  # about twenty seconds' work
WOOD_PER_IDLE_GOLD = 0.4
MOST_OF_A_REQUEST = 3
LEAST_GOLD_PERCENT = 15
SPREAD_TICKS = 60
UNEVEN_MINERS = 4  # a smaller difference between two mines is not worth the walk
FAR_MINE_CROWD = 1000
LEAST_GOLD_TO_MOVE_TO = 3000
LEAST_TICKS_TO_HELP = 600
MOST_SITE_HELPERS = 8
REPAIR_QUIET_TICKS = 150
REPAIR_SAFE_TILES = 6
REPAIR_RESERVE = 100


@kernel
def _is_shunned_mine(player: Player, mine: int, depot: Unit) -> bool:
    """By both ends of the haul."""
    door = nearest_tile(mine, MINE_SIDE, centre_of(depot.tile, depot.side, player.facing))
    other_end = nearest_tile(depot.tile, depot.side, door)
    return is_shunned(player, door, 1) or is_shunned(player, other_end, 0)


@kernel
def _best_mine(game: Game, player: Player, worker: Unit) -> int:
    """The centre of the mine with the shortest haul, or NOWHERE."""
    best, lowest = NOWHERE, 1 << 30
    for index in range(game.mine_count):
        mine = game.mines[index].tile
        if player.known_gold[index] > 0:
            depot = nearest_depot(player, mine, MINE_SIDE, Resource.GOLD)
            haul = gap(mine, MINE_SIDE, depot.tile, depot.side)
            cost = 8 * haul + gap(mine, MINE_SIDE, worker.tile, 1)
            if cost <= lowest and cost_from_home(player, mine) == UNREACHED:
                cost += UNREACHED  # and no more, as a way may have been cut since
            centre = centre_of(mine, MINE_SIDE, 1)
            is_better = cost < lowest or (cost == lowest and (centre - best) * player.facing < 0)
            if depot.id != NOBODY and is_better and not _is_shunned_mine(player, mine, depot):
                best, lowest = centre, cost
    return best


@kernel
def _best_tree(game: Game, player: Player, worker: Unit) -> int:
    depot = nearest_depot(player, worker.tile, 1, Resource.WOOD)
    if depot.id == NOBODY or game.tick < player.habits.no_wood_until:
        return NOWHERE
    is_at_home = gap(worker.tile, 1, depot.tile, depot.side) <= HOME_TILES
    tree = nearest_tree(game, player, worker.tile if is_at_home else player.rally)
    if tree == NOWHERE and not is_at_home:  # a building may stand on the rally point
        tree = nearest_tree(game, player, worker.tile)
    if tree == NOWHERE and game.scratch.tiles_visited > POCKET_TILES:
        player.habits.no_wood_until = game.tick + NO_WOOD_TICKS
    return tree


@kernel
def _send_for(game: Game, player: Player, worker: Unit, wants_gold: bool) -> bool:
    tile = _best_mine(game, player, worker) if wants_gold else _best_tree(game, player, worker)
    return tile != NOWHERE and command(game, worker, Order.HARVEST, tile, NOBODY) == Refusal.NONE


@kernel
def count_harvesters(player: Player) -> tuple[int, int]:
    miners, choppers = 0, 0
    for unit in each(player, Role.WORKER):
        is_harvesting = unit.order == Order.HARVEST
        miners += is_harvesting & (unit.resource == Resource.GOLD)
        choppers += is_harvesting & (unit.resource == Resource.WOOD)
    return miners, choppers


@kernel
def gold_by_depots(game: Game, player: Player) -> int:
    """What is left in the mines that have one."""
    gold = 0
    for index in range(game.mine_count):
        mine = game.mines[index].tile
        depot = nearest_depot(player, mine, MINE_SIDE, Resource.GOLD)
        if depot.id != NOBODY and gap(mine, MINE_SIDE, depot.tile, depot.side) <= SERVED_TILES:
            gold += player.known_gold[index]
    return gold


@kernel
def _wood_on_its_way(game: Game, player: Player) -> float:
    wood = 0.0
    for unit in each(player, Role.WORKER):
        if unit.order == Order.HARVEST and unit.resource == Resource.WOOD:
            wood += max(unit.load, game.constants.load * unit.work / game.constants.chop_ticks)
    return wood


@kernel
def gold_percent_for(game: Game, player: Player, requests: Sequence[Request], usual: int) -> int:
    """The share of miners at which the gold and the wood for some requests, and for a while of
    spending in the usual proportion, would be there at the same time."""
    workers = player.owned[game.constants.peasant]
    if workers < FEWEST_TO_CHOP and player.wood >= WOOD_RESERVE:
        return 100
    gold = float(player.promised_gold - player.gold)
    wood = WOOD_RESERVE + player.promised_wood - player.wood - _wood_on_its_way(game, player)
    for request in requests:
        kind = player.kinds[request.product]
        missing = request.total - player.owned[request.product] - player.coming[request.product]
        count = min(max(missing, 0), MOST_OF_A_REQUEST)
        weight = count if kind.requires & ~player.tech == 0 else count / 2
        gold, wood = gold + weight * kind.gold, wood + weight * kind.wood
    wood += WOOD_PER_IDLE_GOLD * max(-gold, 0)  # it cannot be spent without
    later = LATER_GOLD_PER_WORKER * (workers + 1) / 100
    mining = max(gold + later * usual, later)
    chopping = max(WOOD_EFFORT * wood + later * (100 - usual), 0.0)
    return max(int(100 * mining / (mining + chopping)), LEAST_GOLD_PERCENT)


@kernel
def _wanted_miners(player: Player, harvesters: int) -> int:
    return (harvesters * player.habits.gold_percent + 50) // 100


@kernel
def _rebalance(game: Game, player: Player) -> None:
    """Move one worker: the one that loses least by it."""
    miners, choppers = count_harvesters(player)
    shortage = _wanted_miners(player, miners + choppers) - miners
    if shortage == 0:
        return
    surplus = Resource.WOOD if shortage > 0 else Resource.GOLD
    best = player.units[0]
    for unit in each(player, Role.WORKER):
        is_spare = unit.order == Order.HARVEST and unit.resource == surplus
        if is_spare and (best.id == NOBODY or unit.work < best.work):
            best = unit
    _send_for(game, player, best, shortage > 0)


@kernel
def _crowding(game: Game, player: Player, index: int, miners: int) -> int:
    """A mine's miners; or very many, if it is no place to send one."""
    mine = game.mines[index].tile
    depot = nearest_depot(player, mine, MINE_SIDE, Resource.GOLD)
    is_far = gap(mine, MINE_SIDE, depot.tile, depot.side) > SERVED_TILES
    return miners + FAR_MINE_CROWD * (is_far or _is_shunned_mine(player, mine, depot))


@kernel
def _spread_miners(game: Game, player: Player) -> None:
    """Move one miner from the most crowded mine to the emptiest that has a depot."""
    miners = game.scratch.histogram
    for index in range(game.mine_count):
        miners[index] = 0
    for unit in each(player, Role.WORKER):
        if unit.order == Order.HARVEST and unit.resource == Resource.GOLD:
            miners[unit.mine] += 1
    fullest, emptiest, most, fewest = -1, -1, 0, FAR_MINE_CROWD
    for index in range(game.mine_count):
        crowding = _crowding(game, player, index, miners[index])
        if miners[index] > 0 and crowding > most:
            fullest, most = index, crowding
        is_better = crowding < fewest and player.known_gold[index] >= LEAST_GOLD_TO_MOVE_TO
        if is_better and cost_from_home(player, game.mines[index].tile) != UNREACHED:
            emptiest, fewest = index, crowding
    if emptiest < 0 or most - fewest <= UNEVEN_MINERS:
        return
    for unit in each(player, Role.WORKER):
        is_miner = unit.order == Order.HARVEST and unit.resource == Resource.GOLD
        if is_miner and unit.mine == fullest and unit.load == 0:
            command(game, unit, Order.HARVEST, game.mines[emptiest].tile, NOBODY)
            return


@kernel
def leave_towers_range(game: Game, player: Player) -> None:
    """Stop those whose work lies under a tower. They are then given other work, like any idler."""
    for unit in each(player, Role.WORKER):
        if unit.order != Order.HARVEST:
            continue
        if unit.resource == Resource.GOLD:
            mine = game.mines[unit.mine].tile
            depot = nearest_depot(player, mine, MINE_SIDE, Resource.GOLD)
            must_leave = _is_shunned_mine(player, mine, depot)
        else:
            must_leave = is_shunned(player, unit.goal, CHOPPING_MARGIN)
        if must_leave:
            command(game, unit, Order.STOP, unit.tile, NOBODY)


@kernel
def employ_workers(game: Game, player: Player) -> None:
    for unit in each(player, Role.WORKER):
        if unit.order == Order.STOP and is_available(player, unit):
            miners, choppers = count_harvesters(player)
            wants_gold = miners < _wanted_miners(player, miners + choppers + 1)
            if not _send_for(game, player, unit, wants_gold):
                _send_for(game, player, unit, not wants_gold)
    if game.tick % REVIEW_TICKS == 0:
        _rebalance(game, player)
    has_choice = player.owned[game.constants.hall] > 1 and player.habits.revision > 1
    if has_choice and game.tick % SPREAD_TICKS == 0:
        _spread_miners(game, player)


@kernel
def _is_safe(game: Game, player: Player, building: Unit) -> bool:
    for sighting in player.sightings[: player.sighting_count]:
        kind = player.kinds[sighting.kind]
        is_near = gap(sighting.tile, kind.side, building.tile, building.side) <= REPAIR_SAFE_TILES
        if is_near and is_current(game, sighting) and kind.weapon.targets:
            return False
    return game.tick > building.hit_at + REPAIR_QUIET_TICKS


@kernel
def _count_repairers(player: Player, building: Unit) -> int:
    repairers = 0
    for unit in each(player, Role.WORKER):
        repairers += unit.order == Order.REPAIR and unit.target == building.id
    return repairers


@kernel
def send_helpers(game: Game, player: Player) -> None:
    """Each adds a builder's work, so the site takes as much labour and much less time."""
    for site in each(player, Role.BUILDING):
        ticks_left = player.kinds[site.kind].ticks - site.work
        if site.unfinished and ticks_left > LEAST_TICKS_TO_HELP:
            for _ in range(player.habits.site_helpers - _count_repairers(player, site)):
                worker = nearest_worker(game, player, site.tile, site.side)
                if worker.id != NOBODY and in_reach(worker, site.tile, site.side, HOME_TILES):
                    command(game, worker, Order.REPAIR, site.tile, site.id)


@kernel
def send_repairer(game: Game, player: Player) -> None:
    """Send a worker to one damaged building that the enemy has left alone."""
    if min(player.gold, player.wood) < REPAIR_RESERVE:
        return
    for unit in each(player, Role.BUILDING):
        if unit.hp >= player.kinds[unit.kind].hp or unit.unfinished:
            continue
        if _is_safe(game, player, unit) and _count_repairers(player, unit) == 0:
            worker = nearest_worker(game, player, unit.tile, unit.side)
            if worker.id != NOBODY:
                command(game, worker, Order.REPAIR, unit.tile, unit.id)
                return
