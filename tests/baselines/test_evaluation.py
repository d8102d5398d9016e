"""Matches, the benchmark and their files."""

import csv
import json

import numpy as np
import pytest

from rts_agents import PolicyAgent
from rts_baselines import evaluate
from rts_baselines.csv_files import csv_rows, write_csv
from rts_baselines.evaluation.suites import SUITES, Trial
from rts_baselines.matches import FullGame, Match, Player, schedule
from rts_baselines.training.config import configure
from rts_baselines.training.settings import DEFAULT_SETTINGS
from rts_gym.files import read_toml
from rts_gym.game.maps import MAP_NAMES
from rts_gym.game.match import GameRecord
from rts_gym.rules import load_rules

RUSHES = ["soldiers-rush", "knights-rush", "knights-rush-2004"]


def wait(observations, masks):
    return np.zeros(len(masks), int)


def test_the_suite_is_frozen():
    trials = tuple(Trial(rush, ("medium",), handicap=0) for rush in RUSHES)
    assert SUITES["full-v0"][:3] == ("RTS-Full-v0", trials, 200)
    assert schedule(["medium"], 200, "test") == [("medium", 3 * n + 2, n % 2) for n in range(200)]


def test_seeds_and_splits_share_no_games():
    lists = [
        schedule(["small"], 500, split, seed)
        for split in ("train", "validation", "test")
        for seed in (0, 1)
    ]
    assert len({game.seed for games in lists for game in games}) == 6 * 500


def test_each_map_is_played_from_both_seats():
    games = schedule(["small", "large"], 4, "test")
    assert len({(game.place, game.seat) for game in games}) == 4


def test_the_summary_equals_a_count_by_hand():
    games = [("win", 0)] * 5 + [("win", 1)] * 3 + [("loss", 0), ("draw", 1)]
    records = [
        GameRecord("small", 0, seat, outcome, "", 600, 4.0, 2, 1, None, None)
        for outcome, seat in games
    ]
    player = Player("a", "fog", "macro", 60)
    summary = Match(player, player, records, 1.0).summary()
    assert [summary[key] for key in ("games", "wins", "draws", "losses")] == [10, 8, 1, 1]
    assert summary["wins_by_seat"] == [5, 4]
    assert summary["win_rate"] == 0.8
    assert summary["interval"] == pytest.approx([0.4902, 0.9433], abs=1e-4)
    assert summary["illegal_action_rate"] == 0.1


def test_jobs_change_no_result():
    games = schedule(["small"], 5, "validation")
    alone, shared = (
        FullGame().match("random", "soldiers-rush", games, jobs=jobs) for jobs in (1, 2)
    )
    assert alone.records == shared.records
    assert [record.seed for record in shared.records] == [game.seed for game in games]


def test_an_evaluation_has_a_row_per_game(tmp_path):
    result = evaluate(PolicyAgent(wait, "=1+1"), games=2)
    result.save(tmp_path)
    with (tmp_path / "evaluation.csv").open() as file:
        rows = list(csv.DictReader(file))
    summary = json.loads((tmp_path / "evaluation.json").read_text())
    assert result.win_rates == dict.fromkeys(RUSHES, 0.0)
    assert [(row["opponent"], row["seat"]) for row in rows] == [
        (rush, seat) for rush in RUSHES for seat in "01"
    ]
    terms = {"agent": "'=1+1", "agent_vision": "fog", "agent_period": "60", "outcome": "loss"}
    assert all(terms.items() <= row.items() for row in rows)
    assert rows[0]["rules_digest"] == summary["rules_digest"] == load_rules().digest
    assert not summary["standard"]
    lines = [" ".join(line.split()) for line in str(result).splitlines()]
    assert "vs knights-rush all skills 30" in lines
    assert lines.count("=1+1 fog macro 60 0-0-2 0.0% 0.0-65.8%") == 3


def test_illegal_actions_are_counted():
    def last_action(observations, masks):
        return np.full(len(masks), masks.shape[1] - 1)

    results = [evaluate(agent, games=1, opponents="soldiers-rush") for agent in (wait, last_action)]
    assert [result.matches[0].summary()["illegal_action_rate"] for result in results] == [0, 1]


