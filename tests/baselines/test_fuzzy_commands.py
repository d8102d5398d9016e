"""`rts-gym learn-measure` and `rts-gym reproduce fuzzy`."""

import json

import pytest

from rts_agents.micro.fuzzy import load_measure
from rts_baselines.cli import main
from rts_baselines.reproduce.fuzzy import mirror_fights

QUICK = ["--population", 10, "--generations", 3]


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(list(map(str, arguments)))
        return stop.value.code or 0, *capsys.readouterr()

    return run


def test_learning_from_a_users_battles(run, tmp_path):
    rows = [f"{count},0,{10 * count}\n0,{count},{40 * count}\n" for count in range(1, 11)]
    (tmp_path / "mine.csv").write_text("zealot,archon,score\n" + "".join(rows))
    options = ["--battles", "mine.csv", "--population", 100, "--generations", 100]
    code, out, error = run("learn-measure", "--out", "new/mine.json", "--json", *options)
    assert code == 0
    assert json.loads(out)["genetic"]["held_out"] > 0.99
    assert "253 of the 255 sets" in error
    values = load_measure("new/mine.json").values
    assert values["archon"] == pytest.approx(4 * values["zealot"], rel=0.05)


def test_a_file_is_replaced_only_by_force(run, tmp_path):
    (tmp_path / "old.json").write_text("precious")
    command = ["learn-measure", "--out", "old.json", "--simulate", 20, *QUICK]
    code, _, error = run(*command)
    assert (code, (tmp_path / "old.json").read_text()) == (2, "precious")
    assert "--force" in error
    assert "Least squares" in run(*command, "--force")[1]
    learned, shipped = load_measure("old.json"), load_measure()
    assert (learned.integral, learned.hp_exponent) == (shipped.integral, shipped.hp_exponent)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--battles", "missing.csv"], "missing.csv"),
        (["--battles", "a.csv", "--simulate", 9], "not both"),
        (["--simulate", 0], "from 5"),
        (["--population", 1], "population"),
        (["--hp-exponent", "nan"], "hp_exponent"),
    ],
)
def test_bad_options_write_nothing(run, tmp_path, options, cause):
    code, _, error = run("learn-measure", "--out", "new.json", *options)
    assert (code, list(tmp_path.iterdir())) == (2, [])
    assert cause in error


def test_fights_are_between_mirror_armies_from_both_seats():
    fights = mirror_fights(3, 10, "test", 0)
    assert [fight.seat for fight in fights] == [0, 1] * 5
    assert len({fight.place for fight in fights}) == 10
    for scenario, _, _ in fights:
        assert scenario.first == scenario.second
        assert (len(scenario.first), len(set(scenario.first))) == (24, 3)


def test_reproducing_gives_every_cell_and_both_plots(run, tmp_path):
    pytest.importorskip("matplotlib")
    command = ["reproduce", "fuzzy", "--games", 1, "--work", 1, "--playout-frames", 1, *QUICK]
    code, out, _ = run(*command, "--split", "validation", "--plots", "plots", "--json")
    assert code == 0
    report = json.loads(out)
    assert [fit["integral"] for fit in report["fitness"]] == ["choquet", "max", "mean", "order"]
    assert [cell["games"] for cell in report["win_rates"]] == [1, 1, 1, 1, 4] * 6
    for cell in report["win_rates"]:
        assert cell["agent"]["name"] == cell["opponent"]["name"] + "-fuzzy"
    assert [path.read_bytes()[1:4] for path in (tmp_path / "plots").iterdir()] == [b"PNG"] * 2
    assert "--force" in run(*command, "--plots", "plots")[2]
