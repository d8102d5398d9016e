"""The `rts-gym` command."""

import json
import subprocess
import sys
import traceback

import pytest

import rts_gym
from rts_gym.errors import AgentExitError, InputError

TALKATIVE_AGENT = """
print("loading")

class Talker:
    name = "[bold]talker"

    def act(self, view):
        print("thinking")
"""


def test_match_reports_from_the_first_side(run):
    code, out, _ = run("match soldiers-rush passive --map small --games 4 --json")
    result = json.loads(out)
    assert code == 0
    assert (result["wins"], result["losses"], result["wins_by_seat"]) == (4, 0, [2, 2])
    assert {"interval", "mean_ticks", "mean_units", "mean_units_lost", "seconds"} <= set(result)


def test_an_agents_prints_and_name_spoil_no_output(run, tmp_path):
    (tmp_path / "bot.py").write_text(TALKATIVE_AGENT)
    line = "match bot.py:Talker soldiers-rush --map small --games 1"
    assert json.loads(run(f"{line} --json")[1])["losses"] == 1
    assert "[bold]talker" in run(line)[1]


def test_evaluate_writes_what_it_prints(run, tmp_path):
    _, out, _ = run("evaluate passive --games 1 --split validation --out here --json")
    assert json.loads(out) == json.loads((tmp_path / "here/evaluation.json").read_text())
    assert json.loads(out)["split"] == "validation"


def test_evaluate_replaces_results_only_by_force(run, tmp_path):
    line = "evaluate kiter --suite micro-v0 --games 1 --out here"
    run(line)
    before = (tmp_path / "here/evaluation.json").read_text()
    assert "exists: choose another place, or add --force" in run(line.replace("kiter", "random"))[2]
    assert (tmp_path / "here/evaluation.json").read_text() == before
    assert run(line.replace("kiter", "random") + " --force")[0] == 0
    assert '"random"' in (tmp_path / "here/evaluation.json").read_text()


@pytest.mark.parametrize(
    "line",
    [
        "evaluate passive --out",
        "match passive passive --replays",
        "tournament passive random --out",
        "dataset --out",
        "reproduce baselines --row random --out",
    ],
)
@pytest.mark.parametrize("out", ["taken", "taken/inner"])
def test_a_file_in_a_folders_place_is_refused_before_any_game(run, tmp_path, line, out):
    (tmp_path / "taken").write_text("mine")
    code, printed, err = run(f"{line} {out}")
    assert (code, printed, (tmp_path / "taken").read_text()) == (2, "", "mine")
    assert "taken" in err
    assert "folder" in err


@pytest.mark.parametrize(
    ("source", "raised"),
    [
        ("int('x')", ValueError),
        ("len(1)", TypeError),
        ("import no_such_library", ModuleNotFoundError),
        ("class Bot:\n def __init__(self): open('weights')", FileNotFoundError),
        ("class Bot:\n def act(self, view): int('x')", ValueError),
        ("class Bot:\n def act(self, view): view.stop(None)", InputError),
        ("class Bot:\n def act(self, view): raise SystemExit", AgentExitError),
        ("raise SystemExit", AgentExitError),
    ],
)
@pytest.mark.parametrize("jobs", [1, 2])
def test_an_agents_own_fault_keeps_its_traceback(run, tmp_path, source, raised, jobs):
    (tmp_path / "bot.py").write_text(source)
    with pytest.raises(raised) as caught:
        run(f"match bot.py:Bot kiter --arena marines-3 --games 2 --jobs {jobs}")
    assert 'bot.py", line' in "".join(traceback.format_exception(caught.value))


def test_version(run):
    assert run("--version") == (0, f"rts-gym {rts_gym.__version__}\n", "")


def test_list_and_help(run):
    assert all(name in run("list")[1] for name in ("RTS-Full-v0", "knights-rush", "coast"))
    assert "evaluate" in run("")[1]
    assert "--games" in run("match -h")[1]
    assert "baselines" in run("reproduce")[1]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("fight", "No such command"),
        ("match passive", "Missing argument"),
        ("match passive nobody", "unknown agent 'nobody'"),
        ("match passive os:path", "not an agent"),
        ("match passive nowhere.deep:Bot", "no module 'nowhere'"),
        ("match passive .:Bot", "not a module's name"),
        ("match passive zipfile:ZipFile", "missing a required argument"),
        ("learn-measure --seed -1 --out m.json", "seed"),
        ("learn-measure --population 0 --out m.json", "population"),
        ("teach --seed -1 --out cases.toml", "seed"),
        ("match passive missing.toml", "missing.toml"),
        ("match passive passive --games 0", "--games"),
        ("match passive passive --map moon", "unknown map 'moon'"),
        ("match passive passive --games 2 --map small --map moon", "unknown map 'moon'"),
        ("match passive passive --seed 99999999999999999999", "--seed"),
        ("watch passive passive --out a.gif --save a.gif", "two different files"),
        ("play --teach --cases a.toml --save a.toml", "two different files"),
        ("reproduce baselines --games 100001", "--games"),
        ("reproduce baselines --row kiter --suite full-v0", "none of these rows"),
        ("evaluate .", "holds no policy.json"),
        ("evaluate passive --suite easy", "unknown suite"),
        ("train --algo sarsa", "choose from maskable-ppo"),
        ("train --env CartPole-v1", "choose from RTS-Full-v0"),
        ("train --minutes 1 --steps 1", "either minutes or steps"),
        ("train --minutes nan", "minutes"),
        ("train --seed -1", "seed"),
        ("train --observe weather", "unknown feature 'weather'"),
        ("train --opponent nobody", "unknown agent 'nobody'"),
        ("train --resume nowhere", "holds no config.json"),
        ("train --resume nowhere --seed 1", "--resume keeps"),
    ],
)
def test_bad_input_is_one_line_and_leaves_nothing(run, tmp_path, unseen_display, line, message):
    code, out, err = run(line)
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert message in err
    assert not any(tmp_path.iterdir())


def test_evaluation_needs_no_torch():
    program = (
        "import sys, rts_baselines.cli; "
        "print(rts_baselines.evaluate('passive', games=1)); "
        "assert 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
