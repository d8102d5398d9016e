"""Each of the engine's commands through the heads of RTS-FullUnits-v0."""

import numpy as np
import pytest
from envs.commanding import Command, make, rush
from staging import Stage

from rts_gym.game.grid import tile_at
from rts_gym.game.state import Order
from rts_gym.rules.tables import Resource


@pytest.mark.parametrize("order", ["move", "attack_move", "patrol"])
@pytest.mark.parametrize(("seat", "goal"), [(0, (7, 9)), (1, (56, 54))])
def test_one_unit_goes_to_a_tile_as_its_seat_sees_it(order, seat, goal):
    stage = Stage()
    chosen, other = stage.army(seat, "footman", 2, (30, 30))
    game = Command(stage, seat)
    assert game.give(order, f"by_{game.row(chosen)}", "at_tile", "x_7", "y_9") == ""
    assert (chosen.order, chosen.record.goal) == (Order[order.upper()], tile_at(*goal))
    stage.run(120)
    assert (other.order, other.place) == (Order.STOP, (31, 30))


@pytest.mark.parametrize(
    ("who", "obeying"),
    [
        ("usual", "fak"),
        ("soldiers", "fak"),
        ("idle_soldiers", "fa"),
        ("workers", "pp"),
        ("idle_workers", "p"),
        ("every_archer", "a"),
        ("nearest", "f"),
    ],
)
def test_groups(who, obeying):
    stage = Stage("f.a.k.p.p")
    game = Command(stage)
    for busy in stage.drawn[2:4]:
        busy.command(Order.PATROL, (20, 20))
    assert game.give("move", f"by_{who}", "at_tile", "x_0", "y_5") == ""
    assert "".join(unit.name[0] for unit in stage.drawn if unit.order == Order.MOVE) == obeying


def test_stand_ground_and_stop():
    game = Command(stage := Stage("f"))
    for order in (Order.STAND_GROUND, Order.STOP):
        assert (game.give(order.name.lower()), stage.drawn[0].order) == ("", order)


@pytest.mark.parametrize(
    ("where", "place"), [("home", "home"), ("usual", "rally"), ("enemy_home", "enemy_home")]
)
def test_named_places(where, place):
    game = Command(stage := Stage("f"))
    game.give("move", f"at_{where}")
    assert stage.drawn[0].record.goal == tile_at(*getattr(stage.view(), place))


def test_an_attack_is_on_the_enemy_named_or_else_the_nearest():
    game = Command(stage := Stage("P.a..P"))
    near, archer, far = stage.drawn
    for choices, victim in [
        ((), near),
        ((f"at_{game.row(far)}",), far),
        (("at_tile", "x_1"), near),
        (("at_tile", "x_9"), far),
    ]:
        assert (game.give("attack", *choices), archer.record.target) == ("", victim.id)


def test_an_enemy_out_of_sight_can_be_sought_but_not_attacked():
    game = Command(stage := Stage("P..f\n\n\n\n\n\n\n\n\n\n\n\nP..p"))
    lost, footman, *_ = stage.drawn
    footman.command(Order.MOVE, (12, 0))
    stage.run(200)
    assert game.give("attack", f"at_{game.row(lost)}") == "bad_target"
    assert game.give("attack_move", f"at_{game.row(lost)}") == ""
    assert footman.record.goal == tile_at(0, 0)


def test_harvesting_is_at_the_mine_or_tree_nearest_to_the_place():
    stage = Stage("$.....p..T.........T...$")
    game, worker = Command(stage), stage.drawn[0]
    by = f"by_{game.row(worker)}"
    for x, mine in [(3, 0), (20, 1)]:
        game.give("harvest_gold", by, "at_tile", f"x_{x}")
        assert (worker.record.resource, worker.record.mine) == (Resource.GOLD, mine)
    for choices, x in [((), 9), (("at_tile", "x_19"), 19), (("at_tile", "x_17"), 19)]:
        game.give("harvest_wood", by, *choices)
        assert (worker.record.resource, worker.record.goal) == (Resource.WOOD, tile_at(x, 0))


@pytest.mark.parametrize(("seat", "corner"), [(0, (20, 30)), (1, (41, 31))])
def test_a_building_goes_on_the_tile_named_and_can_be_cancelled(seat, corner):
    game = Command(stage := Stage(), seat)
    assert not game.allows("cancel")
    assert game.give("build_barracks", "at_tile", "x_20", "y_30") == ""
    stage.run_until(lambda: stage.units(seat, "barracks"), step=30)
    assert stage.units(seat, "barracks")[0].place == corner
    assert np.argwhere(game.look()["planes"][8, 25:40])[0].tolist() == [5, 20]
    assert not game.allows("build_farm")  # the only worker is inside
    assert (game.give("cancel"), stage.units(seat, "barracks")) == ("", [])


