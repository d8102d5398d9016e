"""Looking for the enemy: a scout's round of its base, and the sweep for its last building."""

from rts_gym.compiled import kernel
from rts_gym.game.bitboards import empty, has_bit
from rts_gym.game.commands import Refusal, command
from rts_gym.game.fields import UNREACHED
from rts_gym.game.grid import NOWHERE, STEP_X, STEP_Y, gap, near, tile_at, x_of, y_of
from rts_gym.game.lookup import as_seen_by, clamped_tile, each, enemy_of, is_alive, unit_of
from rts_gym.game.skills.making import nearest_worker
from rts_gym.game.state import ARMY, NO_SQUAD, NOBODY, Game, Order, Player, Unit
from rts_gym.game.terrain import Terrain
from rts_gym.rules.tables import TICKS_PER_SECOND, Role

ROUND_TILES = 6
LEGS = 4
SWEEP_CANDIDATES = 24
SWEEP_STRIDE = 1_000_003  # a prime, so that steps of it visit every tile


@kernel
def best_scout(game: Game, player: Player) -> Unit:
    """An unarmed unit such as a flying machine, or else a worker, or else an empty slot."""
    for unit in each(player, Role.SOLDIER):
        if player.kinds[unit.kind].weapon.targets == 0:
            return unit
    return nearest_worker(game, player, player.rally, 1)


@kernel
def waypoint(game: Game, player: Player, leg: int) -> int:
    base, reach = enemy_of(game, player).start, ROUND_TILES * player.facing
    return clamped_tile(game, x_of(base) + STEP_X[leg] * reach, y_of(base) + STEP_Y[leg] * reach)


@kernel
def send_scout(game: Game, player: Player) -> Refusal:
    if is_alive(game, player.habits.scout):
        return Refusal.NO_CHANGE
    scout = best_scout(game, player)
    if scout.id == NOBODY:
        return Refusal.NEEDS_MAKER
    player.habits.scout_stays = False
    player.habits.scout, player.habits.scout_leg, scout.squad = scout.id, 0, NO_SQUAD
    return command(game, scout, Order.MOVE, waypoint(game, player, 0), NOBODY)


@kernel
def guide_scout(game: Game, player: Player) -> None:
    """Round the enemy's first hall and home again; straight home once it is hit."""
    habits, scout = player.habits, unit_of(game, player.habits.scout)
    was_hit = habits.scout_leg < LEGS and scout.hit_at > max(game.tick - TICKS_PER_SECOND, 0)
    if not (was_hit or scout.order == Order.STOP or near(scout.tile, scout.goal, 2)):
        return
    habits.scout_leg = LEGS if was_hit else habits.scout_leg + 1
    if habits.scout_leg > LEGS:
        habits.scout = NOBODY
        scout.squad = ARMY if scout.role == Role.SOLDIER else NO_SQUAD
    else:
        is_done = habits.scout_leg == LEGS
        tile = player.rally if is_done else waypoint(game, player, habits.scout_leg)
        command(game, scout, Order.MOVE, tile, NOBODY)


@kernel
def unswept_tile(game: Game, player: Player, seeker: Unit) -> int:
    """Somewhere not seen lately, near the seeker and the enemy's start. Each call differs."""
    base, area = enemy_of(game, player).start, game.width * game.height
    best, lowest, candidates = NOWHERE, 1 << 30, 0
    for _ in range(area):
        player.habits.sweep_cursor = number = (player.habits.sweep_cursor + SWEEP_STRIDE) % area
        tile = as_seen_by(game, player, tile_at(number % game.width, number // game.width))
        is_open = player.from_home[tile] != UNREACHED or player.chart[tile] == Terrain.GRASS
        if is_open and not has_bit(player.swept, tile):
            cost = gap(tile, 1, seeker.tile, 1) + gap(tile, 1, base, 1)
            if cost < lowest:
                best, lowest = tile, cost
            candidates += 1
            if candidates == SWEEP_CANDIDATES:
                break
    if best == NOWHERE:
        empty(player.swept)
    return best