def test_experts_play_the_agent_and_its_games():
    result = evaluate(wait, games=1, opponents="soldiers-rush", maps="small", experts=True)
    experts = ["manager", "manager-macro", "manager-2008"]
    assert {(match.agent.name, match.opponent.name) for match in result.matches} == {
        *((agent, "soldiers-rush") for agent in ("policy", *experts)),
        *(("policy", expert) for expert in experts),
    }
    assert len({(row["seed"], row["seat"]) for row in result.rows()}) == 1
    assert result.win_rates == dict.fromkeys(["soldiers-rush", *experts], 0.0)


def test_opponents_of_one_name_each_keep_their_win_rate():
    idle, rush = PolicyAgent(wait, "soldiers-rush"), "soldiers-rush"
    result = evaluate("knights-rush", games=1, opponents=[idle, rush, idle], maps="small")
    names = [rush, f"{rush} (2)", rush]
    assert [row["opponent"] for row in result.rows()] == names
    assert result.win_rates.keys() == set(names)


def test_an_agent_with_an_experts_name_is_not_given_its_wins(monkeypatch):
    monkeypatch.setitem(SUITES, "full-v0", SUITES["full-v0"]._replace(experts=("manager-macro",)))
    heir = PolicyAgent(wait, "manager-macro")
    result = evaluate(heir, games=1, opponents="passive", maps="small", experts=True)
    assert result.matches[-1].win_rate == 1
    assert result.win_rates["passive"] == 0


def test_the_hard_suite_is_held_out_from_all_settings():
    for algorithm in read_toml(DEFAULT_SETTINGS)["RTS-Full-v0"]["algorithms"]:
        trained_on = configure(algorithm=algorithm).env_keywords
        for trial in SUITES["hard-v0"].trials:
            is_shifted = trial.handicap < 0 or trial.places[0] not in MAP_NAMES
            assert is_shifted or trial.opponent not in trained_on["opponent"]


def test_a_handicap_is_the_opponents():
    games = schedule(["small"], 2, "validation")
    rich, usual = (FullGame().match("passive", "soldiers-rush", games, handicap=h) for h in (-1, 0))
    assert rich.summary()["mean_ticks"] < usual.summary()["mean_ticks"]


def test_each_trial_of_the_hard_suite_has_a_row_of_its_own():
    result = evaluate(wait, "hard-v0", games=1)
    assert list(result.win_rates) == [trial.name for trial in SUITES["hard-v0"].trials]
    assert len({row["map"] for row in result.rows()}) > 1


def test_a_function_plays_the_micro_suite():
    def last_legal(observations, masks):
        heads = masks.reshape(len(masks), 3, -1)
        return heads.shape[2] - 1 - heads[..., ::-1].argmax(axis=2)

    result = evaluate(last_legal, "micro-v0", games=4, scenarios="marine:3 vs marine:1")
    assert result.win_rates == {"attack-closest in marine:3 vs marine:1": 1.0}
    assert not result.standard


@pytest.mark.parametrize(
    ("suite", "options", "message"),
    [
        ("hard-v0", {"maps": "small"}, "takes no maps"),
        ("full-v0", {"scenarios": "kiting"}, "micro-v0"),
    ],
)
def test_a_suite_refuses_places_of_another_kind(suite, options, message):
    with pytest.raises(ValueError, match=message):
        evaluate(wait, suite, **options)


def test_text_survives_a_csv_file_and_is_no_formula(tmp_path):
    names = ["=A1", "+1", "-1", "@sum", "\t=1", "'quoted", 'a,"b"\nc', "plain"]
    write_csv(tmp_path / "names.csv", ["name", "reward"], [(name, -1.5) for name in names])
    _, *rows = (row for row, _ in csv_rows(tmp_path / "names.csv"))
    assert rows == [[name, "-1.5"] for name in names]
    with (tmp_path / "names.csv").open(newline="") as file:
        assert not any(row[0].lstrip().startswith(tuple("=+-@")) for row in csv.reader(file))