@pytest.mark.parametrize("seat", [0, 1])
def test_a_building_that_does_not_fit_goes_nearby(seat):
    game = Command(stage := Stage(), seat)
    assert game.give("build_barracks", "at_tile", "x_63", "y_63") == ""
    assert stage.units(seat, "peasant")[0].order == Order.BUILD


def test_the_building_named_makes_the_product():
    game = Command(stage := Stage("h"))
    first, second = stage.units(0, "hall")
    assert game.give("train_peasant", f"by_{game.row(second)}") == ""
    assert (first.order, second.order) == (Order.STOP, Order.PRODUCE)
    assert game.give("train_peasant", f"by_{game.row(second)}") == "busy"
    assert (game.give("train_peasant"), first.order) == ("", Order.PRODUCE)
    assert game.give("cancel", f"by_{game.row(second)}") == ""
    assert (first.order, second.order) == (Order.PRODUCE, Order.STOP)


def test_research_and_upgrades():
    game = Command(stage := Stage())
    stage.fund()
    stage.place(0, "blacksmith", (10, 10))
    assert game.give("upgrade_to_keep") == "needs_prerequisite"
    stage.place(0, "barracks", (20, 10))
    assert (game.give("upgrade_to_keep"), game.give("research_sword_1")) == ("", "")
    assert stage.view().coming("keep") == stage.view().coming("sword_1") == 1


def test_repair():
    game = Command(stage := Stage("h....p"))
    hall, worker = stage.drawn
    assert not game.allows("repair")
    hall.record.hp = 100
    for where in ("at_usual", f"at_{game.row(hall)}"):
        assert game.give("repair", f"by_{game.row(worker)}", where) == ""
        assert (worker.order, worker.record.target) == (Order.REPAIR, hall.id)
        worker.command(Order.STOP)


def test_spells():
    game = Command(stage := Stage("f"))
    assert not game.allows("cast")
    paladin, mage = stage.place(0, "paladin", (20, 0)), stage.place(0, "mage", (20, 20))
    stage.drawn[0].record.hp = 10
    assert game.give("cast", "by_every_paladin") == ""
    assert (paladin.order, paladin.record.target) == (Order.CAST, stage.drawn[0].id)
    assert game.give("cast", "by_every_mage", "at_tile", "x_40", "y_40") == "bad_place"
    assert game.give("cast", "by_every_mage", "at_tile", "x_26", "y_20") == ""
    assert game.entity(mage)["mana"] < game.entity(paladin)["mana"]


@pytest.mark.parametrize(
    ("choices", "refusal", "counted"),
    [
        (("train_footman",), "needs_maker", 1),
        (("attack",), "bad_target", 1),
        (("cast",), "no_such_unit", 1),
        (("train_peasant", "by_own_50"), "no_such_unit", 1),
        (("train_peasant", "by_soldiers"), "no_such_unit", 1),
        (("train_peasant", "at_enemy_0"), "bad_target", 1),
        (("train_peasant", "x_64"), "bad_place", 1),
        (("move", "by_own_1"), "unable", 0),  # the farm
        (("train_peasant", "by_workers"), "unable", 0),
    ],
)
def test_a_refused_action_changes_nothing(choices, refusal, counted):
    game = Command(stage := Stage(), map=["small", "medium"])
    assert game.give(*choices) == refusal
    assert (stage.player().tally.commands, stage.player().tally.illegal_actions) == (0, counted)


@pytest.mark.parametrize(("habits", "gold"), [(False, 2000), (True, 2100)])
def test_workers_harvest_unasked_only_with_habits(habits, gold):
    env = make(habits=habits, ticks_per_step=600, opponent="passive")
    env.reset(seed=0)
    env.step(env.action_of())
    assert min(env.core.batch.games[0].players[env.core.seats[0]].gold, 2100) == gold


def test_a_game_can_be_won_from_both_seats_by_the_ordinary_choices():
    env, seats = make(opponent="passive", planes=False, ticks_per_step=60), set()
    for seed in range(4):
        observation, info = env.reset(seed=seed)
        while "outcome" not in info:
            observation, *_, info = env.step(rush(env, observation, info["action_mask"]))
        assert (info["outcome"], info["illegal_actions"]) == ("win", 0)
        seats.add(info["seat"])
    assert seats == {0, 1}


@pytest.mark.parametrize(
    "action", [[45, 0, 0, 0, 0], [0, 0, 0, 0, 64], [0, -1, 0, 0, 0], [0] * 4, [0.0] * 5, 0, None]
)
def test_a_bad_action_is_an_error_and_the_game_goes_on(action):
    env = make()
    env.reset(seed=0)
    with pytest.raises(ValueError, match="action"):
        env.step(action)
    assert env.step(np.zeros(5, np.uint8))[4]["tick"] == 30


@pytest.mark.parametrize(("choices", "message"), [(["fly"], "fly"), (["x_1", "x_2"], "head 'x'")])
def test_bad_names_are_an_error(choices, message):
    with pytest.raises(ValueError, match=message):
        make().action_of(*choices)
