"""Walk a peasant through each problem of a Moving AI scenario, and compare with the optimum.

python benchmarks/path_lengths.py arena.map arena.map.scen
"""

import math
from pathlib import Path
from typing import Any

import numpy as np
import typer

from rts_gym.game.batch import Batch, Side
from rts_gym.game.grid import tile_at, x_of, y_of
from rts_gym.game.maps import open_map, read_terrain
from rts_gym.game.player_view import PlayerView
from rts_gym.game.start import Terms
from rts_gym.game.state import Order
from rts_gym.game.terrain import GameMap, Terrain
from rts_gym.game.tick import advance
from rts_gym.rules import load_rules

ANNEX = 14  # rows below the terrain, for the two bases that a game needs


def with_annex(terrain: Any) -> GameMap:
    height, width = terrain.shape
    ground = np.full((height + ANNEX, max(width, 32)), Terrain.ROCK, np.uint8)
    ground[:height, :width], ground[height + 1 :] = terrain, Terrain.GRASS
    starts = np.array([(2, height + 4), (24, height + 4)])
    return open_map(GameMap(ground, starts, np.array([], np.int64))).draw(0)


def walked_length(game_map: GameMap, start: tuple[int, int], goal: tuple[int, int]) -> float:
    """Infinite if the walker gives up."""
    batch = Batch(1, load_rules())
    batch.start(0, game_map, 0, (Side(None, 0, Terms()), Side(None, 1, Terms())))
    view, walker = PlayerView(batch.games, 0, 0, batch.rules, 0), batch.games[0].players[0].units[3]
    view.set_habits(harvest=False)
    view.command(walker.id, Order.MOVE, goal)
    lift(batch.games[0], walker, tile_at(*start))
    length, here = 0.0, start
    while walker.order == Order.MOVE and not batch.games[0].over:
        advance(batch.games, 8)  # less than a step
        there = x_of(int(walker.tile)), y_of(int(walker.tile))
        length, here = length + math.dist(here, there), there
    return length if here == goal else math.inf


def lift(game: Any, walker: Any, tile: int) -> None:
    """Take the newest unit off the map, so that it comes out on `tile`."""
    cells = game.players[0].cells
    cells[cells == 3] = walker.next_in_cell
    game.occupants[0, walker.tile] = 0
    walker.inside, walker.tile = True, tile


def main(terrain_file: Path, scenario_file: Path) -> None:
    game_map = with_annex(read_terrain(terrain_file))
    lengths = []
    for line in scenario_file.read_text().splitlines()[1:]:
        if line.strip():
            *ends, optimum = line.split()[4:]
            x, y, goal_x, goal_y = map(int, ends)
            lengths.append((walked_length(game_map, (x, y), (goal_x, goal_y)), float(optimum)))
    walked, optimal = np.array(lengths).T
    excess = 100 * (walked - optimal) / optimal.clip(1)
    print(
        f"{terrain_file.name}: {len(walked)} problems, {np.isfinite(walked).sum()} reached, "
        f"{(abs(excess) < 0.01).sum()} optimal; longer by {excess.mean():.2f} % on average "
        f"and {excess.max():.2f} % at worst"
    )


if __name__ == "__main__":
    typer.run(main)
