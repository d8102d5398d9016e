"""The wheel works by itself, away from the checkout and without the extras."""

import re
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest
from test_docs import PAGES, ROOT, examples

EXTRAS = ["torch", "stable_baselines3", "sb3_contrib", "matplotlib", "tensorboard", "dask"]
EXTRAS += ["distributed", "moviepy", "imageio_ffmpeg", "psutil", "hypothesis", "pytest"]
EVERY_ENV_AND_OPPONENT = """
import gymnasium as gym, rts_gym
from rts_gym.arena.registry import agent_names as fighters
from rts_gym.game.registry import agent_names as players

def play(env_id, **options):
    env = gym.make(env_id, render_mode="rgb_array", **options)
    env.reset(seed=0)
    for _ in range(3):
        env.step(0 * env.action_space.sample())
    return env

for env_id in [name for name in gym.registry if name.startswith("RTS-")]:
    print(env_id, play(env_id).render().ndim)
for env_id in "RTS-Full-v0", "RTS-FullUnits-v0", "RTS-Micro-v0":
    rts_gym.parallel_env(env_id).reset(seed=0)
for name in players():
    play("RTS-Full-v0", opponent=name)
for name in fighters():
    play("RTS-Micro-v0", opponent=name, scenario="heroes-5" if name == "cbr" else "protoss-5")
"""
COMMAND = """
from importlib.metadata import distribution
(command,) = distribution("rts-gym").entry_points.select(name="rts-gym")
command.load()()
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory"]
    subprocess.run([*build, folder], cwd=ROOT, check=True, capture_output=True)
    (wheel,) = folder.glob("*-py3-none-any.whl")
    zipfile.ZipFile(wheel).extractall(folder)
    assert not list(folder.rglob("__pycache__"))
    # To compile only once, lend it the checkout's machine code, which fits only the same sources.
    exec(EVERY_ENV_AND_OPPONENT, {})
    for package in ROOT / "rts_gym", ROOT / "agents" / "rts_agents":
        for path in package.rglob("*.nb[ic]"):
            copy = folder / path.relative_to(package.parent)
            if copy.parents[1].exists():
                copy.parent.mkdir(exist_ok=True)
                shutil.copy(path, copy)
    return folder


def run_from(site, folder, program, *arguments, missing=EXTRAS):
    """-S leaves out the editable install; the libraries come from this environment."""
    paths = [str(site), sysconfig.get_path("purelib")]
    setup = f"import sys; sys.path += {paths}; sys.modules |= dict.fromkeys({missing})\n"
    command = [sys.executable, "-E", "-S", "-c", setup + program, *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def test_the_wheel_has_every_file_of_the_packages(site):
    packages = ROOT / "rts_gym", ROOT / "agents/rts_agents", ROOT / "baselines/rts_baselines"
    files = [path.relative_to(top.parent) for top in packages for path in top.rglob("*.*")]
    assert Path("rts_gym/rules/standard.toml") in files
    assert [f for f in files if "__pycache__" not in f.parts and not (site / f).exists()] == []


def test_the_readme_and_every_env_and_opponent_run_without_the_extras(site, tmp_path):
    program = "".join([*examples(PAGES[0]), EVERY_ENV_AND_OPPONENT, "print(rts_gym.__file__)"])
    done = run_from(site, tmp_path, program)
    assert done.returncode == 0, done.stderr
    assert re.search(r"^(win|loss|draw) ", done.stdout)
    assert done.stdout.count("-v0 3\n") == 4
    assert str(site) in done.stdout


def test_without_pettingzoo_only_its_adapters_fail_and_they_say_why(site, tmp_path):
    program = (
        "import gymnasium as gym, rts_gym, rts_baselines.speed.cases\n"
        "from rts_agents.wrappers import RecordReplay\n"
        "print(RecordReplay(gym.make('RTS-Micro-v0'), 'replays').reset(seed=0)[0].ndim)\n"
        "rts_gym.parallel_env()"
    )
    done = run_from(site, tmp_path, program, missing=[*EXTRAS, "pettingzoo"])
    assert done.stdout.strip().isdigit(), done.stderr
    assert "install rts-gym under Python 3.14" in done.stderr.splitlines()[-1]


def test_training_names_its_extra_and_with_it_runs_beside_a_users_own_packages(site, tmp_path):
    for name in "agents", "baselines":
        (tmp_path / name).mkdir()
        (tmp_path / name / "__init__.py").write_text("raise SystemExit('not ours to import')")
    train = ["train", "--env", "RTS-Micro-v0", "--scenario", "marines-3", "--out", "run"]
    train += ["--steps", "1", "--games", "2", "--jobs", "1"]
    refused = run_from(site, tmp_path, COMMAND, *train)
    assert "[train]" in refused.stderr
    assert "Traceback" not in refused.stderr
    done = run_from(site, tmp_path, COMMAND, *train, missing=[])
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "run" / "policy.npz").exists()
