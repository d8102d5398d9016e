"""Teaching cases by hand and by search, and their files."""

import json
import re
from pathlib import Path

import pytest
from agents.staged_cases import base_of

from rts_agents.micro.cases import CaseBase, Cbr, Lesson, load_cases, save_cases
from rts_agents.micro.cases.teacher import Course, Teacher, steps
from rts_baselines.cli import main
from rts_baselines.reproduce import cases as reproduction
from rts_gym.arena.match import Fixture, play

MANUAL = (Path(__file__).parents[2] / "docs/cases.md").read_text("utf-8")
SAMPLE = re.search(r"```toml\n(.*?)```", MANUAL, re.DOTALL)[1]


@pytest.mark.parametrize("matching", ["sorted", "similar", "committed", "reversed", "steady"])
def test_a_new_case_is_the_nearest_and_is_followed(matching):
    lesson = Lesson(Cbr(matching=matching).base, seed=2, seat=1)
    lesson.play(72)
    slots, target = [unit.slot for unit in lesson.view.own], lesson.view.enemies[-1].slot
    lesson.order(slots, "attack", target=target)
    lesson.behave(retreat=0, dodge=0)
    case = lesson.add_case("all on one", enemies=["mortar_team"])
    nearest, second, _ = lesson.explain()
    assert (nearest.name, nearest.number) == ("all on one", 25)
    assert nearest.distance < 1e-6 < second.distance
    lesson.play(1)
    assert lesson.case == case
    assert set(lesson.mind.memories[0].orders.jobs["target"][slots]) == {target}
    assert not any(each.retreat for each in case.behaviours.values())


def test_taken_units_follow_only_their_orders_until_given_back():
    lesson = Lesson()
    lesson.take([3])
    lesson.order([3], "move", to=(-780, -580))
    lesson.play(240)
    [footman] = [unit for unit in lesson.view.own if unit.slot == 3]
    assert (footman.x, footman.y) == pytest.approx((-780, -580), abs=22)
    assert sum(enemy.hp for enemy in lesson.view.enemies) < 6000
    lesson.take([])
    lesson.play(240)
    assert lesson.batch.bouts[0].fight.armies[0].x[3] > -700


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        (lambda lesson: lesson.order([14], "hold"), "no living own unit"),
        (lambda lesson: lesson.order([0], "attack"), "needs `target`"),
        (lambda lesson: lesson.order([0], "attack", target=40), "no enemy has the slot 40"),
        (lambda lesson: lesson.order([0, 3], "drink"), "carries no potion"),
        (lambda lesson: lesson.behave("orc", retreat=5), "'orc'"),
        (lambda lesson: lesson.behave(retreat=500), "retreat"),
        (lambda lesson: lesson.add_case("x", spells=["hex"]), "condition.spells"),
        (lambda lesson: lesson.add_case(""), "name"),
    ],
)
def test_a_slip_in_a_lesson_is_an_error_that_changes_nothing(slip, message):
    lesson = Lesson(base_of())
    before = lesson.add_case("same")
    with pytest.raises(ValueError, match=message):
        slip(lesson)
    assert lesson.add_case("same") == before
    assert len(lesson.base.cases) == 2


def test_a_base_survives_its_file(tmp_path, toml_file):
    sample = load_cases(toml_file(SAMPLE))
    odd = sample.cases[0].model_copy(update={"note": 'a "quote"\n\\ \x7f é 😀'})
    for base in (load_cases(), sample.with_cases(odd), CaseBase()):
        save_cases(base, tmp_path / "base.toml")
        assert load_cases(tmp_path / "base.toml") == base
    typed = SAMPLE.replace("storm_bolt", "Storm Bolt").replace('"cast"', '"CAST"')
    assert load_cases(toml_file("\ufeff" + typed.replace("\n", "\r\n\r\n"))) == sample


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"mountain_king"', '"orc"', "own.0.unit: the unit 'orc'"),
        ('"storm_bolt"', '"hex"', "own.0: spell: the spell 'hex'"),
        ('"storm_bolt"', '"slow"', "own.0: spell: a mountain_king cannot cast slow"),
        ("target = 4", "target = 9", "own.0: target: no enemy has the slot 9"),
        (", target = 4", "", "own.0: .*cast needs `target`"),
        ("hp = 700", "hp = 701", "own.0.hp: a mountain_king has at most 700"),
        ("hp = 700", 'hp = "many"', "own.0.hp"),
        ("slot = 1", "slot = 0", "own.1.slot: two units"),
        ('["priest"]', '["orc"]', "condition.enemies: the unit 'orc'"),
        ("rifleman = {", "orc = {", "behaviours.orc"),
        ("all = {", "Rifleman = {", "behaviours: a kind is named twice"),
        ("retreat = 30", "retraet = 30", "behaviours.all.retraet"),
    ],
)
def test_a_fault_names_the_file_the_case_and_the_field(toml_file, old, new, message):
    path = toml_file(SAMPLE.replace(old, new, 1))
    with pytest.raises(ValueError, match=rf"{path.name}: case 1 \('Stun the priest'\): {message}"):
        load_cases(path)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "format_version"),
        ("format_version = 2", "format_version"),
        ("format_version = 1\ncases = [3]", "cases.0"),
        ("format_version = 1\n[[cases]]", "case 1: name"),
        ("format_version = 1\n[[cases]]\nown = [3, 3]", r"own\.0: (?![\s\S]*own\.1)"),
        ("format_version = 1\n[[cases]", "line 2"),
    ],
)
def test_a_malformed_file_is_refused(toml_file, text, message):
    with pytest.raises(ValueError, match=message):
        load_cases(toml_file(text))


