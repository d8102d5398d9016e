"""Training runs and their folders."""

import json
import pickle
import signal
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import numpy as np
import pytest
from baselines.training_runs import ROLLOUT, games_of, small_config, trained
from envs.playing import SHORT_RULES
from sb3_contrib import MaskablePPO

from rts_agents.learned import load_policy
from rts_baselines import evaluate, make_vec_env
from rts_baselines.training.checkpoint import model_state
from rts_baselines.training.config import Budget
from rts_baselines.training.learning import learn
from rts_baselines.training.run import Run
from rts_baselines.training.settings import Aids, HandicapSettings

TRAIN = [sys.executable, str(Path(__file__).parents[2] / "train.py")]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_same_seed_gives_the_same_weights(tmp_path):
    first, again, other = (
        model_state(trained(tmp_path / name, seed=seed).model)
        for name, seed in [("a", 1), ("b", 1), ("c", 2)]
    )
    np.testing.assert_equal(first, again)
    assert (first["policy/action_net.weight"] != other["policy/action_net.weight"]).any()


def test_seeds_and_sittings_share_no_games(tmp_path):
    steps = 2 * ROLLOUT
    for seed in (0, 1):
        trained(tmp_path / str(seed), steps=steps, seed=seed, rules=str(SHORT_RULES))
    first_sitting = games_of(tmp_path / "0")
    resumed = Run.resume(tmp_path / "0", Budget(steps=steps))
    learn(resumed)
    assert resumed.steps == 2 * steps
    both_sittings = games_of(tmp_path / "0")
    assert both_sittings[: len(first_sitting)] == first_sitting
    assert len(both_sittings) > len(first_sitting) > 1
    seeds = [episode.seed for episode in (*both_sittings, *games_of(tmp_path / "1"))]
    assert len(set(seeds)) == len(seeds)
    assert {seed % 3 for seed in seeds} == {0}  # the training split


@pytest.mark.parametrize("algorithm", ["maskable-ppo", "ppo", "a2c", "dqn"])
def test_a_run_is_saved_and_resumed_without_pickle(tmp_path, monkeypatch, algorithm):
    run = trained(tmp_path, algorithm)
    for name in ("load", "loads", "Unpickler"):
        monkeypatch.delattr(pickle, name)
    resumed = Run.resume(tmp_path)
    np.testing.assert_equal(model_state(resumed.model), model_state(run.model))
    assert any(name.startswith("optimizer/") for name in model_state(resumed.model))
    assert (resumed.steps, resumed.share_left) == (run.steps, 0)
    observations = np.random.default_rng(0).random((50, *run.envs.observation_space.shape), "f")
    expected, _ = run.model.predict(
        run.model.get_vec_normalize_env().normalize_obs(observations), deterministic=True
    )
    np.testing.assert_equal(load_policy(tmp_path).policy.scores(observations).argmax(1), expected)
    for archive in tmp_path.glob("*.npz"):
        assert all(name.endswith(".npy") for name in zipfile.ZipFile(archive).namelist())


def test_a_resumed_run_keeps_its_curriculum(tmp_path):
    config = small_config(steps=4 * ROLLOUT, rules=str(SHORT_RULES))
    aids = Aids(handicap=HandicapSettings(start=0.5, step=0.1, focus_after=3 * ROLLOUT))
    run = Run.start(config.model_copy(update={"aids": aids}), tmp_path)
    learn(run)
    (task,), (weight,) = Run.resume(tmp_path).curriculum.tasks()
    assert task["handicap"] == run.curriculum.handicaps["soldiers-rush"]
    assert [weight] == run.curriculum.tasks()[1]
    assert 0.53 < weight < 1  # it is still focused, and has not won


def test_a_run_that_diverges_keeps_its_last_checkpoint(tmp_path):
    run = Run.start(small_config(), tmp_path)
    before = (tmp_path / "checkpoint.npz").read_bytes()
    run.model.policy.value_net.bias.data[0] = np.nan
    with pytest.raises(ValueError, match="diverged by step 256"):
        learn(run)
    assert (tmp_path / "checkpoint.npz").read_bytes() == before


def test_warming_up_changes_no_result(tmp_path):
    warm = Run.start(small_config(), tmp_path / "warm")
    warm.warm_up()
    learn(warm)
    np.testing.assert_equal(model_state(warm.model), model_state(trained(tmp_path / "cold").model))


def test_a_clock_policy_ignores_all_else(tmp_path):
    trained(tmp_path, observe=["clock"])
    policy = load_policy(tmp_path).policy
    observations = np.random.default_rng(0).random((3, len(policy.spec.observation_names)), "f")
    observations[:, policy.spec.observation_names.index("clock")] = 0.1, 0.1, 0.2
    first, same_time, later = policy.scores(observations)
    assert (first == same_time).all()
    assert (first != later).any()


def test_minutes_are_a_limit(tmp_path):
    assert 0.6 <= trained(tmp_path, budget=Budget(minutes=0.01)).seconds < 3


def test_a_run_is_never_overwritten(tmp_path):
    trained(tmp_path)
    before = contents(tmp_path)
    with pytest.raises(ValueError, match="not empty"):
        Run.start(small_config(), tmp_path)
    assert contents(tmp_path) == before


def test_a_run_is_not_resumed_under_other_rules(tmp_path):
    rules = tmp_path / "rules.toml"
    rules.write_text("[units.footman]\nhp = 61\n")
    Run.start(small_config(rules=str(rules)), tmp_path / "run")
    rules.write_text("[units.footman]\nhp = 62\n")
    with pytest.raises(ValueError, match="rules have changed"):
        Run.resume(tmp_path / "run")


def test_a_stock_model_is_evaluated_with_its_masks():
    model = MaskablePPO("MlpPolicy", make_vec_env("RTS-Full-v0", 1), seed=0)
    assert [match.illegal_actions for match in evaluate(model, games=1).matches] == [0, 0, 0]


def test_ctrl_c_saves_and_resume_ends_with_the_benchmark(tmp_path):
    def allow_interrupts():  # a shell's background jobs inherit a SIGINT that is ignored
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    command = [*TRAIN, "--out", tmp_path]
    with subprocess.Popen(command, preexec_fn=allow_interrupts) as process:
        try:
            while not any(log.stat().st_size > 200 for log in tmp_path.glob("tensorboard/*")):
                assert process.poll() is None
                time.sleep(0.05)
            process.send_signal(signal.SIGINT)
            assert process.wait(timeout=5) == 130  # under 2 s, but tests share their cores
        finally:
            process.kill()
    steps = np.load(tmp_path / "checkpoint.npz")["steps"]
    command = [*TRAIN, "--resume", tmp_path, "--steps", "1", "--games", "1", "--jobs", "1"]
    printed = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    assert np.load(tmp_path / "checkpoint.npz")["steps"] > steps > 0
    assert all(text in printed for text in ("vs knights-rush-2004", "vs manager-2008"))
    assert len(json.loads((tmp_path / "config.json").read_text())["commands"]) == 2
    assert (tmp_path / "learning-curve.png").read_bytes().startswith(b"\x89PNG")
    assert len((tmp_path / "experts.csv").read_text().splitlines()) == 1 + 6 + 9
