"""Build orders: their files, the interpreter's habits, and that the rushes are real."""

import math
import re
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis.strategies import integers
from staging import Stage

from rts_agents.scripted import load_build_order
from rts_agents.scripted.interpreter import HOME, PERIOD, SENT, WAVE
from rts_agents.scripted.ranges import Lottery, Range
from rts_gym.game.match import Fixture, play
from rts_gym.game.registry import load_agent
from rts_gym.game.splits import SPLITS, game_seed
from rts_gym.game.state import ARMY, Order

ROOT = Path(__file__).parents[2]
RUSHES = "soldiers-rush", "knights-rush", "knights-rush-2004"


class Scripted(Stage):
    """A script plays seat 0 against nobody."""

    def __init__(self, agent):
        super().__init__(map="medium", seed=1, fog=False, habits=True)
        self.controller = load_agent(agent).controller(self.games, self.rules)
        self.controller.start(0, 0, 1)

    def run(self, ticks):
        for _ in range(ticks // PERIOD):
            self.controller.decide()
            super().run(PERIOD)

    def wait_for(self, is_done):
        return self.run_until(is_done, limit=60_000, step=PERIOD)

    def force(self, squad):
        return [unit for unit in self.units(0) if unit.record.squad == squad]


@pytest.fixture
def scripted(toml_file):
    def start(steps, loop="", options=""):
        text = f"format_version = 1\n{options}\nsteps = [{steps}]\nloop = [{loop}]"
        stage = Scripted(toml_file(text))
        stage.fund()
        return stage

    return start


def fixtures(map_name, count):
    return [Fixture(map_name, game_seed("validation", n), n % 2) for n in range(count)]


def test_wants_bring_farms_and_replace_losses(scripted):
    stage = scripted("{ want = { peasant = 10, barracks = 1 } }")
    stage.run(6000)
    wanted = stage.view().counts
    assert (wanted["peasant"], wanted["barracks"], wanted["farm"]) == (10, 1, 3)
    for name in "barracks", "hall":
        stage.units(0, name)[0].remove()
    stage.run(3000)
    assert (stage.view().count("barracks"), stage.view().count("hall")) == (1, 0)


def test_only_a_wait_and_a_pause_hold_the_script_up(scripted):
    stage = scripted(
        "{ want = { farm = 2 } }, { wait = { farm = 2 } }, { pause = 300 }, "
        "{ add = { peasant = 2 } }"
    )
    stage.wait_for(lambda: stage.view().count("farm") == 2)
    assert stage.wait_for(lambda: stage.view().coming("peasant")) == 300 + PERIOD


def test_a_cheap_request_overtakes_a_dear_one(scripted):
    stage = scripted("{ want = { barracks = 1, peasant = 2 } }")
    stage.fund(gold=500)
    stage.run(PERIOD)
    assert (stage.view().coming("barracks"), stage.view().coming("peasant")) == (0, 1)


@pytest.mark.parametrize(("gold", "wood", "percent"), [(0, 999, 67), (999, 0, 33), (999, 999, 50)])
def test_a_lacking_resource_weighs_double(scripted, gold, wood, percent):
    stage = scripted("{ want = { barracks = 1 } }")
    stage.fund(0, gold, wood)
    stage.run(PERIOD)
    assert stage.view().gold_percent == percent


def test_home_fills_first_and_is_refilled_but_a_sent_wave_is_not(scripted):
    stage = scripted(
        "{ want = { barracks = 1 } }, { home = { footman = 2 } }, { wave = { footman = 2 } }"
    )
    stage.wait_for(lambda: stage.force(WAVE))
    assert len(stage.force(HOME)) == 2
    stage.wait_for(lambda: stage.force(SENT))
    for squad in HOME, SENT:
        stage.force(squad)[0].remove()
    stage.run(900)
    assert [len(stage.force(squad)) for squad in (ARMY, HOME, WAVE, SENT)] == [0, 2, 0, 1]


def test_the_home_force_answers_a_blow_and_stays_there(scripted):
    stage = scripted("{ want = { barracks = 1 } }, { home = { footman = 3 } }")
    stage.wait_for(lambda: len(stage.force(HOME)) == 3)
    x, y = stage.view().rally
    stage.place(0, "peasant", (x, y)).record.squad = ARMY  # so that it is given no work
    raider = stage.place(1, "archer", (x + 1, y))
    stage.run_until(lambda: not raider.alive, limit=900, step=PERIOD)
    stage.run(300)
    places = [unit.place for unit in stage.force(HOME)]
    stage.run(600)
    assert [unit.place for unit in stage.force(HOME)] == places


def test_guards_that_return_go_back_to_the_rally(scripted):
    stage = scripted("{ home = { footman = 1 } }", options="guards_return = true")
    (guard,) = stage.army(0, "footman", 1, stage.view().rally)
    guard.command(Order.MOVE, stage.view().home)
    stage.run(300)
    assert math.dist(guard.place, stage.view().rally) > 5
    stage.view().assign(guard.id, HOME)
    stage.run(600)
    assert math.dist(guard.place, stage.view().rally) < 2


@pytest.mark.parametrize("returns", [False, True])
def test_only_guards_that_return_go_back_after_a_chase(scripted, returns):
    stage = scripted("{ home = { footman = 1 } }", options=f"guards_return = {returns}".lower())
    x, y = stage.view().rally
    (guard,) = stage.army(0, "footman", 1, (x, y))
    scout = stage.place(1, "peasant", (x + 3, y))
    scout.record.hp = 1000
    scout.command(Order.MOVE, stage.view(1).rally)
    stage.run(900)
    assert (guard.place == (x, y)) == returns


def test_a_step_can_wait_for_the_clock(scripted):
    stage = scripted("{ not_before = 600 }, { not_before = 300 }, { want = { peasant = 2 } }")
    assert stage.wait_for(lambda: stage.view().coming("peasant")) == 600 + PERIOD


def test_a_step_is_skipped_unless_its_condition_holds(scripted):
    stage = scripted(
        '{ want = { barracks = 1, blacksmith = 1 }, when = "shore" }',
        '{ want = { farm = 2 }, when = "enemy_has_no_hall" }, '
        '{ want = { peasant = 3 }, when = "no_shore" }',
    )
    stage.run(3000)
    built = {name: count for name, count in stage.view().counts.items() if count}
    assert built == {"hall": 1, "farm": 1, "peasant": 3}
    stage.units(1, "hall")[0].remove()
    stage.wait_for(lambda: stage.view().count("farm") == 2)


def test_ranges_are_dealt_to_the_splits_as_the_manual_says():
    lottery = Lottery([Range(4, 9), Range(7, 7), Range(4, 9), Range(4, 9)], salt=0)
    assert [drawn(lottery, split) for split in SPLITS] == [
        [{6, 7}, {7}, {8, 9}, {4, 5}],
        [{8, 9}, {7}, {4, 5}, {6, 7}],
        [{4, 5}, {7}, {6, 7}, {8, 9}],
    ]


@given(low=integers(0, 200), span=integers(2, 11))
@settings(max_examples=20)
def test_the_splits_share_out_a_whole_range(low, span):
    lottery = Lottery([Range(low, low + span)], salt=0)
    numbers = [number for split in SPLITS for number in drawn(lottery, split)[0]]
    assert sorted(numbers) == list(range(low, low + span + 1))


def drawn(lottery, split):
    draws = [lottery.draw(game_seed(split, number)).tolist() for number in range(50)]
    return [set(numbers) for numbers in zip(*draws, strict=True)]


def test_a_script_plays_the_number_drawn_for_its_game(scripted):
    stage = scripted("{ want = { peasant = [2, 4] } }")
    stage.run(3000)
    assert stage.view().count("peasant") == 4  # seed 1 is a validation game


def test_the_loop_repeats(scripted):
    stage = scripted("", "{ add = { farm = 1 } }, { pause = 900 }")
    stage.run(4500)
    assert stage.view().count("farm") == 5


def wave_sizes(name, count):
    """With money to spare, and against buildings that never fall."""
    stage, sizes = Scripted(name), []
    while len(sizes) < count:
        stage.fund()
        stage.wait_for(lambda: stage.force(SENT))
        sizes.append((stage.force(SENT)[0].name, len(stage.force(SENT)), len(stage.force(HOME))))
        for unit in stage.force(SENT):
            unit.remove()
    return sizes


def test_the_soldiers_rush_sends_ten_ten_and_then_fives():
    expected = [("footman", 10, 2), ("footman", 10, 4), ("footman", 5, 4), ("footman", 5, 4)]
    assert wave_sizes("soldiers-rush", 4) == expected


def test_the_knights_rush_of_2004_sends_footmen_and_then_knights():
    expected = [("footman", 10, 2), *(("knight", size, 13) for size in (8, 6, 5, 4, 3, 22))]
    assert wave_sizes("knights-rush-2004", 7) == expected


@pytest.mark.parametrize("rush", RUSHES)
@pytest.mark.parametrize("victim", ["passive", "random", "benchmarks/footman-raid.toml"])
def test_each_rush_beats_weak_opponents(rush, victim):
    opponent = ROOT / victim if victim.endswith(".toml") else victim
    games = fixtures("small", 8) + fixtures("medium", 2) + fixtures("large", 2)
    outcomes = Counter(record.outcome for record in play(rush, opponent, games))
    # The slowest rush may run out of time on a large map, where `random` spreads widely.
    spared = (rush, victim) == ("knights-rush-2004", "random")
    assert outcomes["loss"] == 0
    assert outcomes["win"] >= len(games) - spared


def test_land_attack_beats_passive():
    records = play("land-attack", "passive", fixtures("medium", 2) + fixtures("coast", 2))
    assert {record.outcome for record in records} == {"win"}


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ("{ want = { footmen = 1 } }", "steps.0: 'footmen' is not one of"),
        ("{ pause = 1 }, { wave = { peasant = 1 } }", "steps.1: peasant is not a soldier"),
        ("{ want = { sword_1 = 2 } }", "researched only once"),
        ("{ want = { farm = 201 } }", "200"),
        ("{ want = { farm = true } }", "integer"),
        ("{ pause = true }", "integer"),
        ("{ pause = 1, gold_percent = 2 }", "exactly one of"),
        ("{ train = { farm = 1 } }", "train"),
        ("{ wait = { barracks = 1 } }", "steps.0: .*barracks.*never"),
        ("{ want = { barracks = 1 } }, { wave = { knight = 1 } }", "steps.1: .*knight.*stables"),
        ("{ wave = { footman = 1 } }", "steps.0: .*footman.*barracks"),
        ("{ pause = [1, 2] }", "steps.0.pause: .*a number for each of train"),
        ("{ pause = [9, 1] }", "must rise"),
        ("{ pause = [1, 5, 9] }", "or two as"),
        ("{ pause = [1.5, 9] }", "integer"),
        ("{ want = { sword_1 = [0, 2] } }", "researched only once"),
        ("{ want = { peasant = [5, 9] } }, { wait = { peasant = 6 } }", "steps.1: .*6 .*5 wanted"),
        ('{ pause = 1, when = "raining" }', "steps.0.when: .*no_shore"),
        ('{ when = "shore" }', "exactly one of"),
    ],
)
def test_a_broken_build_order_names_its_file_and_step(toml_file, steps, message):
    path = toml_file(f"format_version = 1\nsteps = [{steps}]")
    with pytest.raises(ValueError, match=f"{re.escape(str(path))}.*{message}"):
        Scripted(path)


def test_the_manual_s_example_wins(toml_file):
    manual = (ROOT / "docs" / "build-orders.md").read_text("utf-8")
    (example,) = re.findall(r"```toml\n(.*?)```", manual, re.DOTALL)
    (record,) = play(load_build_order(toml_file(example)), "passive", fixtures("small", 1))
    assert record.outcome == "win"
