"""A training run: its envs, its model and its games, saved so that it can be continued."""

import shlex
import sys
from importlib.metadata import version
from pathlib import Path
from typing import Any

import gymnasium as gym
import numpy as np
import torch
from stable_baselines3.common.vec_env import VecMonitor

from rts_agents.learned import Policy, save_policy
from rts_agents.wrappers import ExpertAdvice, ManagerAssist
from rts_baselines.evaluation.suites import FULL_UNITS
from rts_baselines.matches.units import UnitsPolicy
from rts_baselines.training.checkpoint import (
    Progress,
    model_state,
    restore_checkpoint,
    write_checkpoint,
)
from rts_baselines.training.config import Budget, RunConfig, RunRecord
from rts_baselines.training.episodes import EpisodeLog, read_episodes
from rts_baselines.training.export import export_policy
from rts_baselines.training.folder import (
    CHECKPOINT_FILE,
    CONFIG_FILE,
    CURVE_FILE,
    EPISODES_FILE,
    claimed,
    contents,
    locked,
    new_folder,
    read_record,
)
from rts_baselines.training.league import League
from rts_baselines.training.lessons import FadingHandicap, WeightedReward
from rts_baselines.training.models import build_model
from rts_baselines.training.ppo import LeanMaskablePolicy
from rts_baselines.vec_env import SB3VecEnv, make_vec_env
from rts_gym.errors import InputError
from rts_gym.files import FilePath, blaming, write_json

_PACKAGES = ["rts-gym", "gymnasium", "numba", "numpy", "sb3-contrib", "stable-baselines3", "torch"]


