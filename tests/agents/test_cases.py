"""The case-based agent: its metric, matchings, adaptation and behaviours."""

import copy
import math
import pickle

import numpy as np
import pytest
from agents.staged_cases import base_of, case_of, staged

from rts_agents.micro.cases import Cbr, Lesson, load_cases
from rts_agents.micro.cases.records import Task
from rts_gym.arena.match import Fixture, play
from rts_gym.arena.orders import Direction, Verb, order_to
from rts_gym.game.splits import game_seed

FOOTMAN, RIFLEMAN = "wc3_footman", "rifleman"
FAR = [(FOOTMAN, 420, 600, 0)]
OWN = [(FOOTMAN, 100, -300, 0), (FOOTMAN, 400, -300, 200), (RIFLEMAN, 300, -300, 400)]
ENEMIES = [(FOOTMAN, 400, 300, 0), (FOOTMAN, 100, 300, 200)]


def wounds(lesson):
    return [lesson.view.units.spec.units[each.name].hp - each.hp for each in lesson.view.enemies]


def test_the_metric_is_the_papers():
    case = case_of([("priest", 145, -160, 120), (FOOTMAN, 1, 0, 0)], [(RIFLEMAN, 505, 600, 0)])
    case["own"][0]["mana"] = 175
    for weights, squares in [({}, 0.25 + 0.25 + 0.01 + 0.01 + 8), ({"hp": 3, "y": 0}, 1.01 + 10)]:
        [nearest] = staged([("priest", 290, 0, 0)], FAR, base_of(case, weights=weights)).explain()
        assert nearest.distance == pytest.approx(math.sqrt(squares))


@pytest.mark.parametrize(
    ("matching", "own", "enemies"),
    [
        ("sorted", {1: 2, 2: 0, 0: 1}, {0: 1, 1: 0}),
        ("reversed", {1: 2, 2: 0, 0: 1}, {1: 0}),
        ("committed", {0: 0, 1: 1, 2: 2}, {0: 0, 1: 1}),
        ("similar", {0: 1, 1: 0, 2: 2}, {0: 1, 1: 0}),
        ("steady", {1: 0, 0: 1, 2: 2}, {1: 0, 0: 1}),
    ],
)
def test_each_matching_pairs_units_its_own_way(matching, own, enemies):
    then = [(FOOTMAN, 350, -300, 0), (FOOTMAN, 90, -300, 200), (RIFLEMAN, 500, 0, 0)]
    foes = [(FOOTMAN, 100, 300, 0), (FOOTMAN, 400, 300, 200)]
    if (
        matching == "reversed"
    ):  # with fewer in the case, it keeps the weakest where sorted would not
        foes.pop()
    [nearest] = staged(OWN, ENEMIES, base_of(case_of(then, foes), matching=matching)).explain()
    assert (nearest.own, nearest.enemies) == (own, enemies)


@pytest.mark.parametrize(("matching", "swaps"), [("reversed", 4), ("steady", 2)])
def test_steady_matching_swaps_jobs_only_for_a_clear_difference(matching, swaps):
    own = [(FOOTMAN, 300, -300, 0), (FOOTMAN, 290, -300, 200)]
    lesson = staged(own, FAR, base_of(case_of(own, FAR, [{"do": "hold"}] * 2), matching=matching))
    for hp in ([300, 290], [280, 290], [420, 290], [100, 290])[: 3 + (matching == "steady")]:
        lesson.batch.bouts[0].fight.armies[0].hp[:2] = hp
        lesson.play()
    assert lesson.mind.memories[0].swaps == swaps


def test_the_solution_goes_to_the_matched_units():
    own, enemies = [(RIFLEMAN, 505, 0, 0)], [(FOOTMAN, 400, 50, 0), (FOOTMAN, 100, 200, 0)]
    case = case_of(own, enemies[::-1], [{"do": "attack", "target": 0}])
    lesson = staged(own, enemies, base_of(case))
    lesson.play(4)
    assert wounds(lesson) == [20, 320 + 19]


def test_a_formation_is_the_same_turned_and_shifted_and_so_are_its_moves():
    case = case_of([(FOOTMAN, 420, 0, 0)], FAR, [{"do": "move", "to": (-100, 0)}])
    turned = [(FOOTMAN, 420, 200, -200)], [(FOOTMAN, 420, 200, 400)]
    assert staged(*turned, base_of(case)).explain()[0].distance > 0.4
    lesson = staged(*turned, base_of(case, formation=True))
    assert lesson.explain()[0].distance == pytest.approx(0, abs=1e-6)
    lesson.play()
    assert lesson.view.own[0][2:4] == pytest.approx((200, -300), abs=22)


