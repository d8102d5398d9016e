"""Steps, routes and crowds. Nobody is stuck for good."""

import math

import numpy as np
import pytest
from game.audit import audit
from scipy.sparse import csgraph, dok_array
from staging import Stage

from rts_gym.game.state import Order
from rts_gym.game.terrain import Terrain


def arrival(stage, unit, goal, **options):
    """The tick at which the unit is free again at its goal."""
    assert not unit.command(Order.MOVE, goal)
    stage.run_until(lambda: unit.order == Order.STOP, **options)
    assert unit.place == goal
    return stage.tick


def wall(gap_rows, thickness=1):
    """From top to bottom at x = 25, with a gap."""
    return "\n".join("." * 25 + "@" * thickness * (y not in gap_rows) for y in range(64))


def block(stage, count, x, y, width, name="footman"):
    return [stage.place(0, name, (x + n % width, y + n // width)) for n in range(count)]


def keep_sending(stage, units, goals, has_arrived, limit):
    """As a squad does, order again those who have stopped short."""
    while stragglers := [unit for unit in units if not has_arrived(unit)]:
        assert stage.tick < limit, stragglers
        for unit in stragglers:
            if unit.order == Order.STOP:
                unit.command(Order.MOVE, goals[unit])
        stage.run(300)
    audit(stage.game)


@pytest.mark.parametrize(
    ("name", "ticks"),
    [("footman", 16), ("knight", 12), ("mage", 18), ("ballista", 32), ("flying_machine", 10)],
)
def test_a_diagonal_step_takes_root_two_as_long(name, ticks):
    for goal, step_ticks in ((10, 0), ticks), ((10, 10), round(ticks * math.sqrt(2))):
        stage = Stage()
        assert arrival(stage, stage.place(0, name, (0, 0)), goal) == 1 + 10 * step_ticks


def test_no_corner_is_cut():
    stage = Stage("f@")
    assert arrival(stage, stage.drawn[0], (1, 1)) == 1 + 2 * 16


def test_new_orders_do_not_shorten_a_step():
    stage = Stage("f")
    for _ in range(160):
        stage.drawn[0].command(Order.MOVE, (40, 0))
        stage.run(1)
    assert stage.drawn[0].place == (10, 0)


def test_flyers_cross_everything_and_share_tiles_with_walkers():
    stage = Stage(".T@Wf")
    assert arrival(stage, stage.place(0, "flying_machine", (0, 0)), (4, 0)) == 1 + 4 * 10


def test_ships_keep_to_the_water_and_walkers_to_the_land():
    stage = Stage("W.W.W\nW.W.W\nWWWWW\n.....\nf")
    assert arrival(stage, stage.place(0, "destroyer", (0, 0)), (4, 0)) == 1 + 8 * 16
    stage.drawn[0].command(Order.MOVE, (2, 2))
    stage.run(300)
    assert (stage.drawn[0].place, stage.drawn[0].order) == ((2, 3), Order.STOP)


def test_a_patrol_goes_to_and_fro():
    stage = Stage("f")
    stage.drawn[0].command(Order.PATROL, (5, 0))
    for end in [(5, 0), (0, 0)] * 2:
        stage.run_until(lambda end=end: stage.drawn[0].place == end, limit=120)


def shortest_lengths(is_open, start):
    graph, number = dok_array((is_open.size,) * 2), np.arange(is_open.size).reshape(is_open.shape)
    padded = np.pad(is_open, 1)
    for y, x in np.argwhere(is_open).tolist():
        for across, down in (1, 0), (0, 1), (1, 1), (-1, 1):
            if padded[np.ix_([y + 1, y + 1 + down], [x + 1, x + 1 + across])].all():
                graph[number[y, x], number[y + down, x + across]] = math.hypot(across, down)
    lengths = csgraph.dijkstra(graph.tocsr(), directed=False, indices=number[start[::-1]])
    return lengths.reshape(is_open.shape)


def test_a_lone_walker_takes_a_shortest_way():
    rng = np.random.default_rng(0)
    rows = rng.choice([".", "@"], (50, 50), p=[0.75, 0.25])
    rows[:3, :3] = "."
    picture = "\n".join(map("".join, rows))
    lengths = shortest_lengths(Stage(picture).view().terrain == Terrain.GRASS, (0, 0))
    for y, x in rng.choice(np.argwhere(np.isfinite(lengths[:50, :50])), 15).tolist():
        stage = Stage(picture)
        ticks = arrival(stage, stage.place(0, "footman", (0, 0)), (x, y), step=4)
        assert lengths[y, x] <= ticks / 16 <= 1.03 * lengths[y, x] + 0.3


def test_a_walker_finds_the_end_of_a_long_maze():
    walls = ["@" * 49 + ".@", "." + "@" * 50]
    rows = [row for number in range(20) for row in ("." * 50 + "@", walls[number % 2])]
    stage = Stage("\n".join(rows))
    ticks = arrival(stage, stage.place(0, "knight", (0, 0)), (0, 39), limit=13_000, step=12)
    assert ticks == pytest.approx(12 * (20 * 49 + 39), abs=13)


@pytest.mark.parametrize("x", [3, 40])
def test_a_walker_gets_as_near_as_it_can_to_an_unreachable_goal(x):
    stage = Stage("\n".join(["f", *("." * x + row for row in ("@@@", "@.@", "@@@"))]))
    stage.drawn[0].command(Order.MOVE, (x + 1, 2))
    stage.run_until(lambda: stage.drawn[0].order == Order.STOP, step=10)
    assert math.dist(stage.drawn[0].place, (x + 1, 2)) < 3


def test_a_walker_goes_round_a_building_that_closes_its_way():
    stage = Stage(wall({0, 1, 40}))
    footman = stage.place(0, "footman", (0, 0))
    footman.command(Order.MOVE, (50, 0))
    stage.run(100)
    stage.place(1, "farm", (25, 0))
    stage.run_until(lambda: footman.place == (50, 0), step=10)


def test_friends_pass_in_a_corridor():
    stage = Stage("f..f.p..f..f\n@@@@@@@@@@@@")
    first, last = stage.drawn[0], stage.drawn[-1]
    first.command(Order.MOVE, (14, 0))
    last.command(Order.MOVE, (0, 0))
    stage.run_until(lambda: (first.place, last.place) == ((14, 0), (0, 0)), limit=400)


def test_a_walker_that_an_enemy_blocks_gives_up():
    stage = Stage("f..P\n@@@@")
    stage.drawn[0].command(Order.MOVE, (10, 0))
    stage.run_until(lambda: stage.drawn[0].order == Order.STOP, limit=300)


def test_a_walled_in_worker_can_cut_its_way_out():
    stage = Stage("pT\n@@")
    stage.drawn[0].command(Order.HARVEST, (1, 0))
    stage.run_until(lambda: stage.player().wood > 1000, step=30)


@pytest.mark.parametrize(("rows", "length"), [({20}, 1), ({20}, 10), ({20, 21}, 10)])
def test_crowds_pass_head_on(rows, length):
    stage = Stage(wall(rows, length))
    east, west = block(stage, 30, 10, 18, 5), block(stage, 30, 45, 18, 5)
    goals = dict.fromkeys(east, (50, 20)) | dict.fromkeys(west, (8, 20))
    keep_sending(
        stage, [*goals], goals, lambda unit: math.dist(unit.place, goals[unit]) < 10, limit=4000
    )


@pytest.mark.parametrize(
    ("rows", "length", "limit", "is_drilled"),
    [
        ({29, 30, 31}, 4, 3000, False),
        ({29, 30, 31}, 4, 3000, True),
        ({30}, 12, 9000, False),
        ({30}, 12, 12_000, True),
    ],
)
def test_an_army_of_150_gets_through_a_choke(rows, length, limit, is_drilled):
    stage = Stage(wall(rows, length))
    stage.view().set_drilled(is_drilled)
    army = stage.army(0, "footman", 100, (5, 20), 10) + stage.army(0, "knight", 50, (5, 30), 10)
    stage.view().gather((50, 30))
    stage.run_until(lambda: all(unit.place[0] > 25 + length for unit in army), limit, step=150)
    stage.run(1500)
    assert sum(unit.order == Order.STOP for unit in army) > 140


def test_miners_share_a_corridor():
    picture = """
        h...@@@@@@@@$
        ....
        ....@@@@@@@@
        ....@@@@@@@@@@@
        """
    stage = Stage(picture)
    for number in range(8):
        stage.place(0, "peasant", (4 + number, 1)).command(Order.HARVEST, (12, 0))
    stage.run(6000)
    assert stage.player().gold - 2000 >= 0.75 * 8 * 100 * 6000 / (300 + 14 * 16)
