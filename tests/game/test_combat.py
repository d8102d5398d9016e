"""Blows, missiles, towers and spells."""

import itertools

import pytest
from staging import Stage

from rts_gym.game.commands import Refusal
from rts_gym.game.state import Order

SEA = "\n".join(["...WWWWWWWWWWWWWWWWW"] * 6)


def hits(stage, victim, ticks):
    """The tick and the size of each wound. The victim is made whole after each."""
    full_hp, wounds = victim.hp, []
    for _ in range(ticks):
        stage.run(1)
        if victim.hp < full_hp:
            wounds.append((stage.tick, full_hp - victim.hp))
            victim.record.hp = full_hp
    return wounds


def duel(attacker, target, at=(1, 0), upgrades=((), ()), **options):
    """Only the attacker fights."""
    stage = Stage(**options)
    for seat, names in enumerate(upgrades):
        for name in names:
            stage.research(seat, name)
    stage.player(1).kinds["weapon"]["targets"] = 0
    striker, victim = stage.place(0, attacker, (0, 0)), stage.place(1, target, at)
    assert not striker.command(Order.ATTACK, subject=victim)
    return stage, striker, victim


SMITH = "sword_1", "sword_2", "shield_1", "shield_2"


@pytest.mark.parametrize(
    ("attacker", "target", "upgrades", "least", "most"),
    [
        ("footman", "footman", ((), ()), 4, 7),
        ("footman", "peasant", ((), ()), 5, 9),
        ("footman", "knight", ((), ()), 3, 5),
        ("footman", "farm", ((), ()), 2, 4),
        ("knight", "footman", ((), ()), 5, 10),
        ("knight", "knight", ((), ()), 4, 8),
        ("archer", "footman", ((), ()), 4, 7),
        ("archer", "footman", (("arrow_1", "arrow_2"), ()), 5, 9),
        ("peasant", "footman", ((), ()), 2, 3),
        ("footman", "footman", (SMITH, ()), 6, 11),
        ("footman", "footman", ((), SMITH), 2, 4),
    ],
)
def test_a_hit_does_half_to_all_of_its_damage(attacker, target, upgrades, least, most):
    stage, _, victim = duel(attacker, target, upgrades=upgrades)
    assert {size for _, size in hits(stage, victim, 2000)} == set(range(least, most + 1))


@pytest.mark.parametrize(
    ("name", "distance", "first", "period"),
    [("footman", 1, 9, 25), ("archer", 4, 10 + 4, 65), ("ballista", 8, 25 + 16, 200)],
)
def test_blows_land_after_windup_and_flight(name, distance, first, period):
    stage, _, victim = duel(name, "farm", (distance, 0))
    assert [tick for tick, _ in hits(stage, victim, 3 * period)] == [
        1 + first + period * number for number in range(3)
    ]


def test_giving_the_order_again_strikes_no_faster():
    stage, footman, farm = duel("footman", "farm")
    for _ in range(250):
        footman.command(Order.ATTACK, subject=farm)
        stage.run(1)
    assert 20 <= 400 - farm.hp <= 40


def test_two_who_strike_in_one_tick_both_die():
    stage = Stage("fF")
    for footman in stage.drawn:
        footman.record.hp = 1
    stage.run(20)
    assert not any(footman.alive for footman in stage.drawn)


def test_the_dead_do_not_finish_their_swing():
    stage, footman, farm = duel("footman", "farm")
    stage.run(5)
    footman.remove()
    stage.run(30)
    assert farm.hp == 400


def test_an_arrow_in_flight_outlives_its_archer():
    stage, archer, farm = duel("archer", "farm", (4, 0))
    stage.run(12)
    archer.remove()
    stage.run(30)
    assert farm.hp < 400


@pytest.mark.parametrize(("distance", "reacts"), [(4, True), (5, False)])
def test_an_idle_soldier_attacks_what_it_sees(distance, reacts):
    stage = Stage("f" + "." * (distance - 1) + "P")
    stage.run(300)
    assert stage.drawn[1].alive != reacts


