"""Long trips and unreachable goals: every order to move comes to an end."""

import numpy as np
import pytest
from staging import Stage

from rts_gym.game.grid import tile_at
from rts_gym.game.state import Order
from rts_gym.game.terrain import GameMap, Terrain


def stage_on(halls, rocks=()):
    terrain = np.full((64, 64), Terrain.GRASS, np.uint8)
    for rock in rocks:
        terrain[rock] = Terrain.ROCK
    return Stage(map=GameMap(terrain, np.array(halls), np.zeros((0, 3), np.int64)))


def walk(stage, seat, start, goal):
    """The places that a peasant passes, until its order ends."""
    walker, places = stage.place(seat, "peasant", start), []
    walker.command(Order.MOVE, goal)
    stage.run_until(
        lambda: places.append(walker.place) or walker.order == Order.STOP, 6000, step=15
    )
    walker.remove()
    return places


@pytest.mark.parametrize("rows", [range(20, 24, 2), range(0, 62, 2)], ids=["two farms", "a wall"])
def test_a_walker_goes_round_buildings_on_the_road(rows):
    stage = stage_on([(2, 20), (58, 20)])
    for row in rows:
        stage.place(0, "farm", (25, row))
    assert walk(stage, 0, (20, 22), (52, 22))[-1] == (52, 22)


def test_a_walker_does_not_turn_back_at_a_hairpin():
    stage = stage_on([(2, 34), (58, 2)], [np.s_[30, :40], np.s_[33, 12:40]])
    stage.place(0, "farm", (40, 29))
    assert walk(stage, 0, (34, 10), (8, 36))[-1] == (8, 36)


def test_between_close_halls_the_seats_take_mirrored_roads():
    halls = [(20, 30), (40, 30)]
    first = walk(stage_on(halls), 0, (2, 2), (31, 31))
    second = walk(stage_on(halls), 1, (61, 61), (32, 32))
    assert first == [(63 - x, 63 - y) for x, y in second]


@pytest.mark.parametrize("seed", range(12))
def test_an_order_into_any_obstacle_ends(seed):
    rng = np.random.default_rng(seed)
    for goal in rng.integers(-25, 26, (40, 2)):
        stage = Stage(map="medium", seed=seed)
        view = stage.view()
        goal = tuple(np.clip(goal + view.home, 0, 95).tolist())
        if stage.game.terrain[tile_at(*goal)] != Terrain.GRASS:
            assert walk(stage, 0, view.rally, goal)
