"""A run keeps its results, its opponents and its log, whatever happens around its folder."""

import json
import os
import shlex
import shutil
import tracemalloc
from pathlib import Path

import pytest
from baselines.training_runs import ROLLOUT, games_of, small_config, trained
from envs.playing import SHORT_RULES

from rts_baselines import evaluate
from rts_baselines.digests import agent_digest
from rts_baselines.evaluation.suites import SUITES
from rts_baselines.matches.units import UnitsPolicy
from rts_baselines.training.config import configure
from rts_baselines.training.episodes import EpisodeLog
from rts_baselines.training.learning import learn
from rts_baselines.training.run import Run
from rts_baselines.training.settings import DEFAULT_SETTINGS, Aids, HandicapSettings
from rts_gym.errors import InputError

ROOT = Path(__file__).parents[2]
SHORT = {"rules": str(SHORT_RULES)}
BOT = """
import pathlib
pathlib.Path(__file__).with_name("imported").touch()
class Bot:
    def act(self, view): pass
"""


@pytest.fixture(autouse=True)
def no_curve(monkeypatch):
    monkeypatch.setattr(EpisodeLog, "draw_curve", lambda *_: None)  # most of a save's time


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A run that names an opponent and a map beside it by relative paths."""
    (folder := tmp_path / "project").mkdir()
    monkeypatch.chdir(folder)
    shutil.copy(ROOT / "agents/rts_agents/scripted/orders/passive.toml", "mine.toml")
    shutil.copy(ROOT / "tests/stored/v1/duel.map", "duel.map")
    Run.start(small_config(opponent=["mine.toml"], map=["duel.map"]), "runs/a")
    monkeypatch.chdir(tmp_path)
    return folder


def summary(path):
    return json.loads(Path(path).read_text())


def test_no_result_is_overwritten_or_left_beside_a_newer_policy(run):
    trained(Path("a"), env_id="RTS-Micro-v0", scenario=["marines-3"])
    resume = "train --resume a --no-experts --jobs 1"
    assert run(f"{resume} --games 4")[0] == 0
    tested = summary("a/evaluation.json")
    for terms in ("--games 6 --split validation", "--games 2"):
        assert run(f"{resume} {terms}")[0] == 0
    assert summary("a/evaluation.json") == tested
    assert summary("a/evaluation-validation-6-games.json")["split"] == "validation"
    assert summary("a/evaluation-test-2-games.json")["agent_digest"] == tested["agent_digest"]

    assert run(f"{resume} --steps 1 --games 0")[0] == 0
    assert not list(Path("a").glob("evaluation*"))
    assert summary("a/earlier-results/1/evaluation.json") == tested
    run(f"{resume} --games 2")
    assert summary("a/evaluation.json")["agent_digest"] not in (None, tested["agent_digest"])


@pytest.mark.parametrize("moved", ["nothing", "the run", "the project"])
def test_files_are_found_from_another_folder(project, moved):
    folder = project / "runs/a"
    if moved == "the run":
        folder = folder.move(project.parent / "elsewhere")
    elif moved == "the project":
        project = project.move(project.with_name("renamed"))
        folder = project / "runs/a"
    keywords = Run.resume(folder).config.env_keywords
    assert keywords["opponent"] == [str(project / "mine.toml")]
    assert keywords["map"] == [str(project / "duel.map")]


@pytest.mark.parametrize("name", ["mine.toml", "duel.map"])
def test_an_edited_opponent_or_map_must_be_accepted(project, name):
    (project / name).write_text((project / name).read_text() + "\n")
    with pytest.raises(InputError, match=f"{name} has changed"):
        Run.resume(project / "runs/a")
    Run.resume(project / "runs/a", accept_edits=True)
    assert Run.resume(project / "runs/a").share_left == 1


def test_a_python_agents_digest_follows_its_weights_and_not_its_place(tmp_path):
    (folder := tmp_path / "bot").mkdir()
    (folder / "bot.py").write_text(
        "from pathlib import Path\n"
        "class Bot:\n"
        "    def __init__(self):\n"
        "        self.weights = Path(__file__).with_name('weights.txt').read_text()\n"
        "        with Path(__file__).with_name('log.txt').open('a') as log:\n"
        "            print('loaded', file=log)\n"
    )
    (folder / "weights.txt").write_text("1")
    first = agent_digest(f"{folder}/bot.py:Bot")
    folder = folder.move(tmp_path / "moved")
    assert agent_digest(f"{folder}/bot.py:Bot") == first
    (folder / "weights.txt").write_text("2")
    assert agent_digest(f"{folder}/bot.py:Bot") != first


@pytest.mark.parametrize("fault", [ValueError, TypeError])
def test_a_fault_in_a_resumed_runs_opponent_keeps_its_traceback(tmp_path, fault):
    trained(folder := tmp_path / "a")
    (tmp_path / "bot.py").write_text(f"raise {fault.__name__}('mine')")
    record, bot = json.loads((folder / "config.json").read_text()), f"{tmp_path}/bot.py:Bot"
    record["config"]["env_keywords"]["opponent"] = [bot]
    (folder / "config.json").write_text(json.dumps(record))
    with pytest.raises(fault, match=r"^mine$") as caught:
        Run.resume(folder, code=[bot])
    assert caught.type is fault


@pytest.mark.parametrize("key", ["opponent", "env_id"])
def test_code_is_imported_only_when_the_command_names_it(run, monkeypatch, tmp_path, key):
    trained(Path("a"))
    Path("strangers_bot.py").write_text(BOT)
    monkeypatch.syspath_prepend(tmp_path)
    record = summary("a/config.json")
    if key == "opponent":
        record["config"]["env_keywords"]["opponent"] = ["strangers_bot.py:Bot"]
    else:
        record["config"]["env_id"] = "strangers_bot:RTS-Full-v0"
    Path("a/config.json").write_text(json.dumps(record))
    code, _, errors = run("train --resume a --games 0")
    assert (code, Path("imported").exists()) == (2, False)
    assert run("", *shlex.split(errors.partition("rts-gym ")[2]), "--games", "0")[0] == 0
    assert Path("imported").exists()
    assert "--resume keeps" in run("train --resume a --opponent passive")[2]


def test_a_locked_or_rewritten_csv_file_costs_no_game(tmp_path, monkeypatch, capsys):
    def locked(source, target, replace=os.replace):
        if Path(target).name == "episodes.csv":
            raise PermissionError(13, "Permission denied")
        replace(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", locked)
        games = list(trained(tmp_path, steps=2 * ROLLOUT, **SHORT).episodes.recent)
    assert capsys.readouterr().err.count("episodes.csv is locked") == 1
    (tmp_path / "episodes.csv").write_bytes(b"PK\x03\x04 a workbook")
    with (tmp_path / "episodes.log").open("ab") as log:
        log.write(b"600,1.5,sold")  # as if it had died while writing
    assert list(Run.resume(tmp_path).episodes.recent) == games_of(tmp_path) == games != []


def test_a_long_log_is_not_held_in_memory(tmp_path):
    row = b"1,0.1,soldiers-rush,0.6,medium,1234567890123456789,loss,-0.1234,200,0\r\n"
    (path := tmp_path / "episodes.log").write_bytes(b"header\r\n" + row * 20_000)
    tracemalloc.start()
    count = sum(1 for _ in EpisodeLog(path).restore(1))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert count == 20_000
    assert peak < path.stat().st_size


def test_opponents_of_one_name_have_a_handicap_and_a_log_each(tmp_path):
    for name in "ab":
        Run.start(small_config(**SHORT), tmp_path / name)
    opponents = [tmp_path / name for name in "aba"]
    run = trained(tmp_path / "c", steps=4 * ROLLOUT, opponent=opponents, **SHORT)
    names = {"maskable-ppo", "maskable-ppo (2)"}
    assert (
        set(run.curriculum.handicaps) == {game.opponent for game in games_of(run.folder)} == names
    )


def test_the_env_table_may_name_the_opponent(tmp_path):
    table = "[RTS-Full-v0.env]\n"
    text = DEFAULT_SETTINGS.read_text().replace(table, table + 'opponent = "passive"\n')
    (tmp_path / "settings.toml").write_text(text)
    assert configure(settings_file=tmp_path / "settings.toml").opponents == ["passive"]


@pytest.mark.parametrize(("start", "first"), [(0, 0.25), (0.1, 0.25), (0.6, 0.6)])
def test_the_aid_fades_to_the_envs_own_handicap(tmp_path, start, first):
    aids = Aids(handicap=HandicapSettings(start=start, step=0.1))
    config = small_config(steps=2 * ROLLOUT, handicap=0.25, **SHORT)
    learn(run := Run.start(config.model_copy(update={"aids": aids}), tmp_path))
    assert games_of(tmp_path)[0].handicap == first
    for _ in range(9):
        run.curriculum.record("soldiers-rush", has_won=True)
    assert [task["handicap"] for task in run.curriculum.tasks()[0]] == [0.25] * bool(start)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (f"--env RTS-FullUnits-v0 --map {ROOT}/tests/stored/v1/duel.map", "a larger map"),
        ("--env RTS-Classify-v0 --games 5000", "games must be"),
        ("--settings mixed.toml", "it is for RTS-Micro-v0"),
    ],
)
def test_a_benchmark_that_cannot_be_played_is_refused_before_training(run, options, cause):
    Path("mixed.toml").write_text(DEFAULT_SETTINGS.read_text().replace('"full-v0"', '"micro-v0"'))
    code, _, errors = run(f"train --steps 1 --out a {options}")
    assert (code, Path("a").exists()) == (2, False)
    assert cause in errors


def test_a_units_run_plays_smaller_maps_and_each_pairing_alike_whatever_came_before(tmp_path):
    Run.start(small_config(env_id="RTS-FullUnits-v0", map=["medium"]), tmp_path)
    terms = {"games": 4, "maps": ["small", "medium"], **SHORT}
    second, alone = (
        evaluate(tmp_path, "units-v0", opponents=opponents, **terms).matches[-1].records
        for opponents in (["passive", "soldiers-rush"], ["soldiers-rush"])
    )
    assert second == alone
    assert [record.map for record in alone] == ["small", "small", "medium", "medium"]


@pytest.mark.parametrize(
    ("options", "standard"),
    [({"fog": True}, True), ({"fog": False}, False), ({"habits": True}, False)],
)
def test_options_that_change_the_game_make_a_variant(monkeypatch, options, standard):
    suite = SUITES["units-v0"]
    monkeypatch.setitem(SUITES, "units-v0", suite._replace(games=1, trials=suite.trials[1:]))
    policy = UnitsPolicy(None, options={"planes": False, "ticks_per_step": 600} | options)
    assert evaluate(policy, "units-v0").standard == standard


@pytest.mark.parametrize("command", ["evaluate passive", "match passive passive"])
def test_too_few_games_for_the_maps_are_refused(run, command):
    code, _, errors = run(f"{command} --games 2 --map small --map medium --map large")
    assert code == 2
    assert "at least 6 games" in errors
