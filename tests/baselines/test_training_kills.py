"""Training that is killed loses only what came after its last checkpoint."""

import multiprocessing
import os
import signal
from pathlib import Path

import numpy as np
import pytest
from baselines.training_runs import ROLLOUT, games_of, small_config
from envs.playing import SHORT_RULES
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from rts_agents.learned import read_policy
from rts_baselines.training import learning
from rts_baselines.training.episodes import EpisodeLog, read_episodes
from rts_baselines.training.folder import locked
from rts_baselines.training.run import Run
from rts_baselines.training.seeds import train_all
from rts_baselines.training.settings import LeagueSettings

ROLLOUTS = 4


@pytest.fixture
def config(monkeypatch):
    """A league that is saved before each rollout, and enrols a self before the third."""
    monkeypatch.setattr(learning, "SECONDS_BETWEEN_CHECKPOINTS", 0)
    monkeypatch.setattr(EpisodeLog, "draw_curve", lambda *_: None)  # most of a save's time
    changes = {"league": LeagueSettings(steps_between_selves=2 * ROLLOUT, selves=1)}
    config = small_config(steps=ROLLOUTS * ROLLOUT, changes=changes, rules=str(SHORT_RULES))
    Run(config, Path()).warm_up()  # here, so that no child has to load the engine
    return config


def train_until_killed(config, folder, name, count):
    """In a child that gets SIGKILL as it is about to put a file in place for the `count`th time."""

    def train():
        replace, names = os.replace, []

        def replace_or_die(source, target):
            names.append(Path(target).relative_to(folder).as_posix())
            if names.count(name) == count:
                os.kill(os.getpid(), signal.SIGKILL)
            replace(source, target)

        os.replace = replace_or_die
        learning.learn(Run.start(config, folder))

    child = multiprocessing.get_context("fork").Process(target=train)
    child.start()
    child.join()
    assert child.exitcode == -signal.SIGKILL
    # TensorBoard orders its files by the second in their names, and we resume within that second.
    for log in list(folder.glob("tensorboard/*")):
        log.rename(log.with_name("events.out.tfevents.0"))


# A start writes two checkpoints, and the first rollout's comes before any step.
@pytest.mark.parametrize(
    ("name", "count", "rollouts_kept"),
    [
        ("checkpoint.npz", 1, 0),
        ("episodes.csv", 1, 0),
        ("episodes.csv", 4, 2),
        ("checkpoint.npz", 6, 2),
        (f"league/{2 * ROLLOUT}/policy.json", 1, 2),
        ("policy.npz", 6, 3),
    ],
)
def test_a_killed_run_goes_on_from_its_checkpoint(tmp_path, config, name, count, rollouts_kept):
    train_until_killed(config, tmp_path, name, count)
    kept = rollouts_kept * ROLLOUT
    logged = read_episodes(tmp_path / "episodes.log") if kept else []
    played = [game for game in logged if game.steps <= kept]
    run = Run.resume(tmp_path)
    assert (run.steps, list(run.episodes.recent)) == (kept, played)
    learning.learn(run)

    assert run.steps == ROLLOUTS * ROLLOUT
    np.testing.assert_equal(read_policy(tmp_path).layers, run.policy().layers)
    games = games_of(tmp_path)
    assert games[: len(played)] == played
    assert [game.steps for game in games] == sorted(game.steps for game in games)
    assert len({game.seed for game in games}) == len(games) > 0
    assert read_policy(tmp_path / "league" / str(2 * ROLLOUT))
    assert not list(tmp_path.rglob("*.unfinished"))
    logged = EventAccumulator(str(tmp_path / "tensorboard")).Reload().Scalars("time/fps")
    assert [event.step for event in logged] == [ROLLOUT * n for n in range(1, ROLLOUTS + 1)]


@pytest.mark.parametrize("name", ["config.json", "checkpoint.npz"])
def test_the_same_command_continues_seeds_that_were_killed_at_once(tmp_path, config, name):
    train_until_killed(config, tmp_path, name, 1)
    train_all({tmp_path: config}, jobs=1)
    assert Run.resume(tmp_path).share_left == 0


def test_a_policy_without_its_checkpoint_is_not_started_afresh(tmp_path, config):
    Run.start(config, tmp_path)
    (tmp_path / "checkpoint.npz").unlink()
    with pytest.raises(FileNotFoundError, match=r"checkpoint\.npz"):
        Run.resume(tmp_path)


def test_a_run_is_trained_by_one_process_at_a_time(tmp_path, config):
    Run.start(config, tmp_path)
    with locked(tmp_path), pytest.raises(ValueError, match="trained by another process"):
        Run.resume(tmp_path)
