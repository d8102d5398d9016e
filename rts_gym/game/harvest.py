"""The HARVEST order: to the mine or the trees, back to a depot, and again."""

from rts_gym.compiled import kernel
from rts_gym.game.board import set_terrain, take_off_map
from rts_gym.game.grid import NOWHERE, near, squared_gap
from rts_gym.game.lookup import each, is_alive, owner_of, unit_of
from rts_gym.game.movement import Progress, approach
from rts_gym.game.nearest import Wanted, nearest, tree_beside
from rts_gym.game.roster import stop
from rts_gym.game.schedule import keep_busy, wake_in
from rts_gym.game.state import NOBODY, Game, Player, Unit
from rts_gym.game.terrain import MINE_SIDE, Terrain
from rts_gym.rules.tables import Domain, Resource, Role

CHOP_TURN_TICKS = 120


@kernel
def nearest_depot(player: Player, square: int, side: int, resource: int) -> Unit:
    """An empty slot if there is none."""
    best, narrowest = player.units[0], 1 << 30
    for unit in each(player, Role.BUILDING):
        if player.kinds[unit.kind].stores & resource:
            width = squared_gap(square, side, unit.tile, unit.side)
            if width < narrowest and not unit.unfinished:
                best, narrowest = unit, width
    return best


@kernel
def nearest_tree(game: Game, player: Player, start: int) -> int:
    """The nearest tree with room beside it, or NOWHERE."""
    place = nearest(game, player, start, Domain.LAND, Wanted.PLACE_TO_CHOP)
    return NOWHERE if place == NOWHERE else tree_beside(player, place)


@kernel
def _go_inside(game: Game, worker: Unit, ticks: int) -> None:
    take_off_map(game, worker)
    keep_busy(game, worker, ticks)


@kernel
def _credit(player: Player, worker: Unit) -> None:
    amount = worker.load * player.income_percent
    if worker.load_resource == Resource.GOLD:
        player.gold += amount * (100 + player.gold_bonus_percent) // 10_000
    else:
        player.wood += amount * (100 + player.wood_bonus_percent) // 10_000
    worker.load = 0


@kernel
def _deliver(game: Game, worker: Unit) -> Progress:
    player = owner_of(game, worker)
    if not is_alive(game, worker.target):
        worker.target = nearest_depot(player, worker.tile, 1, worker.load_resource).id
        if worker.target == NOBODY:
            return Progress.NO_WAY
    depot = unit_of(game, worker.target)
    progress = approach(game, worker, depot.tile, depot.side, 1)
    if progress == Progress.ARRIVED:
        _credit(player, worker)
        worker.target = NOBODY
        _go_inside(game, worker, game.constants.depot_ticks)
    return progress


@kernel
def _dig(game: Game, worker: Unit) -> Progress:
    player, mine = owner_of(game, worker), game.mines[worker.mine]
    if player.known_gold[worker.mine] == 0:
        return Progress.NO_WAY
    progress = approach(game, worker, mine.tile, MINE_SIDE, 1)
    if progress != Progress.ARRIVED:
        return progress
    worker.load, worker.load_resource = min(game.constants.load, mine.gold), Resource.GOLD
    mine.gold -= worker.load
    player.known_gold[worker.mine] = mine.gold
    if worker.load == 0:
        return Progress.NO_WAY
    if mine.gold == 0:
        set_terrain(game, player, mine.tile, MINE_SIDE, Terrain.GRASS)
    _go_inside(game, worker, game.constants.mine_ticks)
    return progress


@kernel
def _swing_axe(game: Game, worker: Unit) -> None:
    """Progress belongs to the worker, and goes with it to the next tree."""
    if worker.swing_ends_at > game.tick:  # told again to chop, without having moved
        wake_in(game, worker, worker.swing_ends_at - game.tick)
        return
    if worker.swing_ends_at == game.tick:  # an interrupted swing does not count
        worker.work += min(CHOP_TURN_TICKS, game.constants.chop_ticks - worker.work)
    if worker.work < game.constants.chop_ticks:
        ticks = min(CHOP_TURN_TICKS, game.constants.chop_ticks - worker.work)
        worker.swing_ends_at = game.tick + ticks
        wake_in(game, worker, ticks)
        return
    worker.work, worker.load, worker.load_resource = 0, game.constants.load, Resource.WOOD
    set_terrain(game, owner_of(game, worker), worker.goal, 1, Terrain.GRASS)
    wake_in(game, worker, 1)


@kernel
def _chop(game: Game, worker: Unit) -> Progress:
    player = owner_of(game, worker)
    if near(worker.tile, worker.goal, 1):
        player.chart[worker.goal] = game.terrain[worker.goal]
    if player.chart[worker.goal] != Terrain.FOREST or worker.stuck > 1:
        tree = tree_beside(player, worker.tile)
        worker.goal = tree if tree != NOWHERE else nearest_tree(game, player, worker.tile)
        if worker.goal == NOWHERE:
            return Progress.NO_WAY
    progress = approach(game, worker, worker.goal, 1, 1)
    if progress == Progress.ARRIVED:
        if game.terrain[worker.goal] == Terrain.FOREST:
            _swing_axe(game, worker)
        else:
            wake_in(game, worker, 1)
    return progress


@kernel
def harvest(game: Game, worker: Unit) -> None:
    if worker.load > 0:
        progress = _deliver(game, worker)
    elif worker.resource == Resource.GOLD:
        progress = _dig(game, worker)
    else:
        progress = _chop(game, worker)
    if progress == Progress.NO_WAY:
        stop(game, worker)