def test_the_teacher_turns_losses_into_wins():
    def wins(base):
        fixtures = [Fixture("heroes-14", 3 * n + 1, 0) for n in range(20)]
        return sum(each.outcome == "win" for each in play(Cbr(base), "computer", fixtures))

    teacher = Teacher(Course())
    assert wins(teacher.base) == 0
    assert wins(teacher.teach(2, 5000)) >= 10
    assert all("before losing" in case.note or "a loss" in case.note for case in teacher.base.cases)
    assert (list(steps(9)), sum(steps(33))) == ([7, 2], 33)


def run(capsys, *arguments):
    with pytest.raises(SystemExit) as stop:
        main(list(map(str, arguments)))
    return stop.value.code or 0, *capsys.readouterr()


def test_teach_repeats_itself_and_its_file_plays(tmp_path, capsys):
    paths = [tmp_path / name for name in ("a.toml", "b.toml")]
    options = "--scenario", "heroes-5", "--cases", 2, "--fights", 1
    assert [run(capsys, "teach", "--out", path, *options)[0] for path in paths] == [0, 0]
    assert paths[0].read_text() == paths[1].read_text()
    assert run(capsys, "match", paths[0], "computer", "--arena", "heroes-5", "--games", 2)[0] == 0
    assert "--force" in run(capsys, "teach", "--out", paths[0])[2]
    assert "a script" in run(capsys, "teach", "--out", paths[0], "--opponent", "uct")[2]


def test_reproduce_cases_reports_every_experiment(capsys, monkeypatch):
    monkeypatch.setattr("rts_agents.micro.cases.teacher.GENERATION", 2)
    monkeypatch.setattr("rts_agents.micro.cases.teacher.WATCHED", 1)
    shortcuts = {"MOST_CASES": 1, "SWAP_GAMES": 1, "SEARCH_WORK": 1, "REMEDY_STEPS": (2,)}
    for name, value in shortcuts.items():
        monkeypatch.setattr(reproduction, name, value)
    data = json.loads(run(capsys, "reproduce", "cases", "--games", 1, "--fights", 1, "--json")[1])
    assert [row["cases_added"] for row in data["training"]] == [7, 6, 5, 3, 3, 1]
    assert [len(data[key]) for key in ("controls", "strangers", "matchings")] == [5, 9, 5]
    swaps = {"+".join(row["remedies"]): row["swaps_a_second"] for row in data["remedies"]}
    assert swaps["steady"] < swaps[""]


def test_saving_keeps_the_files_comments_and_layout(tmp_path):
    sample = (Path(__file__).parents[1] / "stored/v1/cases.toml").read_text()
    text = "# Mine\n" + sample.replace("[[cases]]", "# First\n[[cases]]") + "# The end\n"
    text = text.replace("enemies = [\n", "enemies = [  # Two\n")
    (path := tmp_path / "mine.toml").write_text(text)
    base = load_cases(path)
    grown = base.with_cases(*base.cases, *load_cases("heroes-5").cases[:2])
    save_cases(grown, path)
    assert path.read_text().startswith(text)
    assert load_cases(path) == grown

    first = base.cases[0].model_copy(update={"note": "New", "behaviours": {}})
    edited = grown.with_cases(grown.cases[2], first).model_copy(update={"origin": "Me"})
    save_cases(edited, path)
    assert load_cases(path) == edited
    assert all(f"# {comment}" in path.read_text() for comment in ("Mine", "First", "Two"))
