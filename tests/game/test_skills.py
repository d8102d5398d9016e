"""Squads, reflexes, scouting, and workers under attack."""

import math

import pytest
from staging import Stage

from rts_gym.game.commands import Refusal
from rts_gym.game.state import ARMY, Order

BASE = """
    h...pppp.$
    ....pppp
    """


def alive(units):
    return sum(unit.alive for unit in units)


def mean_x(units):
    return sum(unit.place[0] for unit in units) / len(units)


def test_shooters_gather_behind_the_brawlers():
    stage = Stage()
    footmen, archers = stage.army(0, "footman", 5, (10, 59)), stage.army(0, "archer", 5, (10, 61))
    stage.view().gather((40, 60))
    stage.run(900)
    assert abs(mean_x(footmen) - 40) < 2
    assert mean_x(footmen) - mean_x(archers) > 1.5


@pytest.mark.parametrize(("is_drilled", "keeps_together"), [(True, True), (False, False)])
def test_knights_wait_for_ballistas(is_drilled, keeps_together):
    stage = Stage()
    knights, slow = stage.army(0, "knight", 3, (10, 59)), stage.army(0, "ballista", 4, (10, 61))
    stage.view().set_drilled(is_drilled)
    stage.view().gather((60, 60))
    stage.run(600)
    assert (mean_x(knights) - mean_x(slow) < 9) == keeps_together
    stage.run(1500)
    assert mean_x(slow) > 53


def test_archers_focus_on_the_quickest_kill():
    stage = Stage()
    stage.view().release()
    stage.army(0, "archer", 3, (0, 0))
    near, weak = stage.place(1, "footman", (1, 3)), stage.place(1, "footman", (1, 4))
    weak.record.hp = 30
    for enemy in near, weak:
        enemy.command(Order.STAND_GROUND)
    stage.run(30)
    first_volley = near.hp
    stage.run_until(lambda: not weak.alive)
    assert near.hp == first_volley


def test_dancing_wins_a_fight_that_standing_loses():
    survivors = []
    for is_drilled in True, False:
        stage = Stage()
        for seat in range(2):
            stage.view(seat).release()
        stage.view().set_drilled(is_drilled)
        archers, footman = stage.army(0, "archer", 2, (30, 30)), stage.place(1, "footman", (34, 30))
        stage.run(1500)
        survivors.append((sum(archer.hp for archer in archers), footman.alive))
    assert survivors[0][0] > survivors[1][0]
    assert not survivors[0][1]


def test_defenders_go_where_the_blow_fell_and_come_back():
    stage = Stage()
    army = stage.army(0, "footman", 4, (10, 50))
    stage.view().defend((10, 50))
    stage.place(0, "farm", (40, 50))
    raider = stage.place(1, "footman", (42, 50))
    stage.run_until(lambda: not raider.alive, step=30)
    stage.run(900)
    assert mean_x(army) < 13


def test_a_retreat_does_not_stop_to_fight():
    stage = Stage()
    army, enemy = stage.army(0, "knight", 3, (40, 20)), stage.place(1, "peasant", (38, 22))
    stage.view().retreat()
    stage.run(900)
    assert enemy.hp == 30
    assert all(math.dist(unit.place, stage.view().rally) < 4 for unit in army)


@pytest.mark.parametrize("corner", [(0, 0), (62, 62), (30, 0)])
def test_an_attack_sweeps_the_map_for_the_last_building(corner):
    stage = Stage()
    stage.place(1, "farm", corner)
    stage.army(0, "knight", 10, (10, 50))
    stage.view().attack()
    stage.run(12_000)
    assert stage.game.over
    assert stage.player(1).buildings == 0


def test_a_scout_finds_the_enemy_and_goes_back_to_work():
    stage = Stage(map="small", seed=2, habits=True)
    (peasant,) = stage.units(0, "peasant")
    assert not stage.view().scout()
    assert stage.view().scout() == Refusal.NO_CHANGE
    stage.run_until(lambda: "hall" in stage.view().enemy_counts, step=30)
    stage.run_until(lambda: peasant.order == Order.HARVEST, step=30)


def test_a_guard_is_not_lured_away_by_a_worker():
    stage = Stage("h", fog=False)
    (guard,) = stage.army(0, "footman", 1, (6, 6))
    stage.player().squads[ARMY].post = 0
    stage.place(1, "peasant", (9, 6)).command(Order.MOVE, (56, 6))
    stage.run(900)
    assert 10 < guard.place[0] < 24


def test_a_scout_that_is_hit_turns_for_home():
    stage = Stage()
    scout = stage.place(0, "flying_machine", (10, 50))
    stage.place(1, "guard_tower", (40, 22))
    stage.view().scout()
    stage.run_until(lambda: scout.hp < 150, step=5)
    stage.run(600)
    assert math.dist(scout.place, stage.view().rally) < 5
    assert "hall" not in stage.view().enemy_counts


@pytest.mark.parametrize("seed", range(3))
def test_workers_mob_a_raider_and_go_back_to_work(seed):
    stage = Stage(BASE, habits=True, seed=seed)
    workers = stage.drawn[1:]
    stage.run(200 + 90 * seed)
    raider = stage.place(1, "footman", (6, 8))
    raider.command(Order.ATTACK_MOVE, (6, 1))
    stage.run_until(lambda: not raider.alive, limit=1200, step=10)
    stage.run(300)
    assert alive(workers) >= 6
    assert all(worker.order == Order.HARVEST for worker in workers if worker.alive)


@pytest.mark.parametrize(("name", "count"), [("footman", 3), ("gryphon_rider", 1), ("knight", 2)])
def test_workers_run_from_what_they_cannot_beat(name, count):
    stage = Stage(habits=True, fog=False)
    stage.place(0, "hall", (10, 20))
    workers = [stage.place(0, "peasant", (24, 18 + n)) for n in range(8)]
    for number in range(count):
        raider = stage.place(1, name, (27, 20 + number))
        raider.command(Order.ATTACK_MOVE, (24, 20))
    stage.run_until(lambda: any(worker.alive and worker.place[0] < 22 for worker in workers), 600)
    assert not any(worker.record.drafted for worker in workers)


def test_too_few_workers_do_not_fight():
    stage = Stage("h...ppp.F", habits=True)
    stage.drawn[0].record.loaded_at = 10_000  # so that any wound is a worker's doing
    stage.run(150)
    assert stage.drawn[-1].hp == 60


def test_a_mob_is_not_lured_far_from_home():
    stage = Stage(BASE, habits=True, fog=False)
    raider = stage.place(1, "footman", (6, 3))
    stage.run_until(lambda: any(worker.record.drafted for worker in stage.drawn), step=10)
    raider.command(Order.MOVE, (50, 30))
    for _ in range(30):
        stage.run(30)
        assert all(max(worker.place) < 22 for worker in stage.drawn)