@pytest.mark.parametrize("activity", [False, True])
def test_with_activity_a_runner_is_let_go(activity):
    own, enemies = [(FOOTMAN, 420, 0, 0)], [(FOOTMAN, 100, 100, 0), (FOOTMAN, 420, 100, 60)]
    case = case_of(own, enemies, [{"do": "attack", "target": 0}])
    lesson = staged(own, enemies, base_of(case, activity=activity))
    lesson.batch.order(0, 1, [order_to(Verb.MOVE, Direction.WEST)])
    lesson.play(48)
    assert (wounds(lesson)[1] > 0) == activity


def test_only_executable_cases_are_retrieved_and_otherwise_orders_stand():
    own, enemies = [("mountain_king", 700, 0, 0)], [(FOOTMAN, 420, 200, 0)]
    bolt = case_of(own, enemies, [{"do": "cast", "spell": "storm_bolt", "target": 0}], name="bolt")
    other = case_of(own, enemies, condition={"enemies": ["priest"]})
    lesson = staged(own, enemies, base_of(bolt, other))
    assert [each.name for each in lesson.explain()] == ["bolt"]
    lesson.play(48)
    assert (wounds(lesson)[0] >= 100, lesson.explain(), lesson.case.name) == (True, [], "bolt")
    assert lesson.mind.memories[0].orders.jobs[0].task == Task.CAST


def test_a_spell_falls_to_its_caster_whoever_is_matched():
    then = [("sorceress", 300, 0, 0), (FOOTMAN, 100, 0, 0)]
    case = case_of(then, FAR, [{"do": "cast", "spell": "slow", "target": 0}])
    lesson = staged([("sorceress", 50, 400, 0), (FOOTMAN, 400, 0, 0)], FAR, base_of(case))
    lesson.play(4)
    assert lesson.view.enemies[0].slowed


def test_a_behaviour_triggers_between_decisions():
    own, enemies = [(FOOTMAN, 420, 0, 0)], [(FOOTMAN, 420, 200, 0)]
    behaviours = {FOOTMAN: {"retreat": 50}, "all": {"retreat": 0, "safe_distance": 220}}
    lesson = staged(own, enemies, base_of(case_of(own, enemies, behaviours=behaviours)))
    lesson.play(8)
    assert lesson.view.own[0].x == 44
    lesson.batch.bouts[0].fight.armies[0].hp[0] = 200
    lesson.play(12)
    assert lesson.view.own[0].x == -22


@pytest.mark.parametrize(
    ("unit", "behaviour", "spends"),
    [
        ("sorceress", {"cast": True}, True),
        ("sorceress", {"heal": 100}, False),
        ("priest", {"heal": 30}, True),
        ("priest", {"heal": 20}, False),
        ("archmage", {"drink": 50}, True),
        ("archmage", {"drink": 40}, False),
    ],
)
def test_spells_and_potions_follow_their_thresholds(unit, behaviour, spends):
    own, enemies = [(unit, 200, 0, 0), (FOOTMAN, 100, 0, 0)], [(FOOTMAN, 420, 200, 0)]
    lesson = staged(own, enemies, base_of(case_of(own, enemies, behaviours={"all": behaviour})))
    before = lesson.view.own[0]
    lesson.play(4)
    after = lesson.view.own[0]
    assert (after.mana + after.potions < before.mana + before.potions) == spends


def fights(agent, scenario, games):
    fixtures = [Fixture(scenario, game_seed("test", 10**6 + n), n % 2) for n in range(games)]
    return play(agent, "computer", fixtures)


@pytest.mark.parametrize("scenario", ["heroes-14", "heroes-5"])
def test_the_shipped_bases_beat_the_computer(scenario):
    records = fights("cbr", scenario, 100)
    assert len(load_cases(scenario).cases) <= 25
    assert sum(record.outcome == "win" for record in records) >= 95
    assert np.mean([record.units_lost for record in records]) <= 2


def test_the_cases_and_their_retrieval_matter():
    assert {each.outcome for each in fights(Cbr(base_of()), "heroes-14", 10)} == {"loss"}
    assert sum(each.units_lost for each in fights(Cbr(retrieval="random"), "heroes-14", 20)) > 60


def test_both_seats_play_alike_and_any_army_can_play():
    for scenario in ("heroes-14", "protoss-8", "priest:64 vs scout:64"):
        one, other = play("cbr", "computer", [Fixture(scenario, 5, seat) for seat in (0, 1)])
        assert one._replace(seat=1) == other


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
def test_neither_copying_nor_explaining_changes_a_fight(clone):
    lesson = Lesson(seed=1)
    lesson.play(100)
    twin = clone(lesson)
    lesson.play(390)
    for _ in range(30):
        twin.explain()
        twin.play(13)
    assert (twin.view.own, twin.view.enemies) == (lesson.view.own, lesson.view.enemies)