def test_a_soldier_answers_shots_from_out_of_its_sight(toml_file):
    stage = Stage("f.......B", rules=toml_file("units.ballista.weapon.basic = 10"))
    stage.run_until(lambda: stage.drawn[1].hp < 110, limit=300)


def test_a_soldier_prefers_one_who_can_hit_back():
    stage = Stage("PfF")
    peasant, _, footman = stage.drawn
    stage.run(100)
    assert peasant.hp == 30
    assert footman.hp < 60


def test_standing_ground_strikes_but_does_not_chase():
    stage = Stage("Pf..P")
    beside, footman, further = stage.drawn
    footman.command(Order.STAND_GROUND)
    stage.run(500)
    assert (beside.alive, footman.place, further.hp) == (False, (1, 0), 30)


@pytest.mark.parametrize(("order", "fights"), [(Order.MOVE, False), (Order.ATTACK_MOVE, True)])
def test_only_an_attack_move_fights_on_the_way(order, fights):
    stage = Stage("f\n\n.......P")
    footman, peasant = stage.drawn
    footman.command(order, (20, 0))
    stage.run_until(lambda: footman.place == (20, 0))
    assert peasant.alive != fights


def test_a_target_that_vanishes_is_followed_to_where_it_was_last_seen():
    stage = Stage("f...K")
    footman, knight = stage.drawn
    footman.command(Order.ATTACK, subject=knight)
    knight.command(Order.MOVE, (50, 0))
    stage.run_until(lambda: footman.order == Order.STOP)
    assert 4 <= footman.place[0] < 20


def test_a_bolt_splashes_friend_and_foe_for_a_quarter():
    stage, _, centre = duel("ballista", "knight", (6, 1))
    foe, friend, far = (
        stage.place(seat, "peasant", at) for seat, at in [(1, (7, 2)), (0, (6, 0)), (1, (8, 1))]
    )
    stage.run(60)
    assert 38 <= 90 - centre.hp <= 76
    assert all(10 <= 30 - peasant.hp <= 20 for peasant in (foe, friend))
    assert far.hp == 30


def test_a_splash_hits_a_building_once():
    stage, _, hall = duel("ballista", "hall", (6, 0))
    assert all(30 <= size <= 60 for _, size in hits(stage, hall, 4000))


@pytest.mark.parametrize(("name", "dodges"), [("destroyer", True), ("archer", False)])
def test_a_shell_can_be_dodged_and_an_arrow_cannot(name, dodges):
    stage = Stage("W" if name == "destroyer" else "")
    stage.place(0, name, (0, 0))
    peasant = stage.place(1, "peasant", (4, 0))
    stage.run_until(lambda: stage.game.shot_count and stage.game.shots[0].released)
    peasant.command(Order.MOVE, (4, 10))
    stage.run(20)
    assert (peasant.hp == 30) == dodges


def test_a_ballista_backs_off_to_its_minimum_range():
    stage = Stage(".\n\n..bP")
    ballista, peasant = stage.drawn
    stage.run_until(lambda: not peasant.alive)
    assert ballista.place[0] == 1


@pytest.mark.parametrize(
    ("tower", "distance", "is_hit"),
    [
        *[("guard_tower", tiles, tiles <= 6) for tiles in (1, 6, 7)],
        *[("cannon_tower", tiles, 2 <= tiles <= 7) for tiles in (1, 2, 7, 8)],
    ],
)
def test_a_tower_shoots_within_its_ranges(tower, distance, is_hit):
    stage = Stage()
    stage.place(0, tower, (0, 0))
    peasant = stage.place(1, "peasant", (1 + distance, 0))
    stage.run(100)
    assert (peasant.hp < 30) == is_hit


def test_a_tower_does_not_dance():
    stage = Stage()
    tower = stage.place(0, "guard_tower", (10, 10))
    stage.place(1, "knight", (13, 10))
    stage.run(150)
    assert tower.place == (10, 10)


