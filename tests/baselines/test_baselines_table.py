"""`rts-gym reproduce baselines`, and the options of train.py that it rests on."""

import json
import shlex

import pytest

from rts_baselines.cli import main
from rts_baselines.reproduce import baselines
from rts_baselines.reproduce.baselines import Row
from rts_baselines.reproduce.baselines_tables import baselines_tables

TINY = Row("tiny", 1, {"env": "RTS-Micro-v0", "scenario": "marines-3"}, 2, ("micro-v0",))


def run(capsys, *words):
    with pytest.raises(SystemExit) as stop:
        main(list(map(str, words)))
    printed = capsys.readouterr()
    assert not stop.value.code, printed.err
    return printed


def test_a_row_holds_what_its_command_gives(tmp_path, capsys, monkeypatch):
    monkeypatch.setitem(baselines.ROWS, "tiny", TINY)
    _, _, *options = shlex.split(TINY.command)
    alone = run(capsys, "train", *options, "--out", tmp_path / "tiny", "--games", 9, "--jobs", 1)
    command = "reproduce", "baselines", "--out", tmp_path, "--row", "tiny", "--games", 9
    table = run(capsys, *command).out  # it would refuse runs with other settings
    wins = json.loads((tmp_path / "tiny/seed-1/evaluation.json").read_text())["results"][0]["wins"]
    assert f"| tiny, seed-1 | 9 | {100 * wins / 9:.3g} (" in table
    assert f"| tiny, 2 seeds |  | {' '.join(alone.out.split()[-3:])} |" in table
    again = run(capsys, *command)
    assert (again.out, "playing" in again.err) == (table, False)


def test_what_was_not_played_is_left_out(tmp_path, capsys):
    assert baselines_tables(tmp_path) == ""
    options = "--row", "random", "--suite", "full-v0", "--games", 2
    table = run(capsys, "reproduce", "baselines", "--out", tmp_path, *options).out
    assert table.splitlines()[0] == "### full-v0"
    assert [line.split(" | ")[:2] for line in table.splitlines()[4:]] == [["| random", "2"]]
