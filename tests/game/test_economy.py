"""Harvesting, and the skill that keeps workers at it."""

import pytest
from staging import Stage

from rts_gym.game.commands import Refusal
from rts_gym.game.state import Order
from rts_gym.game.terrain import Terrain

# Three steps between the hall and the mine.
MINE = """
    h...p...$
    """
FOREST = """
    h...pT
    """
MINE_AT, TREE_AT = (8, 0), (5, 0)


def deliveries(stage, resource, ticks):
    """The tick and the size of each."""
    found, player = [], stage.player()
    for _ in range(ticks):
        before = player[resource]
        stage.run(1)
        if player[resource] != before:
            found.append((stage.tick, player[resource] - before))
    return found


def working(picture, at, **options):
    stage = Stage(picture, **options)
    assert not stage.drawn[1].command(Order.HARVEST, at)
    return stage, stage.drawn[1]


def harvesters(stage):
    units = stage.player().units
    resources = units["resource"][units["order"] == Order.HARVEST].tolist()
    return resources.count(1), resources.count(2)


def test_a_round_trip_for_gold_takes_396_ticks():
    stage, _ = working(MINE, MINE_AT)
    assert deliveries(stage, "gold", 1100) == [(247 + 396 * trip, 100) for trip in range(3)]


def test_a_tree_takes_1200_ticks_and_yields_one_load():
    stage, peasant = working(FOREST, TREE_AT)
    assert deliveries(stage, "wood", 3000) == [(1202, 100)]
    assert stage.view().terrain[0, 5] == Terrain.GRASS
    assert peasant.order == Order.STOP


def test_repeating_the_order_to_chop_neither_slows_nor_speeds_it():
    stage, peasant = working(FOREST, TREE_AT)
    while stage.player().wood == 1000:
        peasant.command(Order.HARVEST, TREE_AT)
        stage.run(7)
        assert stage.tick < 1300
    assert stage.tick >= 1200


def test_a_chopper_goes_on_to_the_next_tree():
    stage, _ = working("h...pT\n\n\n\n\n\n..........T", TREE_AT)
    assert len(deliveries(stage, "wood", 3500)) == 2


def test_a_mine_yields_what_it_holds_and_vanishes():
    stage, peasant = working(MINE, MINE_AT, mine_gold=250)
    assert [size for _, size in deliveries(stage, "gold", 2000)] == [100, 100, 50]
    assert (stage.view().terrain[:3, 8:11] == Terrain.GRASS).all()
    assert peasant.command(Order.HARVEST, MINE_AT) == Refusal.BAD_PLACE


def test_any_number_mine_at_once():
    stage = Stage(MINE, mine_gold=50_000)
    miners = [stage.place(0, "peasant", (4 + n % 4, 1 + n // 4)) for n in range(20)]
    for miner in miners:
        miner.command(Order.HARVEST, MINE_AT)
    stage.run(4000)
    assert stage.player().gold - 2000 >= 0.85 * 20 * 100 * 4000 / 396


@pytest.mark.parametrize(
    ("owned", "handicap", "gold", "wood"),
    [
        (["keep"], 0, 110, 100),
        (["keep", "castle"], 0, 120, 100),
        (["lumber_mill", "lumber_mill"], 0, 100, 125),
        ([], 0.3, 70, 70),
        (["keep"], -1, 220, 200),
        ([], 1, 0, 0),
    ],
)
def test_the_best_bonus_and_the_handicap_scale_each_load(owned, handicap, gold, wood):
    for picture, at, resource, size in (
        (MINE, MINE_AT, "gold", gold),
        (FOREST, TREE_AT, "wood", wood),
    ):
        stage, peasant = working(picture, at, handicap=handicap)
        for number, name in enumerate(owned):
            stage.place(0, name, (5 * number, 40))
        before = stage.player()[resource]
        stage.run_until(lambda peasant=peasant: peasant.record.load, step=1)
        stage.run_until(lambda peasant=peasant: not peasant.record.load)
        assert stage.player()[resource] - before == size


def test_a_handicap_that_would_take_gold_away_is_refused():
    with pytest.raises(ValueError, match="handicap"):
        Stage(handicap=1.5)


def test_a_mill_takes_wood_and_no_gold():
    stage = Stage("....p...$\n\n\n\n\n....pT")
    stage.place(0, "lumber_mill", (0, 3))
    stage.drawn[0].command(Order.HARVEST, MINE_AT)
    stage.drawn[1].command(Order.HARVEST, (5, 5))
    assert deliveries(stage, "gold", 1300)[0][0] > 1000  # carried to the far hall
    assert stage.player().wood == 1125


def test_a_miner_whose_depot_falls_goes_to_another():
    stage, peasant = working(MINE, MINE_AT)
    stage.run(220)
    stage.drawn[0].remove()
    stage.run_until(lambda: stage.player().gold == 2100)
    assert peasant.place[1] > 50


@pytest.mark.parametrize(("percent", "miners"), [(0, 0), (30, 3), (100, 10)])
def test_idle_workers_settle_at_the_wanted_ratio(percent, miners):
    stage = Stage("h...pppp.$\n....ppppp\n\n\n\n\nTTTTTTTTTTTTTT\nTTTTTTTTTTTTTT", habits=True)
    stage.run(30)
    assert harvesters(stage) == (7, 3)
    stage.view().set_gold_percent(percent)
    stage.run(1000)
    assert harvesters(stage) == (miners, 10 - miners)


def test_workers_chop_when_the_gold_is_gone():
    stage = Stage(MINE + "\n\n\n\n\n    TTTTTT", habits=True, mine_gold=100)
    stage.view().set_gold_percent(100)
    stage.run_until(lambda: stage.player().wood > 1000, step=30)


def test_workers_pass_over_a_mine_that_cannot_be_reached():
    picture = """
        h...p@$..@
        .....@...@
        .....@...@
        .....@@@@@
        ..............$
        """
    stage = Stage(picture, habits=True)
    stage.run_until(lambda: stage.player().gold > 2000, limit=1000, step=30)


def test_a_worker_that_is_walled_in_does_not_keep_others_from_the_trees():
    picture = """
        p@h
        @@.......TTTTTT
        """
    stage = Stage(picture, habits=True)
    stage.units(0, "peasant")[0].remove()
    stage.view().set_gold_percent(0)
    stage.place(0, "peasant", (7, 2))
    stage.run_until(lambda: stage.player().wood > 1000, limit=2000, step=30)


@pytest.mark.parametrize(("is_watched", "is_repaired"), [(False, True), (True, False)])
def test_workers_repair_what_the_enemy_has_left_alone(is_watched, is_repaired):
    stage = Stage(MINE, habits=True, fog=False)
    stage.drawn[0].record.hp = 1100
    if is_watched:
        watcher = stage.place(1, "footman", (0, 8))
        watcher.command(Order.STAND_GROUND)
        watcher.record.hp = 1000  # to outlast the hall's arrows
    stage.run(1500)
    assert (stage.drawn[0].hp == 1200) == is_repaired
