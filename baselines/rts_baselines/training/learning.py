"""Spend a run's budget, with a progress bar, TensorBoard logs and checkpoints."""

import contextlib
import functools
import sys
import time
from collections.abc import Iterable
from statistics import fmean
from typing import Any

import numpy as np
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.logger import Logger, TensorBoardOutputFormat
from tensorboard.compat.proto.event_pb2 import Event, SessionLog

from rts_baselines.evaluation.reports import set_aside
from rts_baselines.training.cloning import clone, copy_weights
from rts_baselines.training.episodes import Episode
from rts_baselines.training.folder import TENSORBOARD_FOLDER, locked, result_files
from rts_baselines.training.league import League
from rts_baselines.training.models import freeze_actor, schedule_by
from rts_baselines.training.run import Run

SECONDS_BETWEEN_REPORTS = 1
SECONDS_BETWEEN_CHECKPOINTS = 30


def learn(run: Run, shows_bar: bool = True) -> None:
    """Train until the budget is spent. The run is saved however this ends, Ctrl-C included."""
    model, step_limit = run.model, run.config.budget.steps or sys.maxsize
    settings = run.config.settings
    schedule_by(model, lambda: run.share_left)
    run.envs.seed(run.first_env_seed)
    with locked(run.folder), contextlib.ExitStack() as stack:
        if run.share_left > 0:
            set_aside(result_files(run.folder), run.folder)
        model.set_logger(_tensorboard_logger(run))
        for cleanup in (run.envs.close, model.logger.close, run.save):
            stack.callback(cleanup)
        if settings.cloning and run.seconds == 0:
            _pretrain(run, clone(run, settings.cloning))
        if settings.warm_start and run.seconds == 0:
            _pretrain(run, copy_weights(run, settings.warm_start))
        if run.share_left > 0:
            monitor = _Monitor(run, stack.enter_context(_progress_bar(shows_bar)))
            model.learn(step_limit - run.steps, monitor, reset_num_timesteps=False)


def _tensorboard_logger(run: Run) -> Logger:
    """A session's start makes TensorBoard hide what a killed sitting logged from that step on."""
    output: Any = TensorBoardOutputFormat(str(run.folder / TENSORBOARD_FOLDER))
    start = Event(session_log=SessionLog(status=SessionLog.START))
    output.writer.file_writer.add_event(start, step=run.steps + 1)
    return Logger(None, [output])


def _pretrain(run: Run, statuses: Iterable[str]) -> None:
    """Its time counts towards a budget of minutes, but its games are not among the steps."""
    start, cpu_start = time.monotonic(), time.process_time()
    for status in statuses:
        print(status, file=sys.stderr)
    run.seconds, run.cpu_seconds = time.monotonic() - start, time.process_time() - cpu_start
    run.save()


def _progress_bar(is_shown: bool) -> Progress:
    """Runs that share a terminal print lines instead, as they would to a log file."""
    return Progress(
        BarColumn(bar_width=12),
        TaskProgressColumn(),
        TextColumn("{task.description}", markup=False),
        console=Console(stderr=True, force_terminal=None if is_shown else False),
        auto_refresh=False,
    )


class _Monitor(BaseCallback):
    """Keeps the run's clock and its log of games, and stops it when its minutes are up."""

    def __init__(self, run: Run, bar: Progress) -> None:
        super().__init__()
        self.run, self.bar = run, bar
        self.task = bar.add_task("starting", total=1)
        self.reported_at = self.saved_at = run.seconds

    @functools.cached_property
    def origins(self) -> tuple[float, float]:
        """Set after the first step, so that compiling the engine is not on the clocks."""
        return time.monotonic() - self.run.seconds, time.process_time() - self.run.cpu_seconds

    def _on_rollout_start(self) -> None:
        run, league = self.run, self.run.curriculum
        if pretraining := run.config.settings.cloning or run.config.settings.warm_start:
            freeze_actor(run.model, run.steps < pretraining.critic_only_steps)
        # Between rollouts, where every step that is counted has been learnt from.
        if isinstance(league, League) and league.is_due(run.steps):
            self._checkpoint()  # so that a kill leaves no self that is newer than the checkpoint
            league.enrol(run.policy(), run.steps)
        elif run.seconds - self.saved_at >= SECONDS_BETWEEN_CHECKPOINTS:
            self._checkpoint()

    def _on_step(self) -> bool:
        run, (origin, cpu_origin) = self.run, self.origins
        run.seconds = max(time.monotonic() - origin, run.seconds)
        run.cpu_seconds = time.process_time() - cpu_origin
        for index in np.flatnonzero(self.locals["dones"]):
            run.episodes.add(self._episode(self.locals["infos"][index]))
        if run.seconds - self.reported_at >= SECONDS_BETWEEN_REPORTS:
            self.reported_at = run.seconds
            self._report()
        # SB3 itself ends a budget of steps, after it has learnt from the last rollout.
        return run.config.budget.minutes is None or run.share_left > 0

    def _on_training_end(self) -> None:
        self._report()

    def _episode(self, info: dict[str, Any]) -> Episode:
        return Episode(
            steps=self.run.steps,
            seconds=round(self.run.seconds, 1),
            opponent=info["opponent"],
            handicap=info["handicap"],
            map=info.get("map") or info["scenario"],
            seed=info["seed"],
            outcome=info["outcome"],
            reward=round(float(info["episode"]["r"]), 4),
            length=int(info["episode"]["l"]),
            illegal_actions=info["illegal_actions"],
        )

    def _report(self) -> None:
        run = self.run
        recent = run.episodes.recent
        for opponent in {episode.opponent for episode in recent}:
            games = [episode for episode in recent if episode.opponent == opponent]
            self.logger.record(f"win_rate/{opponent}", _win_rate(games))
            self.logger.record(f"handicap/{opponent}", games[-1].handicap)
        self.bar.update(self.task, completed=1 - run.share_left, description=self._status())
        self.bar.refresh()

    def _checkpoint(self) -> None:
        self.saved_at = self.run.seconds
        self.run.save()
        if not self.bar.console.is_terminal:  # a log file would otherwise stay empty to the end
            self.bar.console.out(f"{self.run.folder.name}  {self._status()}", highlight=False)

    def _status(self) -> str:
        run = self.run
        minutes, seconds = divmod(int(run.seconds), 60)
        status = f"{minutes}:{seconds:02}  {run.steps:,} steps"
        if recent := run.episodes.recent:
            status += f"  won {_win_rate(recent):.0%} of the last {len(recent)}"
        if recent and run.config.aids.handicap.start > 0:
            status += f"  handicap {fmean(run.curriculum.handicaps.values()):.0%}"
        return status


def _win_rate(episodes: Iterable[Episode]) -> float:
    return fmean(episode.outcome == "win" for episode in episodes)