def test_each_weapon_hits_its_domains_only():
    places = {"footman": (2, 1), "destroyer": (3, 1), "flying_machine": (2, 1)}
    reach = {"knight": 1, "battleship": 2, "archer": 3, "gryphon_rider": 3}
    for attacker, (rank, target) in itertools.product(reach, enumerate(places)):
        stage = Stage(SEA)
        stage.player(1).kinds["weapon"]["targets"] = 0
        stage.place(0, attacker, (4, 2) if attacker == "battleship" else (2, 2))
        victim = stage.place(1, target, places[target])
        full_hp = victim.hp
        stage.run(100)
        assert (victim.hp < full_hp) == (rank < reach[attacker]), (attacker, target)


def test_a_paladin_heals_as_much_as_its_mana_pays_for():
    stage = Stage("f.b")
    footman, ballista = stage.drawn
    paladin = stage.place(0, "paladin", (0, 3))
    footman.record.hp = ballista.record.hp = 10
    assert paladin.command(Order.CAST, subject=ballista) == Refusal.BAD_TARGET
    stage.run(10)
    assert footman.hp == 10 + 84 // 6
    assert paladin.command(Order.CAST, subject=footman) == Refusal.NEEDS_MANA
    stage.run(6 * 30)
    assert not paladin.command(Order.CAST, subject=footman)
    stage.run(30)
    assert (footman.hp, ballista.hp) == (11 + 84 // 6, 10)


def test_a_storm_strikes_friend_and_foe_within_its_radius():
    stage = Stage(fog=False)
    mage = stage.place(0, "mage", (0, 0))
    halls = [stage.place(seat, "hall", at) for seat, at in [(0, (17, 1)), (1, (22, 1))]]
    beyond = stage.place(1, "farm", (20, 6))
    for _ in range(3):
        assert not mage.command(Order.CAST, (21, 3))
        stage.run_until(lambda: mage.order == Order.STOP)
        mage.command(Order.STAND_GROUND)
    stage.run(150)
    assert all(hall.hp < 1200 for hall in halls)
    assert beyond.hp == 400
    assert mage.place[0] == 21 - 12
    assert mage.command(Order.CAST, (21, 3)) == Refusal.NEEDS_MANA


def test_a_mage_holds_its_storm_while_friends_are_near():
    stage = Stage()
    stage.place(0, "mage", (0, 0)).record.calm_until = 10_000
    hall, friend = stage.place(1, "hall", (8, 0)), stage.place(0, "peasant", (7, 2))
    stage.run(200)
    assert hall.hp == 1200
    friend.remove()
    stage.run(200)
    assert hall.hp < 1200


@pytest.mark.parametrize("is_training", [False, True])
def test_a_hall_shoots_soldiers_and_spares_workers(is_training):
    stage = Stage()
    hall = stage.place(0, "hall", (0, 0))
    visitors = stage.place(1, "peasant", (6, 0)), stage.place(1, "footman", (8, 0))
    visitors[1].command(Order.STAND_GROUND)
    if is_training:
        assert not stage.view().command(hall.id, Order.PRODUCE, None, "peasant")
    stage.run(200)
    assert visitors[0].hp == 30
    assert visitors[1].hp < 40


def test_the_bombard_shells_any_explored_spot():
    stage = Stage()
    bombard, hall = stage.place(0, "bombard", (0, 55)), stage.units(1, "hall")[0]
    assert bombard.command(Order.CAST, (60, 4)) == Refusal.BAD_PLACE
    stage.units(1, "farm")[0].remove()
    stage.place(0, "flying_machine", (52, 4)).remove()
    assert not bombard.command(Order.CAST, (60, 4))
    stage.run_until(lambda: not hall.alive, step=30)  # and goes on of its own accord


def test_ships_from_a_shipyard_shell_the_enemy_on_the_coast():
    stage = Stage(map="coast", seed=3)
    stage.fund()
    stage.player().tech |= 1 << stage.rules.kind("lumber_mill")
    assert not stage.view().make("shipyard")
    stage.run_until(lambda: stage.view().count("shipyard"), step=30)
    assert not stage.view().make("destroyer")
    stage.view().attack()
    stage.run_until(lambda: stage.units(1, "hall")[0].hp < 1200, limit=12_000, step=60)
