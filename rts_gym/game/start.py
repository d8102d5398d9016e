"""Set up a game."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from rts_gym.compiled import Matrix, entry, kernel
from rts_gym.errors import InputError
from rts_gym.game.board import draw_square
from rts_gym.game.fields import UNREACHED, flood
from rts_gym.game.grid import NOWHERE, TILES, centre_of, tile_at
from rts_gym.game.lookup import as_seen_by, enemy_of
from rts_gym.game.roster import add_unit, exit_tile
from rts_gym.game.skills.formation import along_road
from rts_gym.game.skills.militia import LARGEST_MOB
from rts_gym.game.skills.sites import site_near
from rts_gym.game.state import ARMY, SKILLS_REVISION, Game, Player, Stance
from rts_gym.game.terrain import START_SIDE, GameMap, Terrain
from rts_gym.game.vision import update_vision
from rts_gym.rules import Rules
from rts_gym.rules.tables import Domain, RuleTable

RALLY_TILES = 11
START_GOLD_PERCENT = 70


class Terms(NamedTuple):
    """What may differ between the two seats."""

    sees_all: bool = False
    handicap: float = 0.0  # the share of each load that is lost; negative for a bonus


def start_game(
    games: Any, index: int, rules: Rules, game_map: GameMap, seed: int, terms: Sequence[Terms]
) -> None:
    """Overwrite `games[index]` with a game at tick 0."""
    for seat in terms:
        if not -1 <= seat.handicap <= 1:
            raise InputError(f"a handicap is from -1 to 1, not {seat.handicap}")
    games[index : index + 1].view(np.uint8)[:] = 0
    seats = np.array([(seat.sees_all, round(100 * (1 - seat.handicap))) for seat in terms])
    _start(
        games, index, rules.table, game_map.terrain, game_map.starts, game_map.mines, seats, seed
    )


@kernel
def _lay_out_map(game: Game, terrain: Matrix[np.uint8], mines: Matrix[np.int64]) -> None:
    game.height, game.width = terrain.shape
    for y in range(game.height):
        for x in range(game.width):
            tile = tile_at(x, y)
            game.terrain[tile] = game.players[0].chart[tile] = terrain[y, x]
            game.players[1].chart[tile] = terrain[y, x]
    game.mine_count = len(mines)
    for index in range(game.mine_count):
        mine = game.mines[index]
        mine.tile, mine.gold = tile_at(mines[index, 0], mines[index, 1]), mines[index, 2]
        game.players[0].known_gold[index] = game.players[1].known_gold[index] = mine.gold


@kernel
def _seat_player(game: Game, seat: int, rules: RuleTable, hall: int) -> None:
    player = game.players[seat]
    player.seat, player.facing = seat, 1 - 2 * seat
    player.gold, player.wood = rules.constants.start_gold, rules.constants.start_wood
    for kind in range(rules.constants.kind_count):
        player.kinds[kind] = rules.kinds[kind]  # type: ignore[index]
    player.start = centre_of(hall, START_SIDE, player.facing)
    if player.sees_all:
        player.visible_bands = -1
        for word in range(len(player.visible)):
            player.visible[word] = player.explored[word] = -1


@kernel
def _is_symmetric(game: Game) -> bool:
    second = game.players[1]
    differences = as_seen_by(game, second, second.start) ^ game.players[0].start
    for tile in range(as_seen_by(game, second, 0) + 1):
        differences |= game.terrain[tile] ^ game.terrain[as_seen_by(game, second, tile)]
    return differences == 0


@kernel
def _flood_from_home(game: Game, player: Player) -> None:
    flood(game.scratch.queue, player.chart, player.from_home, player.start, Domain.LAND, NOWHERE, 0)


@kernel
def _measure_ways_home(game: Game) -> None:
    first, second = game.players[0], game.players[1]
    _flood_from_home(game, first)
    if not _is_symmetric(game):
        _flood_from_home(game, second)
        return
    last = as_seen_by(game, second, 0)
    for tile in range(TILES):
        second.from_home[tile] = first.from_home[last - tile] if tile <= last else UNREACHED


@kernel
def _has_shore(game: Game, player: Player) -> bool:
    has_water = False
    for terrain in game.terrain:
        has_water |= terrain == Terrain.WATER
    for kind in player.kinds[: game.constants.kind_count]:
        if has_water and kind.shore and site_near(game, player, kind, player.start) != NOWHERE:
            return True
    return False


@kernel
def _chart_enemy_buildings(game: Game, player: Player, terrain: int) -> None:
    enemy = enemy_of(game, player)
    for unit in enemy.units[: enemy.slots]:
        draw_square(player.chart, unit.tile, unit.side, terrain)


@kernel
def _add_farm(game: Game, player: Player) -> None:
    """The search for its site knows where the enemy stands, which on a tiny map is close by."""
    _chart_enemy_buildings(game, player, Terrain.BUILDING)
    site = site_near(game, player, player.kinds[game.constants.farm], player.start)
    _chart_enemy_buildings(game, player, Terrain.GRASS)
    if site != NOWHERE:
        add_unit(game, player, game.constants.farm, site, False)


@kernel
def _add_peasant(game: Game, player: Player) -> None:
    hall = player.units[1]
    door = exit_tile(game, player, hall.tile, hall.side, Domain.LAND, player.rally)
    add_unit(game, player, game.constants.peasant, door, False)


@kernel
def _form_habits(player: Player) -> None:
    habits, army = player.habits, player.squads[ARMY]
    habits.employs_workers = habits.repairs = habits.guards_workers = True
    habits.revision, habits.largest_mob = SKILLS_REVISION, LARGEST_MOB
    habits.gold_percent = START_GOLD_PERCENT
    army.stance, army.post = Stance.GATHER, player.rally
    for squad in player.squads:
        squad.drilled = True


@entry
def _start(
    games: Sequence[Game],
    index: int,
    rules: Sequence[RuleTable],
    terrain: Matrix[np.uint8],
    starts: Matrix[np.int64],
    mines: Matrix[np.int64],
    seats: Matrix[np.int64],
    seed: int,
) -> None:
    game = games[index]
    game.constants, game.generator.state = rules[0].constants, seed
    _lay_out_map(game, terrain, mines)
    for seat in range(2):
        player = game.players[seat]
        player.sees_all, player.income_percent = seats[seat, 0] == 1, seats[seat, 1]
        _seat_player(game, seat, rules[0], tile_at(starts[seat, 0], starts[seat, 1]))
    _measure_ways_home(game)
    for player in game.players:
        player.rally = along_road(game, player, player.start, RALLY_TILES)
        _form_habits(player)
        hall = tile_at(starts[player.seat, 0], starts[player.seat, 1])
        add_unit(game, player, game.constants.hall, hall, False)
    for player in game.players:
        _add_farm(game, player)
    for player in game.players:
        _add_peasant(game, player)
        player.has_shore = _has_shore(game, player)
    for player in game.players:
        update_vision(game, player)
