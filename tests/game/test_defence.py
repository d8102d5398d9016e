"""Workers and halls against raiding workers, and against buildings raised by the base."""

import numpy as np
import pytest
from game.audit import audit
from staging import Stage

from rts_gym.game.state import Order, Stance
from rts_gym.game.terrain import GameMap, Terrain

HALL, MINE = (20, 20), (29, 20)
WOOD = [(x, y) for x in range(10, 14) for y in range(18, 26)]
BEHIND_THE_MINE = 34, 20  # a tower here reaches the miners, and the hall does not reach it
MOAT = [(x, y) for x in range(19, 25) for y in range(31, 37) if x in (19, 24) or y in (31, 36)]


def base(workers, water=(), gold_percent=100, **options):
    """Seat 0 at work by a second hall in the middle of the map. Seat 1 only obeys commands."""
    signs = {MINE: "$"} | dict.fromkeys(WOOD, "T") | dict.fromkeys(water, "W")
    picture = "\n".join("".join(signs.get((x, y), ".") for x in range(40)) for y in range(40))
    stage = Stage(picture, habits=True, mine_gold=100_000, **options)
    stage.view(1).set_habits(harvest=False, repair=False, guard=False)
    stage.view().set_gold_percent(gold_percent)
    stage.units(0, "peasant")[0].remove()
    stage.place(0, "hall", HALL)
    own = [stage.place(0, "peasant", (24 + n % 5, 17 + n // 5)) for n in range(workers)]
    stage.run(300)
    return stage, own


def alive(units):
    return sum(unit.alive for unit in units)


def drafted(units):
    return sum(unit.alive and bool(unit.record.drafted) for unit in units)


def are_at_work(units):
    return all(unit.order in (Order.HARVEST, Order.REPAIR) for unit in units if unit.alive)


def rush(stage, count, name="peasant"):
    """Returns the raiders, once they are dead or have had a minute."""
    raiders = [stage.place(1, name, (24 + n % 6, 32 + n // 6)) for n in range(count)]
    for _ in range(60):
        for raider in raiders:
            if raider.alive and raider.order == Order.STOP:
                raider.command(Order.ATTACK_MOVE, (26, 21))
        stage.run(30)
    return raiders


def found(stage, name, at):
    """The enemy's new building site."""
    stage.fund(1)
    stage.place(1, "lumber_mill", (50, 2))
    builder = stage.place(1, "peasant", (at[0] - 1, at[1]))
    assert not builder.command(Order.BUILD, at, name)
    stage.run(30)
    return next(unit for unit in stage.units(1, name) if unit.place == at)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(("workers", "raiders"), [(1, 1), (4, 3), (7, 7), (12, 12), (25, 22)])
def test_a_worker_rush_is_repelled_and_work_goes_on(workers, raiders, seed):
    stage, own = base(workers, seed=seed)
    assert alive(rush(stage, raiders)) == 0
    assert alive(own) > 0
    assert are_at_work(own)


@pytest.mark.parametrize(("is_guarded", "survivors"), [(True, 0), (False, 1)])
def test_a_hall_shoots_a_worker_that_strikes_it(is_guarded, survivors):
    stage, _ = base(0)
    stage.view().set_habits(guard=is_guarded)
    assert alive(rush(stage, 1)) == survivors


def test_a_lone_scout_is_left_alone():
    stage, own = base(8)
    scout = stage.place(1, "peasant", (25, 24))
    for _ in range(20):
        stage.run(30)
        assert are_at_work(own)
    assert scout.hp == 30


def test_hit_and_run_takes_two_workers_from_work_for_a_few_seconds():
    stage, own = base(20)
    farm = stage.place(0, "farm", (30, 28))
    raider = stage.place(1, "peasant", (32, 29))
    raider.command(Order.ATTACK, subject=farm)
    stage.run_until(lambda: farm.hp < 400)
    raider.command(Order.MOVE, (60, 50))
    counts = []
    for _ in range(7):
        stage.run(30)
        counts.append(drafted(own))
    assert max(counts) == 2
    assert are_at_work(own)


@pytest.mark.parametrize(("largest_mob", "do_fight"), [(10, False), (40, True)])
def test_the_largest_mob_decides_whether_workers_fight_four_footmen(largest_mob, do_fight):
    stage, own = base(25)
    stage.view().set_largest_mob(largest_mob)
    for number in range(4):
        stage.place(1, "footman", (28 + number, 27)).command(Order.ATTACK_MOVE, (28, 21))
    counts = []
    for _ in range(10):
        stage.run(30)
        counts.append(drafted(own))
    assert (max(counts) > 10) == do_fight


@pytest.mark.parametrize("evades", [True, False])
def test_workers_that_evade_run_from_a_soldier_and_raise_the_alarm(evades):
    stage, own = base(8)
    stage.view().set_evading(evades)
    stage.place(1, "knight", (27, 25)).command(Order.STAND_GROUND)
    orders = set()
    for _ in range(8):
        stage.run(30)
        orders |= {unit.order for unit in own}
    assert (stage.view().alarm is not None) == evades
    assert (Order.MOVE in orders) == evades


@pytest.mark.xfail(strict=True, reason="a worker's way can still lead it past a standing soldier")
def test_workers_that_evade_are_not_hit():
    stage, own = base(8)
    stage.view().set_evading(True)
    stage.place(1, "knight", (27, 25)).command(Order.STAND_GROUND)
    stage.run(240)
    assert {unit.hp for unit in own} == {30}


@pytest.mark.parametrize("name", ["guard_tower", "farm", "barracks"])
def test_a_site_by_the_base_is_pulled_down(name):
    stage, own = base(10, fog=False)
    site = found(stage, name, (28, 30))
    stage.run_until(lambda: not site.alive, step=30)
    stage.run(90)
    assert alive(own) == 10
    assert are_at_work(own)


def test_a_building_far_from_the_base_is_left_alone():
    stage, own = base(10, fog=False)
    stage.place(1, "farm", (44, 30))
    stage.run(300)
    assert are_at_work(own)


def test_enough_workers_pull_down_a_finished_tower():
    stage, own = base(14)
    tower = stage.place(1, "guard_tower", BEHIND_THE_MINE)
    stage.run_until(lambda: not tower.alive, limit=1500, step=30)
    stage.run(300)
    assert alive(own) >= 9
    assert are_at_work(own)


@pytest.mark.parametrize("escorts", [0, 1])
def test_workers_keep_out_of_the_range_of_towers_that_they_cannot_pull_down(escorts):
    stage, own = base(8, fog=not escorts)
    x, y = BEHIND_THE_MINE
    towers = [stage.place(1, "guard_tower", (x - 1, y + 2 * n - 2)) for n in range(3)]
    for _ in range(escorts):
        stage.place(1, "peasant", (x - 2, y + 3))
    stage.run(900)
    survivors, gold, wood = alive(own), stage.player().gold, stage.player().wood
    stage.run(1500)
    assert alive(own) == survivors >= 5
    assert (stage.player().gold, stage.player().wood > wood) == (gold, True)
    for tower in towers:
        tower.remove()
    stage.place(0, "flying_machine", BEHIND_THE_MINE)  # to see that they are gone
    stage.run_until(lambda: stage.player().gold > gold, step=30)


def test_the_last_worker_is_not_thrown_at_a_scratched_tower():
    stage, own = base(1, fog=False)
    stage.place(1, "guard_tower", (22, 34)).record.hp = 100
    stage.run(900)
    assert own[0].hp == 30


def test_workers_give_up_on_a_building_that_they_cannot_reach():
    stage, own = base(10, water=MOAT, fog=False)
    stage.place(1, "farm", (21, 33))
    stage.run(1200)
    assert are_at_work(own)
    within_reach = stage.place(1, "barracks", (34, 30))
    stage.run_until(lambda: within_reach.hp < 800, limit=600, step=30)


def test_workers_leave_a_building_to_mob_a_raider():
    stage, own = base(10, fog=False)
    stage.view().set_habits(repair=False)
    barracks = stage.place(1, "barracks", (30, 30))
    stage.run_until(lambda: barracks.hp < 750, step=30)
    footman = stage.place(1, "footman", (29, 34))
    footman.command(Order.ATTACK_MOVE, (29, 29))
    stage.run_until(lambda: stage.view().alarm)
    stage.run(60)
    assert not any(unit.record.target == barracks.id for unit in own)
    stage.run_until(lambda: not footman.alive, limit=900, step=30)


@pytest.mark.parametrize(("soldiers", "do_attack"), [(1, False), (6, True)])
def test_defenders_go_for_a_tower_if_they_are_enough(soldiers, do_attack):
    stage, _ = base(0, fog=False)
    stage.army(0, "footman", soldiers, (14, 10))
    stage.view().defend((14, 10))
    tower = stage.place(1, "guard_tower", BEHIND_THE_MINE)
    stage.run(1200)
    assert stage.view().squad().stance == Stance.DEFEND
    assert tower.hp == (0 if do_attack else 130)


@pytest.mark.parametrize("name", ["farm", "barracks", "hall"])
def test_both_seats_draw_the_line_round_the_enemys_base_alike(name):
    """With halls this close, a building between them is an intruder or not by a tile."""
    for x in range(28, 36):
        stage = Stage(fog=False, map=close_bases())
        side = int(stage.player().kinds[stage.rules.kind(name)].side)
        answers = []
        for seat, place in enumerate([(x, 36), (64 - side - x, 64 - side - 36)]):
            building = stage.place(1 - seat, name, place)
            stage.run(60)
            answers.append(bool(stage.player(seat).habits.intruder))
            building.remove()
        assert answers[0] == answers[1], x


def close_bases():
    terrain = np.full((64, 64), Terrain.GRASS, np.uint8)
    return GameMap(terrain, np.array([(18, 30), (42, 30)]), np.zeros((0, 3), np.int64))


def test_unarmed_workers_stay_at_work(toml_file):
    stage, own = base(10, fog=False, rules=toml_file("[units.peasant.weapon]\ntargets = []"))
    stage.place(1, "farm", (22, 28))
    stage.run(300)
    assert are_at_work(own)


def test_a_player_with_no_hall_has_no_base_to_defend():
    stage, own = base(6, fog=False)
    for hall in stage.units(0, "hall"):
        hall.remove()
    stage.place(1, "guard_tower", (22, 34))
    stage.place(1, "peasant", (26, 26)).command(Order.ATTACK_MOVE, (26, 18))
    for _ in range(20):
        stage.run(30)
        assert drafted(own) == 0
    audit(stage.game)
