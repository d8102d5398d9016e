"""The leash, besieging, kiting, the lookout, and storms in fog."""

import math

import pytest
from staging import Stage

from rts_gym.game.commands import Refusal
from rts_gym.game.grid import x_of
from rts_gym.game.state import Order


def charged(stage, name, at, squad=0):
    """A caster with all the mana that it can hold."""
    caster = stage.place(0, name, at, squad)
    caster.record.mana_from = -100_000
    return caster


def glimpse(stage, place):
    flyer = stage.place(0, "flying_machine", place)
    stage.run(15)
    flyer.remove()
    stage.run(30)


@pytest.mark.parametrize(("leash", "do_go"), [(None, True), (40, True), (10, False)])
def test_a_leash_keeps_defenders_from_a_distant_alarm(leash, do_go):
    stage = Stage()
    army = stage.army(0, "footman", 4, (10, 50))
    stage.view().defend((10, 50))
    stage.view().set_leash(leash)
    stage.place(0, "farm", (40, 50))
    stage.place(1, "footman", (42, 50))
    stage.run(450)
    assert (max(unit.place[0] for unit in army) > 20) == do_go


@pytest.mark.parametrize(("leash", "is_lured"), [(None, True), (4, False)])
def test_a_leash_ends_a_chase(leash, is_lured):
    stage = Stage(fog=False)
    [guard] = stage.army(0, "footman", 1, (10, 30))
    stage.view().gather((10, 30))
    stage.view().set_leash(leash)
    stage.place(1, "footman", (13, 30)).command(Order.MOVE, (60, 30))
    stage.run(600)
    assert (guard.place[0] > 20) == is_lured


@pytest.mark.parametrize("besieges", [True, False])
def test_besiegers_wait_while_a_ballista_pulls_down_a_tower(besieges):
    stage = Stage(fog=False)
    footmen = stage.army(0, "footman", 3, (19, 29), width=1)
    stage.army(0, "ballista", 1, (22, 30))
    tower = stage.place(1, "guard_tower", (30, 30))
    stage.view().set_besieging(besieges)
    stage.view().attack()
    stage.run_until(lambda: not tower.alive, step=15)
    assert all(unit.hp == 60 and unit.place[0] < 24 for unit in footmen) == besieges


@pytest.mark.parametrize("besieges", [True, False])
def test_a_besieging_mage_storms_the_crowd_and_not_the_nearest(besieges):
    stage = Stage(fog=False)
    stage.view().release()
    stage.view().set_besieging(besieges)
    stage.place(1, "peasant", (30, 35))
    for number in range(6):
        stage.place(1, "peasant", (39 + number % 2, 29 + number // 2))
    charged(stage, "mage", (30, 30), squad=1)
    stage.run_until(lambda: stage.game.shot_count)
    assert (x_of(int(stage.game.shots[0].tile)) >= 39) == besieges


@pytest.mark.parametrize(("sight", "backs_away"), [(9, True), (2, False)])
def test_a_besieging_mage_backs_away_from_what_it_sees(sight, backs_away, toml_file):
    stage = Stage(rules=toml_file(f"[units.mage]\nsight = {sight}"))
    stage.view().release()
    stage.view().set_besieging(True)
    stage.place(1, "footman", (35, 30)).command(Order.STAND_GROUND)
    mage = stage.place(0, "mage", (30, 30), squad=1)
    mage.record.mana_from = stage.tick
    stage.run(60)
    assert (mage.place != (30, 30)) == backs_away


@pytest.mark.parametrize("stay", [True, False])
def test_a_lookout_stays_by_the_enemys_base_until_it_is_recalled(stay):
    stage = Stage()
    [scout] = stage.units(0, "peasant")
    assert stage.view().scout(stay=stay) == Refusal.NONE
    stage.run(6000)
    assert "hall" in stage.view().enemy_counts
    assert stage.view().is_scouting == stay
    assert (math.dist(scout.place, stage.view().enemy_home) < 20) == stay
    stage.view().recall_scout()
    stage.run(2400)
    assert not stage.view().is_scouting
    assert math.dist(scout.place, stage.view().rally) < 3


def test_a_flying_lookout_keeps_out_of_range():
    stage = Stage()
    scout = stage.place(0, "flying_machine", (30, 30))
    stage.place(1, "guard_tower", (50, 10))
    stage.view().scout(stay=True)
    stage.run(3000)
    assert "guard_tower" in stage.view().enemy_counts
    assert scout.hp > 120


def test_a_flying_lookout_follows_an_army_on_the_march():
    stage = Stage()
    scout = stage.place(0, "flying_machine", (36, 26))
    footman = stage.place(1, "footman", (38, 24))
    footman.command(Order.MOVE, (20, 42))
    stage.view().scout(stay=True)
    stage.run(600)
    assert math.dist(scout.place, footman.place) < 5
    threat = stage.view().threat
    assert (threat.strength, threat.place) == (600, footman.place)
    assert threat.distance == stage.view().distance_from_home(footman.place)


@pytest.mark.parametrize("is_watched", [True, False])
def test_a_kill_by_a_storm_counts_only_if_it_is_seen(is_watched):
    stage = Stage()
    farm = stage.place(1, "farm", (40, 30))
    glimpse(stage, (40, 36))
    if is_watched:
        stage.place(0, "flying_machine", (40, 36))
    charged(stage, "bombard", (10, 40))
    stage.run_until(lambda: not farm.alive, step=15)
    stage.run(30)
    assert stage.view().worth_destroyed == (750 if is_watched else 0)
    assert ("farm" in stage.view().enemy_counts) == (not is_watched)


def test_a_bombard_moves_on_from_ruins_that_it_cannot_see():
    stage = Stage()
    farms = [stage.place(1, "farm", (40, y)) for y in (20, 34)]
    glimpse(stage, (40, 27))
    charged(stage, "bombard", (10, 40))
    stage.run(12_000)
    assert not any(farm.alive for farm in farms)
    assert stage.view().enemy_counts["farm"] == 2


def test_besiegers_do_not_outrun_their_ballista_into_a_towers_range():
    stage = Stage(fog=False)
    footmen = stage.army(0, "footman", 6, (6, 30))
    stage.army(0, "ballista", 1, (4, 30))
    tower = stage.place(1, "guard_tower", (50, 30))
    stage.view().set_besieging(True)
    stage.view().attack()
    stage.run_until(lambda: not tower.alive, step=15)
    assert [unit.hp for unit in footmen] == [60] * 6


def test_archers_who_kite_lose_less_to_footmen():
    def health_left(kites):
        stage = Stage(fog=False)
        archers = stage.army(0, "archer", 10, (40, 30))
        footmen = stage.army(1, "footman", 10, (54, 30))
        stage.view().gather((40, 30))
        stage.view().set_drilled(True)
        stage.view().set_kiting(kites)
        for footman in footmen:
            footman.command(Order.ATTACK_MOVE, (5, 30))
        stage.run(1500)
        return sum(unit.hp for unit in archers) - sum(unit.hp for unit in footmen)

    assert health_left(True) > health_left(False)
