"""`rts-gym reproduce baselines`, and the options of train.py that it rests on."""

import json
from pathlib import Path

import pytest

from rts_baselines.reproduce.baselines import ROWS, Row

TINY = Row("tiny", 1, {"env": "RTS-Micro-v0", "scenario": "marines-3"}, 2, ("micro-v0",))


def test_a_row_holds_what_its_command_gives(run, monkeypatch):
    monkeypatch.setitem(ROWS, "tiny", TINY)
    train = TINY.command.replace("python train.py", "train")
    _, alone, _ = run(f"{train} --out all/tiny --games 9 --jobs 1")
    command = "reproduce baselines --out all --row tiny --games 9"
    _, table, _ = run(command)  # it would refuse runs with other settings
    files = Path("all/tiny").glob("seed-*/evaluation.json")
    wins = sum(json.loads(file.read_text())["results"][0]["wins"] for file in files)
    assert f"| tiny | 2 | 9 | {100 * wins / 18:.1f} ± " in table
    assert f"| tiny | 2 | 9 | {' '.join(alone.split()[-3:])} |" in table
    assert run(command) == (0, table, "")  # nothing is played again


def test_what_was_not_played_is_left_out(run):
    _, table, _ = run("reproduce baselines --row random --suite full-v0 --games 2")
    assert table.splitlines()[0] == "### full-v0"
    assert [line.split(" | ")[:3] for line in table.splitlines()[4:]] == [["| random", "1", "2"]]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("reproduce baselines --row nobody", "unknown row"),
        ("reproduce baselines --suite none", "unknown suite"),
        ("evaluate manager --suite units-v0", "units-v0 takes random"),
        ("evaluate manager --suite micro-v0", "unknown arena agent"),
        ("train --env RTS-Micro-v0 --scenario nowhere", "unknown scenario"),
        ("train --scenario kiting", "scenario"),
        ("train --resume old --seeds 2", "--resume keeps"),
        ("train --steps 1 --games 100001", "--games"),  # before the training, and not after
        ("dataset --opponent passive", "goes with --expert"),
        ("dataset --expert random --games 1", "gives no advice"),
    ],
)
def test_bad_input_is_refused(run, line, cause):
    code, printed, errors = run(line)
    assert (code, printed) == (2, "")
    assert cause in errors


def test_the_manual_gives_the_commands_of_the_rows():
    manual = (Path(__file__).parents[2] / "docs" / "baselines.md").read_text()
    lines = [line for line in manual.splitlines() if "| `python train.py" in line]
    assert lines
    for name, command, _ in (line.strip("| ").split(" | ") for line in lines):
        assert command == f"`{ROWS[name].command}`"
