"""Safe sites, helpers, queues of requests, and miners who move to a new hall."""

import math
from collections import Counter

import pytest
from staging import Stage

from rts_gym.errors import InputError
from rts_gym.game.commands import Refusal
from rts_gym.game.grid import tile_at, x_of, y_of
from rts_gym.game.skills.sites import LOST_SITE_TICKS
from rts_gym.game.state import Order

SPOT = 30, 30


def tiles_to_site(stage, place):
    """From a place to where `make` puts a farm that is wanted there."""
    stage.fund()
    builder = stage.place(0, "peasant", (10, 40))
    assert not stage.view().make("farm", place)
    [site] = [unit.record.goal for unit in stage.units(0) if unit.order == Order.BUILD]
    for unit in stage.units(0, "peasant"):
        unit.command(Order.STOP)
    builder.remove()
    return gap_between(int(site), 2, tile_at(*place))


def gap_between(square, side, tile):
    x, y, other_x, other_y = x_of(square), y_of(square), x_of(tile), y_of(tile)
    across, down = (max(a - b, b - a - side + 1, 0) for a, b in ((x, other_x), (y, other_y)))
    return math.hypot(across, down)


@pytest.mark.parametrize("name", ["guard_tower", "hall", "footman"])
@pytest.mark.parametrize("is_seen", [True, False])
def test_a_site_keeps_clear_of_the_dangers_that_are_known(name, is_seen):
    stage = Stage(fog=not is_seen)
    stage.place(1, name, SPOT)
    assert (tiles_to_site(stage, SPOT) > 5) == is_seen


def test_a_site_keeps_clear_of_the_enemys_first_hall_unseen():
    stage = Stage()
    assert tiles_to_site(stage, stage.view().enemy_home) > 8


def test_nothing_is_founded_for_a_while_where_a_site_was_lost():
    stage = Stage()
    stage.place(0, "peasant", (29, 30)).command(Order.BUILD, SPOT, "farm")
    stage.run(2)
    raider = stage.place(1, "guard_tower", (34, 30))
    stage.run_until(lambda: stage.player().tally.sites_lost)
    raider.remove()
    assert not stage.view().enemies
    assert tiles_to_site(stage, SPOT) >= 5
    stage.run(LOST_SITE_TICKS)
    assert tiles_to_site(stage, SPOT) == 0


@pytest.mark.parametrize(
    ("name", "helpers", "expected"), [("barracks", 0, 0), ("barracks", 2, 2), ("farm", 2, 0)]
)
def test_helpers_hasten_anything_that_takes_longer_than_a_farm(name, helpers, expected):
    stage = Stage("pppp")
    stage.view().set_site_helpers(helpers)
    stage.drawn[0].command(Order.BUILD, (1, 2), name)
    stage.run(120)
    assert sum(unit.order == Order.REPAIR for unit in stage.drawn) == expected
    ticks = 120 + stage.run_until(lambda: not stage.view().coming(name), step=10)
    assert (ticks < stage.rules.spec.products[name].cost.ticks) == (expected > 0)


@pytest.mark.parametrize(("gold", "moved"), [(50_000, 4), (2000, 0)])
def test_miners_spread_to_a_new_hall_whose_mine_is_worth_the_walk(gold, moved):
    stage = Stage("h........$" + "." * 20 + "$", habits=True, fog=False, mine_gold=50_000)
    stage.view().set_gold_percent(100)
    stage.units(0, "peasant")[0].remove()
    stage.game.mines["gold"][1] = gold
    miners = [stage.place(0, "peasant", (n, 5)) for n in range(12)]
    stage.run(600)
    assert {int(unit.record.mine) for unit in miners} == {0}
    stage.place(0, "hall", (38, 0))
    stage.run(900)
    assert Counter(int(unit.record.mine) for unit in miners)[1] == moved


def test_a_queue_saves_for_its_earlier_requests():
    stage = Stage()
    queue = stage.view().queue([("barracks", 1, None), ("peasant", 2, None)])
    for gold, wood, coming in [(600, 1000, {}), (1100, 0, {"peasant": 1})]:
        stage.fund(gold=gold, wood=wood)
        stage.view().make_in_order(queue)
        assert +Counter(stage.view().counts_coming) == coming


def test_a_queue_passes_over_what_is_locked_and_stops_at_the_total():
    stage = Stage("ppp")
    stage.fund(gold=5000)
    queue = stage.view().queue([("knight", 9, None), ("farm", 3, SPOT), ("peasant", 1, None)])
    for _ in range(2):
        stage.view().make_in_order(queue)
        assert +Counter(stage.view().counts_coming) == {"farm": 2}


def test_a_request_with_no_site_is_tried_again_at_the_next_decision():
    stage = Stage("." * 20 + "$", fog=False)
    stage.fund()
    guard, queue = stage.place(1, "footman", (24, 1)), stage.view().queue([("hall", 2, None)])
    assert stage.view().make("hall") == Refusal.BAD_PLACE
    stage.view().make_in_order(queue)
    guard.remove()
    stage.view().make_in_order(queue)
    assert stage.view().coming("hall") == 1


def test_the_share_of_miners_follows_what_a_queue_lacks():
    stage = Stage("p" * 12)
    stage.fund(gold=0, wood=250)
    view = stage.view()
    wishes = [("barracks", 3, None)], [], [("peasant", 30, None)]
    for_wood, usual, for_gold = (view.gold_percent_for(view.queue(each), 60) for each in wishes)
    assert for_wood < usual == 60 < for_gold


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        (("dragon", 1, None), "dragon"),
        (("farm", -1, None), "total must be from 0 to 999"),
        (("farm", 1, (64, 0)), "x must be from 0 to 63"),
        (("farm", 1), "a request is"),
    ],
)
def test_a_bad_request_is_refused_by_its_cause(request_, message):
    with pytest.raises(InputError, match=message):
        Stage().view().queue([request_])
