import json

import pytest

from rts_baselines.cli import main


def run(capsys, *options):
    with pytest.raises(SystemExit) as exit_info:
        main(["reproduce", "manager", "--games", "1", "--split", "validation", *options])
    assert not exit_info.value.code
    return capsys.readouterr().out


def test_the_papers_table_and_removals_are_played(capsys):
    result = json.loads(run(capsys, "--json"))
    cells = [cell for cell in result["win_rates"] if cell["agent"]["name"] == "manager-2008"]
    assert [cell["paper_percent"] for cell in cells] == [73, 86, 60, 46, None, None]
    attacked = {row["without"]: row["games_with_an_attack"] for row in result["removals"]}
    assert attacked == {None: 1} | dict.fromkeys(
        ["income", "production", "recon", "tactics", "strategy"], 0
    )


def test_the_tables_say_who_sees_what(capsys):
    rows = [line.split() for line in run(capsys).splitlines()]
    assert ["manager", "fog", "skills", "60"] in rows
    assert ["manager-2008", "all", "skills", "60"] in rows
