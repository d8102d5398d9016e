"""Each refusal, and that a refused command changes nothing."""

import pytest
from staging import Stage

from rts_gym.game.commands import Refusal
from rts_gym.game.digest import state_hash
from rts_gym.game.state import NOBODY, Order

PICTURE = """
    pf.F.T
    ....WW
    """


@pytest.fixture
def stage():
    stage = Stage(PICTURE + "\n" * 17 + "    $")
    for name, at in ("barracks", (10, 0)), ("mage", (0, 5)), ("flying_machine", (1, 5)):
        stage.place(0, name, at)
    stage.place(1, "gryphon_rider", (2, 2))
    return stage


def find(stage, name):
    """A name in capitals is the enemy's."""
    return stage.units(int(name.isupper()), name.lower())[-1]


REFUSED = [
    ("hall", Order.MOVE, (5, 5), NOBODY, Refusal.UNABLE),
    ("hall", Order.STAND_GROUND, None, NOBODY, Refusal.UNABLE),
    ("hall", Order.PRODUCE, None, "footman", Refusal.UNABLE),
    ("hall", Order.BUILD, (20, 20), "peasant", Refusal.UNABLE),
    ("peasant", Order.PRODUCE, None, "farm", Refusal.UNABLE),
    ("peasant", Order.BUILD, (20, 20), "keep", Refusal.UNABLE),
    ("footman", Order.BUILD, (20, 20), "farm", Refusal.UNABLE),
    ("footman", Order.HARVEST, (5, 0), NOBODY, Refusal.UNABLE),
    ("footman", Order.REPAIR, None, "hall", Refusal.UNABLE),
    ("footman", Order.CAST, (1, 1), NOBODY, Refusal.UNABLE),
    ("flying_machine", Order.ATTACK, None, "FOOTMAN", Refusal.UNABLE),
    ("footman", Order.ATTACK, None, NOBODY, Refusal.BAD_TARGET),
    ("footman", Order.ATTACK, None, "peasant", Refusal.BAD_TARGET),
    ("footman", Order.ATTACK, None, "GRYPHON_RIDER", Refusal.BAD_TARGET),
    ("peasant", Order.REPAIR, None, "footman", Refusal.BAD_TARGET),
    ("peasant", Order.REPAIR, None, 511, Refusal.BAD_TARGET),
    ("peasant", Order.HARVEST, (20, 20), NOBODY, Refusal.BAD_PLACE),
    ("peasant", Order.BUILD, (4, 0), "farm", Refusal.BAD_PLACE),
    ("peasant", Order.BUILD, (11, 1), "farm", Refusal.BAD_PLACE),
    ("peasant", Order.BUILD, (63, 30), "farm", Refusal.BAD_PLACE),
    ("peasant", Order.BUILD, (5, 20), "hall", Refusal.BAD_PLACE),
    ("peasant", Order.BUILD, (20, 20), "shipyard", Refusal.BAD_PLACE),
    ("mage", Order.CAST, (40, 40), NOBODY, Refusal.BAD_PLACE),
    ("barracks", Order.PRODUCE, None, "archer", Refusal.NEEDS_PREREQUISITE),
    ("barracks", Order.PRODUCE, None, "footman", Refusal.NEEDS_FOOD),
    ("barracks", Order.CANCEL, None, NOBODY, Refusal.NO_CHANGE),
]


@pytest.mark.parametrize(("name", "order", "place", "subject", "refusal"), REFUSED)
def test_a_refused_command_changes_nothing(stage, name, order, place, subject, refusal):
    if isinstance(subject, str) and order not in (Order.BUILD, Order.PRODUCE):
        subject = find(stage, subject)
    before = state_hash(stage.game)
    assert find(stage, name).command(order, place, subject) == refusal
    assert state_hash(stage.game) == before


@pytest.mark.parametrize(
    ("gold", "wood", "refusal"),
    [(499, 250, Refusal.NEEDS_GOLD), (500, 249, Refusal.NEEDS_WOOD), (500, 250, Refusal.NONE)],
)
def test_the_price_must_be_in_hand(stage, gold, wood, refusal):
    stage.fund(0, gold, wood)
    assert find(stage, "peasant").command(Order.BUILD, (20, 20), "farm") == refusal


def test_a_hall_may_stand_four_tiles_from_a_mine(stage):
    assert not find(stage, "peasant").command(Order.BUILD, (6, 20), "hall")


def test_only_own_living_units_take_orders(stage):
    footman = find(stage, "footman")
    footman.remove()
    heir = stage.place(0, "footman", (1, 0))
    assert heir.record == footman.record  # the same slot
    for unit_id in footman.id, find(stage, "FOOTMAN").id, NOBODY, 2**31 - 1:
        assert stage.view().command(unit_id, Order.STOP) == Refusal.NO_SUCH_UNIT


def test_ids_stay_positive_however_many_units_are_made(stage):
    stage.player().units_made = 2**21
    assert not stage.place(0, "footman", (20, 20)).command(Order.STOP)


def test_a_building_makes_one_thing_at_a_time():
    stage = Stage()
    hall = find(stage, "hall")
    assert not hall.command(Order.PRODUCE, subject="peasant")
    assert hall.command(Order.PRODUCE, subject="peasant") == Refusal.BUSY
    assert hall.command(Order.STOP) == Refusal.BUSY


def test_stopping_a_builder_frees_the_promised_money():
    stage = Stage("p")
    stage.drawn[0].command(Order.BUILD, (30, 0), "farm")
    stage.run(50)
    stage.drawn[0].command(Order.STOP)
    stage.run(600)
    assert (stage.view().gold, stage.view().coming("farm")) == (2000, 0)
    assert stage.drawn[0].place == (4, 0)


def test_the_hash_of_commands_tells_products_apart():
    hashes = set()
    for name in "farm", "barracks":
        stage = Stage("p")
        stage.drawn[0].command(Order.BUILD, (20, 20), name)
        hashes.add(stage.player().tally.commands)
    assert len(hashes) == 2
