"""Building, repairing, training and research."""

import pytest
from staging import Stage

from rts_gym.game.commands import Refusal
from rts_gym.game.state import ARMY, MAX_UNITS, Order
from rts_gym.game.terrain import Terrain
from rts_gym.rules import load_rules

SPEC = load_rules().spec


def purse(stage):
    return stage.player().gold, stage.player().wood


def with_site(picture="p"):
    """A farm has just been begun."""
    stage = Stage(picture)
    assert not stage.drawn[0].command(Order.BUILD, (1, 0), "farm")
    stage.run(1)
    return stage, stage.drawn[0], stage.units(0, "farm")[-1]


def with_everything(but=None):
    stage = Stage("\n".join(["." * 40 + "WWW"] * 57))
    stage.fund()
    names = [name for name in SPEC.buildings if but not in stage.rules.lineage(name)]
    for number, name in enumerate(names):
        stage.place(0, name, (37 if name == "shipyard" else number % 5 * 6, number // 5 * 6))
    return stage


def test_a_building_is_paid_for_when_its_builder_arrives():
    stage = Stage("p")
    stage.drawn[0].command(Order.BUILD, (11, 0), "farm")
    stage.run(160)
    assert purse(stage) == (2000, 1000)
    assert (stage.view().gold, stage.view().wood, stage.view().coming("farm")) == (1500, 750, 1)
    stage.run(1)
    assert purse(stage) == (stage.view().gold, stage.view().wood) == (1500, 750)


def test_a_builder_that_finds_the_money_spent_gives_up():
    stage = Stage("p")
    stage.drawn[0].command(Order.BUILD, (11, 0), "farm")
    stage.fund(gold=499)
    stage.run(200)
    assert (stage.view().gold, stage.view().coming("farm")) == (499, 0)


def test_the_builder_stays_inside_while_hit_points_grow():
    stage, builder, farm = with_site()
    stage.run(301)
    assert (farm.hp, stage.view().spare_food) == (201, 3)
    assert builder.command(Order.MOVE, (5, 5)) == Refusal.BUSY
    farm.record.hp -= 50
    assert stage.run_until(lambda: not farm.record.unfinished) == 299
    assert (farm.hp, stage.view().spare_food) == (350, 7)
    stage.run(1)
    assert not builder.record.inside


def test_a_helper_halves_the_time_for_free():
    stage, _, farm = with_site("p..p")
    stage.drawn[1].command(Order.REPAIR, subject=farm)
    assert 275 <= stage.run_until(lambda: not farm.record.unfinished) <= 305
    assert (farm.hp, purse(stage)) == (400, (1500, 750))


@pytest.mark.parametrize(("is_cancelled", "left"), [(True, (1875, 937)), (False, (1500, 750))])
def test_a_lost_site_frees_its_builder_and_ground(is_cancelled, left):
    stage, builder, farm = with_site()
    if is_cancelled:
        farm.command(Order.CANCEL)
    else:
        farm.remove()
    stage.run(2)
    assert (purse(stage), farm.alive, builder.record.inside) == (left, False, False)
    assert stage.view().terrain[0, 1] == Terrain.GRASS


def test_friends_make_way_for_a_site():
    stage = Stage("pfff\n.fff\n.fff")
    stage.drawn[0].command(Order.BUILD, (1, 0), "barracks")
    stage.run(2)
    assert len(stage.units(0, "barracks")) == 1
    assert not any(footman.record.inside for footman in stage.drawn[1:])
    assert all(x in (0, 4, 5) or y > 2 for x, y in (unit.place for unit in stage.drawn))


def test_an_enemy_on_the_site_stops_the_building():
    stage = Stage("p.P")
    stage.drawn[0].command(Order.BUILD, (1, 0), "farm")
    stage.run(5)
    assert (purse(stage), stage.view().coming("farm")) == ((2000, 1000), 0)


def test_a_repair_gives_4_hit_points_a_swing_for_1_gold_and_1_wood():
    stage = Stage("h...p")
    hall, peasant = stage.drawn
    hall.record.hp = 1160
    peasant.command(Order.REPAIR, subject=hall)
    assert stage.run_until(lambda: peasant.order == Order.STOP) == 1 + 10 * 25
    assert (hall.hp, purse(stage)) == (1200, (1990, 990))


def test_repair_stops_with_the_money():
    stage = Stage("h...p")
    hall, peasant = stage.drawn
    hall.record.hp = 100
    stage.fund(wood=2)
    peasant.command(Order.REPAIR, subject=hall)
    stage.run(500)
    assert (hall.hp, stage.player().wood) == (108, 0)


@pytest.mark.parametrize("name", SPEC.products)
def test_everything_can_be_made_for_its_price_and_time(name):
    stage, cost = with_everything(), SPEC.products[name].cost
    for upgrade in set(SPEC.products[name].requires) & set(SPEC.upgrades):
        stage.research(0, upgrade)
    count = stage.view().count(name)
    assert not stage.view().make(name, near=(30, 45))
    stage.run_until(lambda: stage.player().gold < 100_000)
    assert purse(stage) == (100_000 - cost.gold, 100_000 - cost.wood)
    stage.run(cost.ticks - 1)
    assert (stage.view().count(name), stage.view().coming(name)) == (count, 1)
    stage.run(1)
    assert (stage.view().count(name), stage.view().coming(name)) == (count + 1, 0)


@pytest.mark.parametrize(
    ("name", "missing"),
    [
        ("keep", "barracks"),
        ("castle", "stables"),
        ("stables", "keep"),
        ("knight", "blacksmith"),
        ("paladin", "church"),
        ("battleship", "keep"),
        ("bombard", "castle"),
        ("sword_2", "sword_1"),
    ],
)
def test_nothing_is_made_without_its_prerequisites(name, missing):
    assert with_everything(but=missing).view().make(name) == Refusal.NEEDS_PREREQUISITE


def test_an_upgraded_hall_keeps_its_damage_and_its_uses():
    stage = Stage()
    stage.fund()
    stage.place(0, "barracks", (0, 0))
    hall = stage.units(0, "hall")[0]
    hall.record.hp = 1000
    stage.view().make("keep")
    assert stage.view().make("peasant") == Refusal.NEEDS_MAKER
    stage.run(1200)
    assert (hall.name, hall.hp, stage.view().count("hall")) == ("keep", 1200, 1)
    assert not stage.view().make("peasant")


@pytest.mark.parametrize("name", ["footman", "sword_1", "castle"])
def test_cancelling_refunds_all(name):
    stage = with_everything()
    spare_food = stage.view().spare_food
    stage.view().make(name)
    stage.run(100)
    (maker,) = (unit for unit in stage.units(0) if unit.order == Order.PRODUCE)
    assert not maker.command(Order.CANCEL)
    assert (purse(stage), stage.view().spare_food) == ((100_000, 100_000), spare_food)
    assert not stage.view().make(name)


def test_research_is_done_once_and_helps_its_owner_only():
    stage = with_everything()
    stage.place(0, "blacksmith", (0, 40))
    stage.view().make("shield_1")
    assert stage.view().make("shield_1") == Refusal.NO_CHANGE
    stage.run(1200)
    assert stage.view().make("shield_1") == Refusal.NO_CHANGE
    footman = stage.rules.kind("footman")
    assert [player.kinds[footman].armour for player in stage.game.players] == [4, 2]


def test_the_first_farm_feeds_four_more():
    stage = Stage()
    for _ in range(4):
        assert not stage.view().make("peasant")
        stage.run(270)
    assert stage.view().make("peasant") == Refusal.NEEDS_FOOD


def test_units_and_buildings_are_limited(toml_file):
    stage = Stage(rules=toml_file("units.peasant.eats = 0"))
    for number in range(MAX_UNITS - 2):
        stage.place(0, "peasant", (number % 50, number // 50))
        stage.place(0, "farm", (number % 25 * 2, 10 + number // 25 * 2))
    assert stage.view().make("farm") == Refusal.UNIT_LIMIT
    assert not stage.view().make("peasant")
    stage.run(270)
    assert stage.view().make("peasant") == Refusal.UNIT_LIMIT


def test_a_recruit_waits_for_room_and_any_door_will_do():
    picture = """
        p...@
        @...@
        @...@
        @@@@.@
        ....@
        """
    stage = Stage(picture)
    stage.fund()
    stage.place(0, "barracks", (1, 0))
    stage.view().release()
    for _ in range(2):
        stage.view().make("footman")
        stage.run(400)
    assert [(unit.place, unit.record.squad) for unit in stage.units(0, "footman")] == [
        ((4, 3), ARMY)
    ]
    stage.drawn[0].remove()
    stage.run(30)
    assert stage.view().count("footman") == 2


def test_make_holds_the_cost_and_keeps_a_ring_round_each_building():
    stage = Stage(map="medium", seed=1, habits=True)
    stage.fund(gold=500 * 12, wood=250 * 12)
    for _ in range(12):
        stage.run_until(lambda: not stage.view().make("farm"), step=30)
    assert stage.view().gold < 500 * 3
    stage.run(2000)
    corners = [farm.place for farm in stage.units(0, "farm")]
    assert len(corners) == 13
    for number, (x, y) in enumerate(corners):
        assert all(max(abs(x - i), abs(y - j)) > 2 for i, j in corners[:number])


def test_a_new_hall_goes_by_a_mine_that_has_none():
    stage = Stage(map="medium", seed=1)
    stage.fund()
    stage.view().make("hall")
    stage.run_until(lambda: stage.view().count("hall") == 2, step=60)
    first, second = (
        min(stage.view().mines, key=lambda mine: abs(mine.place[0] - x) + abs(mine.place[1] - y))
        for x, y in (hall.place for hall in stage.units(0, "hall"))
    )
    assert first != second
