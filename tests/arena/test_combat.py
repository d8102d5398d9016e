import pytest
from arena.fights import Stage, attack

from rts_gym.arena.orders import STOP, Direction, Verb, order_to
from rts_gym.arena.state import Ending


@pytest.mark.parametrize(
    ("attacker", "defender", "on_shields", "on_body"),
    [
        ("zealot", "zealot", 16, 14),  # armour counts against each of two hits
        ("dragoon", "zealot", 20, 10),  # explosive against small
        ("dragoon", "dragoon", 20, 19),
        ("vulture", "dragoon", 20, 5),  # concussive against large
        ("scout", "dragoon", 8, 7),
        ("scout", "carrier", 28, 20),  # its air weapon
        ("footman", "knight", 4, 4),  # the mean of the full game's dice
    ],
)
def test_a_blow_meets_shields_then_armour_and_size(attacker, defender, on_shields, on_body):
    for keeps_shields, expected in ((True, on_shields), (False, on_body)):
        stage = Stage([(attacker, 0, 0)], [(defender, 30, 0)])
        stage.east.shields[0] *= keeps_shields
        stage.run(1, [attack(0)])
        assert stage.wounds(stage.east) == [expected]


def test_a_blow_that_breaks_the_shields_passes_on_the_rest():
    stage = Stage([("dragoon", 0, 0)], [("zealot", 100, 0)])
    stage.east.shields[0] = 10
    stage.run(1, [attack(0)])
    assert (stage.wounds(stage.east), stage.east.shields[0]) == ([10 + 5], 0)


def test_a_weapon_strikes_once_a_cooldown():
    stage = Stage([("marine", 0, 0)], [("archon", 100, 0)])
    stage.run(45, [attack(0)])
    assert stage.wounds(stage.east) == [3 * 6]
    stage.run(1)
    assert stage.wounds(stage.east) == [4 * 6]


def test_a_unit_walks_into_range_and_no_further():
    stage = Stage([("marine", 0, 0)], [("archon", 200, 0)])
    stage.run(40, [attack(0)])
    assert stage.west.x[0] == 48


def test_an_attack_roots_a_unit_which_may_then_move_while_it_reloads():
    stage = Stage([("dragoon", 0, 0)], [("archon", 100, 0)])
    stage.run(1, [attack(0)])
    stage.run(6, [order_to(Verb.FLEE, 0)])
    assert stage.west.x[0] == 0
    stage.run(1)
    assert stage.west.x[0] == -20


def test_a_unit_that_waits_for_its_reload_takes_new_orders_at_once():
    stage = Stage([("dragoon", 0, 0)], [("archon", 100, 0)])
    stage.run(8, [attack(0)])
    stage.run(8, [order_to(Verb.MOVE, Direction.SOUTH)])
    assert stage.west.y[0] == 40


def test_directions_are_each_seats_own_and_the_field_has_edges():
    stage = Stage([("marine", 0, 0)], [("marine", 0, 0)])
    north = [order_to(Verb.MOVE, Direction.NORTH)]
    stage.run(400, north, north)
    assert (stage.west.y[0], stage.east.y[0]) == (-480, 480)


def test_splash_falls_by_rings_and_misses_the_air():
    crowd = [("archon", 200 + x, 0) for x in (0, 20, 40, 60, 61)] + [("scout", 200, 0)]
    stage = Stage([("reaver", 0, 0), ("archon", 200, 0)], crowd)
    stage.run(1, [attack(0)])
    assert stage.wounds(stage.east) == [100, 100, 50, 25, 0, 0]
    assert stage.wounds(stage.west) == [0, 0]


def test_a_tank_hurts_its_friends_and_cannot_hit_what_is_close():
    west = [("siege_tank", 0, 0), ("archon", 300, 0)]
    stage = Stage(west, [("archon", 63, 0), ("archon", 300, 0)])
    stage.run(8, [attack(0)])
    assert stage.wounds(stage.east) == [0, 0]
    stage.run(8, [attack(1)])
    assert (stage.wounds(stage.west), stage.wounds(stage.east)) == ([0, 70], [0, 70])


def test_an_order_to_attack_what_cannot_be_hit_is_a_stop():
    stage = Stage([("zealot", 0, 0)], [("scout", 100, 0)])
    stage.run(50, [attack(0)])
    assert (stage.west.x[0], stage.wounds(stage.east)) == (0, [0])


def test_units_that_kill_each_other_in_one_turn_draw():
    stage = Stage([("marine", 0, 0)], [("marine", 100, 0)])
    stage.run(1000, [attack(0)], [attack(0)])
    assert (stage.west.alive, stage.east.alive, stage.batch.outcome(0, 0)) == (0, 0, "draw")


def test_the_last_army_standing_wins():
    stage = Stage([("marine", 0, 0)], [("marine", 100, 0)])
    stage.run(1000, [STOP], [attack(0)])
    assert [stage.batch.outcome(0, seat) for seat in (0, 1)] == ["loss", "win"]


def test_a_fight_ends_when_the_survivors_cannot_hit_each_other():
    stage = Stage([("zealot", 0, 0)], [("corsair", 0, 0), ("zergling", 20, 0)])
    stage.run(1000, [attack(1)])
    assert (stage.fight.ending, stage.batch.outcome(0, 0)) == (Ending.HARMLESS, "draw")
    assert stage.fight.frame < 100


@pytest.mark.parametrize(
    ("time_limit", "ending", "frame"), [(4800, Ending.STANDOFF, 720), (50, Ending.TIME_LIMIT, 50)]
)
def test_a_fight_without_blows_ends(time_limit, ending, frame):
    tanks = [("siege_tank", -400, 0)], [("siege_tank", 400, 0)]
    stage = Stage(*tanks, agents=("kiter", "no-overkill"), time_limit=time_limit)
    stage.batch.advance()
    assert (stage.fight.ending, stage.fight.frame) == (ending, frame)
