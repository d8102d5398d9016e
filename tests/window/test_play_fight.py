"""A person fights in the arena: alone, assisted by cbr, and as its teacher."""

import math
import random

import pytest
from window.hands import SIZE, Hands

from rts_agents.micro.cases import load_cases
from rts_agents.micro.cases.records import Task
from rts_baselines.window.play_fight import FightScreen
from rts_gym.replays import FightPlayback
from rts_gym.view.board import roll_frames

pytestmark = pytest.mark.usefixtures("unseen_display")


def sit_down(scenario="heroes-14", opponent="computer", **options):
    return Hands(screen := FightScreen(opponent, scenario, 0, SIZE, **options)), screen


def in_roll(screen, team, name):
    frames = roll_frames(screen.scene, screen.board)
    return next(at.center for each, at in frames if (each.team, each.look.name) == (team, name))


def task_of(screen, slot):
    return screen.lesson.mind.memories[0].orders.jobs[slot].task


def test_focused_fire_wins_a_fight():
    hands, screen = sit_down("marine:6", "random")
    hands.wait(1)
    assert screen.tick == 0  # it waits for the person
    hands.drag(screen.board.topleft, screen.board.move(-1, -1).bottomright)
    hands.press("space")
    while not screen.outcome:
        target = min(hands.figures(1), key=lambda each: (each.health, each.x))
        hands.right_click(target)
        assert {task_of(screen, each.id) for each in hands.figures(0)} == {Task.ATTACK}
        hands.wait(1)
    assert screen.outcome == "win"
    assert FightPlayback(screen.replay()).replay.players == ("human", "random")


def test_a_unit_walks_to_where_it_is_sent():
    hands, screen = sit_down("marine:1 vs farm:1")
    goal = screen.scene.bounds.left + 5, screen.scene.bounds.top + 4
    hands.click(hands.figures(0)[0])
    hands.right_click(screen.camera.pixel_of(goal))
    hands.press("space")
    hands.wait(10)
    assert math.dist(hands.figures(0)[0][3:5], goal) < 1


def test_a_hero_casts_at_its_target():
    hands, screen = sit_down("heroes-5")
    hands.click(in_roll(screen, 0, "mountain_king"))
    hands.press("z")
    hands.click(in_roll(screen, 0, "priest"))
    assert screen.notice == "no spell can take that target"
    hands.press("z")
    hands.click(in_roll(screen, 1, "mountain_king"))
    hands.press("space")
    hands.wait_until(lambda: screen.lesson.view.enemies[0].stunned, limit=10, step=1)


def test_cbr_leaves_a_unit_alone_while_it_is_selected_and_for_a_while_after_an_order():
    hands, screen = sit_down(mode="assist", patience=3)
    hands.click(in_roll(screen, 0, "wc3_knight"))
    [knight] = screen.selection
    hands.right_click(screen.board.move(60, 60).topleft)
    hands.click(in_roll(screen, 0, "priest"))
    [priest] = screen.selection
    hands.press("h", "space")
    hands.wait(2.5)
    assert screen.persons_units() == {knight, priest}
    assert (task_of(screen, knight), task_of(screen, priest)) == (Task.MOVE, Task.HOLD)
    assert screen.lesson.case is not None
    ordered = screen.lesson.mind.memories[0].orders.jobs[knight].tolist()
    for _ in range(3):
        hands.wait(1)
    assert screen.persons_units() == {priest}
    assert screen.lesson.mind.memories[0].orders.jobs[knight].tolist() != ordered
    assert task_of(screen, priest) == Task.HOLD


def test_a_taught_case_is_saved_and_followed_at_once(tmp_path):
    path = tmp_path / "mine.toml"
    hands, screen = sit_down(mode="teach", cases=path)
    hands.press("space")
    hands.wait(3)
    hands.press("space")
    hands.click(in_roll(screen, 0, "archmage"))
    hands.press("r")
    hands.click("shun storms")
    shuns = screen.card()[-1].is_lit
    hands.press("return")
    *old, taught = load_cases(path).cases
    assert tuple(old) == load_cases().cases
    assert {unit.unit: unit.do for unit in taught.own}["archmage"] == "retreat"
    assert taught.behaviours["archmage"].shun_storms == shuns
    hands.press("space")
    hands.wait(0.1)
    assert screen.lesson.case.name == taught.name
    assert len(sit_down(mode="teach", cases=path)[1].lesson.base.cases) == len(old) + 1


def test_edits_to_the_file_during_a_lesson_are_kept(tmp_path):
    hands, screen = sit_down(mode="teach", cases=(path := tmp_path / "mine.toml"))
    hands.press("return")
    edited = path.read_text().replace("taught in rts-gym play", "my own note")
    path.write_text(f"{edited}[[half typed")
    hands.press("return")
    assert screen.notice.startswith("not saved")
    assert path.read_text() == f"{edited}[[half typed"
    path.write_text(edited)
    hands.press("return")
    assert path.read_text().startswith(edited)
    assert [case.name for case in load_cases(path).cases] == [
        case.name for case in screen.lesson.base.cases
    ]


def test_a_case_that_cannot_be_saved_says_why(tmp_path):
    hands, screen = sit_down(mode="teach", cases=tmp_path / "gone" / "mine.toml")
    hands.press("return")
    assert screen.notice.startswith("not saved")


@pytest.mark.parametrize("mode", ["alone", "assist", "teach"])
def test_any_keys_and_clicks_leave_a_true_replay(mode, tmp_path):
    cases = tmp_path / "cases.toml" if mode == "teach" else None
    hands, screen = sit_down("heroes-5", mode=mode, cases=cases)
    dice = random.Random(1)
    hands.press("space")
    for _ in range(25):
        hands.press("f2", dice.choice([*"amfhrzd", "f4", "f6", "return"]))
        hands.click(dice.choice(screen.scene.figures), dice.choice([1, 3]))
        hands.wait(dice.uniform(0, 6))
    assert FightPlayback(screen.replay()).replay.ticks == screen.tick
