"""Recording games of RTS-Classify-v0, and the commands that build on it."""

import csv
import json
from collections import Counter

import numpy as np
import pytest
from envs.classifying import FEATURES, WAIT, declare

from rts_agents.modelling import STYLES
from rts_agents.modelling.policies import scout_as_usual
from rts_baselines.matches import schedule
from rts_baselines.modelling import learning
from rts_baselines.modelling.benchmark import evaluate_declarations
from rts_baselines.modelling.recording import STEPS, Game, Tapes, opponent_of, record_games
from rts_baselines.reproduce.modelling import ClockGuesser, following
from rts_baselines.training.settings import DEFAULT_SETTINGS
from rts_gym.game.splits import SPLITS, split_of


def output(run, line):
    code, out, error = run(line)
    assert code == 0, error
    return out


def refusal(run, line):
    code, _, error = run(line)
    assert code == 2
    return error


def declare_air_in_a_minute(observations, _):
    return np.where(observations[:, 0] > 0.09, declare("aggressive-air"), WAIT)


def test_the_benchmark_counts_declarations():
    summary = evaluate_declarations(declare_air_in_a_minute, games=2).summary()
    assert (summary["games"], summary["accuracy"], summary["mean_minute"]) == (14, 1 / 7, 1)
    assert summary["mean_return"] == pytest.approx((1.95 - 6) / 7)
    assert [style for style, of in summary["styles"].items() if of["accuracy"]] == [STYLES[2]]


def test_the_shipped_classifier_knows_unseen_opponents(run):
    summary = json.loads(output(run, "evaluate classifier --suite classify-v0 --games 10 --json"))
    assert summary["accuracy"] > 0.9
    assert summary["mean_minute"] < 7
    assert summary["illegal_actions"] == 0


def test_labels_follow_a_change_of_style():
    (game,) = record_games(scout_as_usual, 1, opponent=STYLES[4], then=STYLES[5])
    change = np.argmax(game.labels == 5)
    assert game.labels.tolist() == [4] * change + [5] * (STEPS - change)
    assert 0 < game.ticks[change] == 150 * change


@pytest.mark.parametrize("opponents", [1, 4, 7, 42])
@pytest.mark.parametrize("maps", [1, 2, 3, 4, 7])
def test_every_opponent_meets_every_map(opponents, maps):
    games = 2 * opponents * maps
    chosen = [opponent_of(game, opponents, maps) for game in range(games)]
    met = Counter(
        zip(chosen, (game[0] for game in schedule(range(maps), games, "train")), strict=True)
    )
    assert len(met) == opponents * maps
    assert np.bincount(chosen).tolist() == [2 * maps] * opponents


def tape(labels):
    observations = np.zeros((len(labels), len(FEATURES)), np.float32)
    observations[:, 0] = np.arange(len(labels)) / STEPS
    return Game(observations, np.array(labels), np.arange(len(labels)), 0, {})


def test_the_clock_tells_only_who_ends_games_early():
    tapes = Tapes([tape([3] * 100), tape([5] * STEPS), tape([5] * STEPS)])
    guesses = tapes.played(ClockGuesser(tapes).confidences).argmax(axis=-1)
    assert guesses[:, 50].tolist() == [5, 5, 5]
    assert guesses[:, -1].tolist() == [3, 5, 5]


def test_a_change_is_followed_once_the_new_style_is_named_for_a_minute():
    tapes = Tapes([tape([0] * 100 + [1] * 141)] * 3 + [tape([0] * 50)])
    guesses = np.zeros((4, STEPS), int)
    guesses[0, 112:] = guesses[1, 105:116] = guesses[1, 124:] = 1
    change = following(guesses, tapes)
    assert (change["followed"]["games"], change["followed"]["accuracy"]) == (3, 2 / 3)
    assert change["median_minutes"] == 2


def test_a_dataset_is_split_by_game_and_map(run, tmp_path):
    output(run, "dataset --out . --games 1")
    summary = json.loads((tmp_path / "dataset.json").read_text())
    games = list(csv.DictReader((tmp_path / "games.csv").read_text().splitlines()))
    assert summary["features"] == list(FEATURES)
    assert len({game["seed"] for game in games}) == 21
    assert all(split_of(int(game["seed"])) == game["split"] for game in games)
    for split in SPLITS:
        steps = np.load(tmp_path / f"{split}.npz")
        assert steps["observations"].shape == (summary["splits"][split]["steps"], len(FEATURES))
        starts = steps["ticks"] == 0
        assert steps["games"][starts].tolist() == list(range(7))
        opponents = [game["opponent"] for game in games if game["split"] == split]
        assert [summary["styles"][label] for label in steps["labels"][starts]] == opponents
    assert "add --force" in refusal(run, "dataset --out . --games 1")


def test_reproduce_prints_its_tables_and_draws_its_plots(run, tmp_path):
    text = output(run, "reproduce modelling --games 1 --split validation --plots .")
    for part in ("Table 1", "(76.3)", "Table 2", "Minute 20", "ours at minute 4", "Median delay"):
        assert part in text
    assert len(list(tmp_path.glob("modelling-*.png"))) == 4


def test_a_learned_classifier_can_replace_the_shipped_one(run, monkeypatch):
    monkeypatch.setattr(learning, "OBSERVERS", {"rush": (scout_as_usual, "soldiers-rush")})
    scores = json.loads(output(run, "learn-styles --out mine --games 1 --updates 200 --json"))
    assert scores["host, coast"]["12"]["accuracy"] > 0.5
    assert "all " in output(run, "evaluate mine --suite classify-v0 --games 1")


def test_training_ends_with_the_accuracy(run, tmp_path):
    settings = DEFAULT_SETTINGS.read_text().replace("n_envs = 64", "n_envs = 8")
    (tmp_path / "few.toml").write_text(settings)
    line = "train --env RTS-Classify-v0 --settings few.toml --steps 1 --games 1 --jobs 1 --out mine"
    assert "% right" in output(run, line)
    summary = json.loads(output(run, "evaluate mine --suite classify-v0 --games 1 --json"))
    assert summary == json.loads((tmp_path / "mine/evaluation.json").read_text())
    assert "other features" in refusal(run, "evaluate mine --games 1")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("evaluate manager --suite classify-v0", "takes 'classifier' or a folder"),
        ("evaluate classifier --suite classify-v0 --map small", "takes no --opponent, --map"),
        ("evaluate classifier --suite classify-v0 --games 5000", "games must be from 1 to 2,857"),
        ("dataset --map mine.map", "unknown map 'mine.map'"),
        ("dataset --host nobody", "unknown agent"),
        ("train --env RTS-Classify-v0 --opponent passive", "passive needs a `label`"),
    ],
)
def test_bad_input_is_refused(run, line, cause, tmp_path):
    assert cause in refusal(run, line)
    assert not list(tmp_path.iterdir())
