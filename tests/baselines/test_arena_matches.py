"""Matches in the arena, from Python and from the command line."""

import json

import pytest

from rts_baselines.matches import Arena, schedule


def test_the_json_has_the_full_games_keys_and_the_first_side_has_the_first_army(run):
    _, out, _ = run("match kiter no-overkill --games 6 --json --arena", "marine:9 vs marine:2")
    fights = json.loads(out)
    games = json.loads(run("match soldiers-rush passive --map small --games 1 --json")[1])
    assert list(fights) == list(games)
    assert (fights["wins"], fights["wins_by_seat"]) == (6, [3, 3])
    assert fights["interval"] == pytest.approx([0.6097, 1], abs=1e-4)


def test_the_table_names_both_agents(run):
    code, out, _ = run("match attack-closest random --arena marines-3 --games 4")
    assert code == 0
    assert all(text in out for text in ("vs random", "attack-closest", "4-0-0"))


def test_processes_change_no_result_and_splits_share_no_fight():
    fights = schedule(["protoss-5"], 5, "test")
    alone, shared = (Arena().match("random", "kiter", fights, jobs=jobs) for jobs in (1, 2))
    assert alone.records == shared.records
    others = schedule(["protoss-5"], 5, "validation")
    assert len({fight.seed for fight in fights + others}) == 10


def test_list_names_the_arenas_agents_and_scenarios(run):
    names = json.loads(run("list --json")[1])
    assert "RTS-Micro-v0" in names["environments"]
    assert "no-overkill" in names["arena_agents"]
    assert names["scenarios"]["marines-3"] == "marine:3"
    assert all(name in run("list")[1] for name in ("no-overkill", "marines-27v30"))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("match kiter kiter --arena nowhere", "unknown scenario"),
        ("match kiter kiter --arena goblin:2", "goblin"),
        ("match kiter kiter --arena corsair:1,marine:99", "64"),
        ("match kiter soldiers-rush --arena kiting", "unknown arena agent"),
        ("match kiter json:dumps --arena kiting", "not an arena agent"),
        ("match kiter kiter --arena kiting --map small", "not both"),
    ],
)
def test_bad_input_is_one_line_of_error(run, line, message):
    code, out, errors = run(line)
    assert (code, out, errors.count("\n")) == (2, "", 1)
    assert message in errors


def test_fights_that_end_before_they_begin_are_draws(run):
    _, out, _ = run("match kiter kiter --games 2 --json --arena", "corsair:1 vs zealot:1")
    assert json.loads(out)["draws"] == 2
