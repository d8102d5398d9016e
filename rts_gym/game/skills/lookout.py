"""A scout that stays out: it tours the enemy's base, backs away from danger, and comes again."""

from rts_gym.compiled import kernel
from rts_gym.game.commands import command
from rts_gym.game.fields import downhill
from rts_gym.game.grid import NOWHERE, STRAIGHT, centre_of, gap, near, nearest_tile, x_of, y_of
from rts_gym.game.lookup import clamped_tile, enemy_of, unit_of
from rts_gym.game.skills.scouting import LEGS, waypoint
from rts_gym.game.state import NOBODY, Game, Order, Player, Unit
from rts_gym.game.terrain import MINE_SIDE
from rts_gym.rules.tables import TICKS_PER_SECOND, Domain, Role

MINE_LEG, ROAD_LEG = LEGS, LEGS + 1
SAFE_TILES = 3  # beyond a soldier's range
FLIGHT_TILES = 8
ROAD_TILES = 20  # from the enemy's hall, where whatever leaves it must pass
MARCH_TILES = 22  # soldiers further from their hall are on the march
LATELY_TICKS = 4 * TICKS_PER_SECOND


@kernel
def _nearest_danger(game: Game, player: Player, scout: Unit) -> int:
    best, narrowest = NOWHERE, 1 << 30
    for sighting in player.sightings[: player.sighting_count]:
        kind = player.kinds[sighting.kind]
        is_spared = kind.role == Role.WORKER or (
            kind.weapon.spares_workers and scout.role == Role.WORKER
        )
        if is_spared or kind.weapon.targets & scout.domain == 0 or sighting.unfinished:
            continue
        is_building = kind.role == Role.BUILDING
        tiles = gap(sighting.tile, kind.side, scout.tile, 1) - kind.weapon.range
        is_there = is_building or game.tick < sighting.tick + TICKS_PER_SECOND
        if is_there and tiles <= SAFE_TILES - is_building and tiles < narrowest:
            best, narrowest = nearest_tile(sighting.tile, kind.side, scout.tile), tiles
    return best


@kernel
def _along_road_home(player: Player, tile: int, steps: int) -> int:
    for _ in range(steps):
        tile = downhill(player, player.from_home, tile, Domain.LAND) or tile
    return tile


@kernel
def _way_out(game: Game, player: Player, scout: Unit, danger: int) -> int:
    """Homewards, unless that is where the danger is."""
    if scout.domain == Domain.LAND and player.from_home[danger] > player.from_home[scout.tile]:
        return _along_road_home(player, scout.tile, FLIGHT_TILES)
    x, y = x_of(scout.tile), y_of(scout.tile)
    across, down = x - x_of(danger), y - y_of(danger)
    stretch = FLIGHT_TILES // max(abs(across), abs(down), 1) + 1
    return clamped_tile(game, x + stretch * across, y + stretch * down)


@kernel
def _vanguard(game: Game, player: Player) -> int:
    """The marching soldier, lately seen, that has come furthest; or NOWHERE."""
    best, furthest = NOWHERE, MARCH_TILES * STRAIGHT
    for sighting in player.sightings[: player.sighting_count]:
        kind = player.kinds[sighting.kind]
        is_fresh = kind.role == Role.SOLDIER and game.tick < sighting.tick + LATELY_TICKS
        cost = enemy_of(game, player).from_home[sighting.tile]
        if is_fresh and kind.domain == Domain.LAND and cost > furthest:
            best, furthest = sighting.tile, cost
    return best


@kernel
def _enemy_mine(game: Game, player: Player) -> int:
    """What is missing from it tells how much the enemy has had to spend."""
    base = enemy_of(game, player).start
    best, narrowest = base, 1 << 30
    for index in range(game.mine_count):
        mine = game.mines[index].tile
        if player.known_gold[index] > 0 and gap(mine, MINE_SIDE, base, 1) < narrowest:
            best, narrowest = centre_of(mine, MINE_SIDE, 1), gap(mine, MINE_SIDE, base, 1)
    return best


@kernel
def _next_stop(game: Game, player: Player, leg: int) -> int:
    if leg == MINE_LEG:
        return _enemy_mine(game, player)
    if leg == ROAD_LEG:
        return _along_road_home(player, enemy_of(game, player).rally, ROAD_TILES // 3)
    return waypoint(game, player, leg)


@kernel
def guide_lookout(game: Game, player: Player) -> None:
    """A flyer follows an army on the march. A wounded worker keeps to the road."""
    habits, scout = player.habits, unit_of(game, player.habits.scout)
    danger, is_flyer = _nearest_danger(game, player, scout), scout.domain == Domain.AIR
    is_wounded = 2 * scout.hp < player.kinds[scout.kind].hp
    vanguard = _vanguard(game, player) if is_flyer else NOWHERE
    if danger != NOWHERE:
        command(game, scout, Order.MOVE, _way_out(game, player, scout, danger), NOBODY)
    elif vanguard != NOWHERE:
        command(game, scout, Order.MOVE, vanguard, NOBODY)
    elif scout.order == Order.STOP or near(scout.tile, scout.goal, 3):
        habits.scout_leg = ROAD_LEG if is_wounded else (habits.scout_leg + 1) % (ROAD_LEG + 1)
        stop = _next_stop(game, player, habits.scout_leg)
        if not near(scout.tile, stop, 1):
            command(game, scout, Order.MOVE, stop, NOBODY)
