import json

import pytest

from rts_agents.scripted.styles import STYLE_NAMES
from rts_baselines.cli import main


def run(capsys, *options):
    with pytest.raises(SystemExit) as exit_info:
        main(["reproduce", "adapting", "--split", "validation", *options])
    assert not exit_info.value.code
    return capsys.readouterr().out


def test_each_style_is_played_with_the_model_and_without(capsys):
    rows = json.loads(run(capsys, "--games", "2", "--json"))["styles"]
    assert tuple(row["style"] for row in rows) == STYLE_NAMES
    for row in rows:
        ours, plain = row["with_model"], row["without_model"]
        assert (ours["agent"]["name"], plain["agent"]["name"]) == ("manager", "manager-no-model")
        assert ours["wins"] == 2
        change = ours["mean_units_lost"] - plain["mean_units_lost"]
        assert row["change_in_units_lost"]["mean"] == change
    assert any(row["change_in_ticks"]["margin"] > 0 for row in rows)


def test_the_table_says_who_sees_what(capsys):
    text = run(capsys, "--games", "1", "--map", "small")
    assert text.count("without") == len(STYLE_NAMES)
    assert "Manager: vision fog" in text
