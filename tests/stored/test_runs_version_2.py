"""A run's files and an evaluation's in version 2, and what becomes of those in version 1."""

import json
import shutil
from pathlib import Path

import pytest
from baselines.training_runs import ROLLOUT, trained
from envs.playing import SHORT_RULES

from rts_baselines.evaluation import checkpoints, evaluate
from rts_baselines.evaluation.reports import read_scores, read_summary
from rts_baselines.reproduce.baselines import Row, results
from rts_baselines.training.config import Budget
from rts_baselines.training.episodes import EpisodeLog
from rts_baselines.training.folder import read_record
from rts_baselines.training.run import Run
from rts_gym.game.revision import AGENTS_REVISION

SAMPLES = Path(__file__).with_name("v2")
FIGHTS = {"games": 2, "scenarios": "marines-3"}


def as_version_1(text, *new_keys):
    data = json.loads(text) | {"format_version": 1}
    return json.dumps({key: value for key, value in data.items() if key not in new_keys})


def test_a_runs_config():
    record = read_record(SAMPLES / "run")
    assert (record.agents_revision, list(record.file_digests)) == (2, ["map.0"])
    assert record.config.env_keywords["map"] == [str(SAMPLES.with_name("v1") / "duel.map")]
    assert read_record(SAMPLES.with_name("v1") / "run").agents_revision == 1


def test_a_runs_log():
    games = EpisodeLog(SAMPLES / "run/episodes.log").restore(steps=500)
    assert [(game.opponent, game.seed, game.reward) for game in games] == [
        ("passive", 2**60 + 2, 1.25),
        ("=mine, too", 3, -0.5),
    ]


def test_an_evaluations_summary_counts_only_in_its_own_revision(tmp_path):
    sample, row = SAMPLES / "evaluation.json", Row("kiter", seeds=1, suites=("micro-v0",))
    assert (read_summary(sample).agents_revision, read_scores(sample)[0].games) == (2, 2)
    (old := tmp_path / "kiter/seed-0/micro-v0.json").parent.mkdir(parents=True)
    old.write_text(as_version_1(sample.read_text(), "agents_revision", "agent_digest"))
    assert (read_summary(old).agents_revision, read_scores(old)) == (1, read_scores(sample))
    assert [scores for _, _, scores in results(row, tmp_path)] == [[]]


@pytest.mark.parametrize("version", [1, 2])
def test_a_journal_is_resumed_only_in_its_own_revision(tmp_path, monkeypatch, capsys, version):
    monkeypatch.setattr(checkpoints, "AGENTS_REVISION", 2)
    monkeypatch.setattr(checkpoints, "digest", lambda _: "0a")  # it changes with each release
    path = Path(shutil.copy(SAMPLES / "micro-v0.unfinished.jsonl", tmp_path))
    header, pairing = path.read_text().splitlines()
    if version == 1:
        path.write_text(f"{as_version_1(header, 'agents_revision')}\n{pairing}\n")
    (match,) = evaluate("kiter", "micro-v0", journal=path, **FIGHTS).matches
    assert (match.seconds == 99) == (version == 2)
    assert ("against revision 1" in capsys.readouterr().err) == (version == 1)


def test_a_run_of_version_1_resumes_from_a_csv_file_that_a_spreadsheet_saved(tmp_path, capsys):
    shutil.copy(SHORT_RULES, tmp_path / "short.toml")
    folder = tmp_path / "runs/old"
    run = trained(folder, steps=3 * ROLLOUT, rules=str(SHORT_RULES))
    record = json.loads((folder / "config.json").read_text())
    record["config"]["env_keywords"]["rules"] = "short.toml"
    new_keys = "agents_revision", "folder", "file_digests"
    (folder / "config.json").write_text(as_version_1(json.dumps(record), *new_keys))
    (folder / "episodes.log").unlink()
    games = [game._replace(seed=1_234_570_000_000_000_000) for game in run.episodes.recent]
    rows = [game._replace(seed="1.23457E+18") for game in games]
    rows.sort(key=lambda game: -game.steps)
    lines = [";".join(map(str, ("note", *row))) for row in (games[0]._fields, *rows)]
    (folder / "episodes.csv").write_text("\r\n".join(lines).replace(".", ","), "utf-8-sig")

    resumed = Run.resume(folder, Budget(steps=1))
    assert list(resumed.episodes.recent) == games != []
    assert resumed.curriculum.setbacks == run.curriculum.setbacks
    assert "has met revision 1" in capsys.readouterr().err
    record = read_record(folder)
    assert (record.format_version, record.agents_revision) == (2, AGENTS_REVISION)