class Run:
    """Make one with `Run.start` or `Run.resume`, then pass it to `learn`."""

    def __init__(self, config: RunConfig, folder: Path) -> None:
        self.config = config
        self.folder = folder
        self.envs = _make_envs(config)
        self.curriculum = _curriculum(config, VecMonitor(self.envs), folder)
        self.model = build_model(config, WeightedReward(self.curriculum, config.aids.reward))
        self.seconds = 0.0  # spent learning, over all sittings
        self.cpu_seconds = 0.0  # likewise, of all threads: what a busy machine does not stretch
        self.episodes = EpisodeLog()

    @classmethod
    def start(cls, config: RunConfig, folder: FilePath | None = None) -> Run:
        """A new run in a new or empty folder, by default under runs/."""
        # Built before its folder, so that a bad option leaves nothing behind.
        run = cls(config, new_folder(config) if folder is None else Path(folder))
        with claimed(run.folder):
            run._write_record(earlier_commands=[])
            run._write_checkpoint()  # first, so that a folder without one has nothing to lose
            run.save()
        return run

    @classmethod
    def resume(cls, folder: FilePath, more: Budget | None = None, device: str | None = None) -> Run:
        """A run at its last checkpoint, with the rest of its budget or else with `more`."""
        record = read_record(folder)
        run = cls._rebuilt(record, Path(folder), device=device or record.config.device)
        with locked(run.folder):
            if contents(run.folder) == {CONFIG_FILE}:  # it was killed as it started
                run._write_checkpoint()
            run._restore_model()
            run._restore_games()
            if more:
                budget = more.after(run.steps, run.seconds)
                run.config = run.config.model_copy(update={"budget": budget})
            run._write_record(record.commands)
        return run

    @classmethod
    def units_policy(cls, folder: FilePath) -> UnitsPolicy:
        """What plays RTS-FullUnits-v0, whose networks have no NumPy form."""
        record = read_record(folder)
        if record.config.env_id != FULL_UNITS:
            raise InputError(f"{folder} was not trained on {FULL_UNITS}")
        # An opponent may be code, and playing someone's run must execute none.
        keywords = record.config.env_keywords | {"opponent": "passive"}
        run = cls._rebuilt(record, Path(folder), device="cpu", env_keywords=keywords)
        run._restore_model()
        policy: Any = run.model.policy
        is_masked = isinstance(policy, LeanMaskablePolicy)

        @torch.no_grad()
        def choose(observations: Any, masks: Any) -> Any:
            tensors, _ = policy.obs_to_tensor(run.normalizer.normalize_obs(observations))
            return (policy.act(tensors, masks) if is_masked else policy(tensors))[0].numpy()

        return UnitsPolicy(choose, run.config.name, keywords)

    @classmethod
    def _rebuilt(cls, record: RunRecord, folder: Path, **changes: Any) -> Run:
        with blaming(folder / CONFIG_FILE):
            run = cls(record.config.model_copy(update=changes), folder)
            if run._rules_digest != record.rules_digest:
                raise InputError("the rules have changed since it was trained; start a new run")
        return run

    @property
    def steps(self) -> int:
        return self.model.num_timesteps

    @property
    def share_left(self) -> float:
        return max(0.0, 1 - self.config.budget.share_spent(self.steps, self.seconds))

    @property
    def first_env_seed(self) -> int:
        """Env i is seeded with this plus i, so runs seeded 0 and 1 must lie far apart.

        Adding the steps so far, which grow by the number of envs, gives a resumed run new games.
        """
        return (self.config.seed << 40) + self.steps

    @property
    def normalizer(self) -> Any:
        return self.model.get_vec_normalize_env()

    def warm_up(self) -> None:
        """Compile the engine now, if need be. It changes no result: `learn` seeds new games."""
        self.envs.reset()
        self.envs.step(np.zeros(self.envs.envs.action_space.shape or (), np.int64))

    def policy(self) -> Policy:
        """A copy of the policy as it is now."""
        layout = self._env_attribute("observation_names"), self._env_attribute("action_names")
        return export_policy(self.model, self.config.name, *layout, self.config.assist)

    def save(self) -> None:
        """The checkpoint follows the log and the policy, so a kill leaves neither behind it."""
        config = self.config
        if not all(np.isfinite(array).all() for array in model_state(self.model).values()):
            raise InputError(
                f"the training diverged by step {self.steps:,}, so {self.folder} keeps its last "
                "checkpoint; try a lower learning_rate"
            )
        self.episodes.write(self.folder / EPISODES_FILE)
        if config.env_id != FULL_UNITS:
            save_policy(self.policy(), self.folder)
        self._write_checkpoint()
        title = f"{config.name} on {config.env_id}, seed {config.seed}: {self.seconds / 60:.1f} min"
        self.episodes.draw_curve(title, self.folder / CURVE_FILE)

    def _write_checkpoint(self) -> None:
        progress = Progress(steps=self.steps, seconds=self.seconds, cpu_seconds=self.cpu_seconds)
        write_checkpoint(self.folder / CHECKPOINT_FILE, self.model, progress)

    def _restore_model(self) -> None:
        progress = restore_checkpoint(self.folder / CHECKPOINT_FILE, self.model)
        self.seconds, self.cpu_seconds = progress.seconds, progress.cpu_seconds

    def _restore_games(self) -> None:
        """The curriculum follows from the games' outcomes."""
        for game in read_episodes(self.folder / EPISODES_FILE) if self.steps else []:
            if game.steps <= self.steps:  # a run that was killed while saving has logged more
                self.episodes.add(game)
                self.curriculum.record(game.opponent, game.outcome == "win")
        self.curriculum.steps = self.steps
        if isinstance(self.curriculum, League):
            self.curriculum.recall(self.steps)

    def _write_record(self, earlier_commands: list[str]) -> None:
        record = RunRecord(
            commands=[*earlier_commands, shlex.join(sys.orig_argv)],
            packages={package: version(package) for package in _PACKAGES},
            rules_digest=self._rules_digest,
            config=self.config,
        )
        write_json(self.folder / CONFIG_FILE, record.model_dump(mode="json"))

    @property
    def _rules_digest(self) -> str:
        """The arena's rules are its units."""
        return self._env_attribute("rules" if self.envs.has_attr("rules") else "units").digest

    def _env_attribute(self, name: str) -> Any:
        return self.envs.get_attr(name, 0)[0]


def _make_envs(config: RunConfig) -> SB3VecEnv:
    try:
        envs: Any = make_vec_env(config.env_id, config.settings.n_envs, **config.env_keywords).envs
    except (TypeError, gym.error.Error) as error:  # for a keyword of Gymnasium's, or an unknown id
        raise InputError(f"cannot make {config.env_id}: {error}") from error
    if cloning := config.settings.cloning:
        ExpertAdvice(envs, cloning.expert)  # to refuse a useless expert at once
    if config.assist:
        envs = ManagerAssist(envs, config.assist)
    return SB3VecEnv(envs, only_last_infos=True)


def _curriculum(config: RunConfig, envs: VecMonitor, folder: Path) -> FadingHandicap:
    opponents, handicap = config.opponents, config.aids.handicap
    if config.settings.league:
        return League(envs, opponents, handicap, config.settings.league, folder)
    return FadingHandicap(envs, opponents if handicap.start > 0 else [], handicap)
