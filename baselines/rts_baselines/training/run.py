"""A training run: its model, and the folder that lets it be played and continued."""

import shlex
import sys
import time
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import torch
from stable_baselines3.common.vec_env import VecMonitor

from rts_agents.learned import Policy, save_policy
from rts_agents.learned.files import read_arrays, write_arrays
from rts_agents.wrappers import ExpertAdvice, ManagerAssist
from rts_baselines.evaluation.suites import FULL_UNITS
from rts_baselines.matches.units import UnitsPolicy
from rts_baselines.training.config import Budget, RunConfig, RunRecord
from rts_baselines.training.episodes import (
    Episode,
    draw_learning_curve,
    read_episodes,
    write_episodes,
)
from rts_baselines.training.league import League
from rts_baselines.training.lessons import FadingHandicap, WeightedReward
from rts_baselines.training.models import build_model, model_state, restore_model_state
from rts_baselines.training.networks import export_policy
from rts_baselines.training.ppo import LeanMaskablePolicy
from rts_baselines.vec_env import SB3VecEnv, make_vec_env
from rts_gym.files import FilePath, read_json, validated, write_json

CONFIG_FILE = "config.json"
CHECKPOINT_FILE = "checkpoint.npz"
EPISODES_FILE = "episodes.csv"
CURVE_FILE = "learning-curve.png"
CHECKPOINT_VERSION = 1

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
        self.episodes: list[Episode] = []

    @classmethod
    def start(cls, config: RunConfig, folder: FilePath | None = None) -> "Run":
        """A new run in a new or empty folder, by default under runs/."""
        # Built before its folder, so that a bad option leaves nothing behind.
        run = cls(config, new_folder(config) if folder is None else Path(folder))
        _claim(run.folder)
        run._write_record(earlier_commands=[])
        run.save()
        return run

    @classmethod
    def load(cls, folder: FilePath, device: str | None = "cpu") -> "Run":
        """A run at its last checkpoint. With None it is on the device that it was trained on."""
        record = read_record(folder)
        config = record.config.model_copy(update={"device": device or record.config.device})
        run = cls(config, Path(folder))
        if run._rules_digest != record.rules_digest:
            raise ValueError(f"the rules have changed since {folder} was trained; start a new run")
        run._restore()
        return run

    @classmethod
    def resume(
        cls, folder: FilePath, more: Budget | None = None, device: str | None = None
    ) -> "Run":
        """A run that is to go on, with the rest of its budget or else with `more`."""
        run = cls.load(folder, device)
        if more:
            budget = more.after(run.steps, run.seconds)
            run.config = run.config.model_copy(update={"budget": budget})
        run._write_record(read_record(folder).commands)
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

    def policy(self) -> Policy:
        """A copy of the policy as it is now."""
        layout = self._env_attribute("observation_names"), self._env_attribute("action_names")
        return export_policy(self.model, self.config.name, *layout, self.config.assist)

    def units_policy(self) -> UnitsPolicy:
        """What plays RTS-FullUnits-v0, whose networks have no NumPy form."""
        if self.config.env_id != FULL_UNITS:
            raise ValueError(f"{self.folder} was not trained on {FULL_UNITS}")
        policy: Any = self.model.policy
        is_masked = isinstance(policy, LeanMaskablePolicy)

        @torch.no_grad()
        def choose(observations: Any, masks: Any) -> Any:
            tensors, _ = policy.obs_to_tensor(self.normalizer.normalize_obs(observations))
            return policy(tensors, **{"action_masks": masks} if is_masked else {})[0].cpu().numpy()

        return UnitsPolicy(choose, self.config.name, self.config.env_keywords)

    def save(self) -> None:
        """Write the episodes, the checkpoint, the policy and the learning curve."""
        write_episodes(self.folder / EPISODES_FILE, self.episodes)
        facts = {"format_version": CHECKPOINT_VERSION, "steps": self.steps, "seconds": self.seconds}
        facts["cpu_seconds"] = self.cpu_seconds
        arrays = {name: np.array(fact) for name, fact in facts.items()} | model_state(self.model)
        write_arrays(self.folder / CHECKPOINT_FILE, arrays)
        config = self.config
        if config.env_id != FULL_UNITS:
            save_policy(self.policy(), self.folder)
        title = f"{config.name} on {config.env_id}, seed {config.seed}: {self.seconds / 60:.1f} min"
        draw_learning_curve(self.episodes, title, self.folder / CURVE_FILE)

    def _restore(self) -> None:
        path = self.folder / CHECKPOINT_FILE
        arrays = read_arrays(path)
        if not np.array_equal(arrays.get("format_version", []), CHECKPOINT_VERSION):
            raise ValueError(f"{path} is not a checkpoint of format_version {CHECKPOINT_VERSION}")
        try:
            restore_model_state(self.model, arrays)
            self.model.num_timesteps, self.seconds = int(arrays["steps"]), float(arrays["seconds"])
            self.cpu_seconds = float(arrays["cpu_seconds"])
        except (KeyError, RuntimeError, TypeError) as error:
            raise ValueError(f"{path} does not fit the run's {CONFIG_FILE}: {error}") from None
        # A run that was killed while saving has logged games that its checkpoint never saw.
        episodes = read_episodes(self.folder / EPISODES_FILE)
        self.episodes = [episode for episode in episodes if episode.steps <= self.steps]
        handicaps = self.curriculum.handicaps
        handicaps |= {g.opponent: g.handicap for g in self.episodes if g.opponent in handicaps}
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


def read_record(folder: FilePath) -> RunRecord:
    path = Path(folder, CONFIG_FILE)
    if not path.is_file():
        raise ValueError(f"{folder} holds no {CONFIG_FILE}; give the folder of a training run")
    return validated(RunRecord, read_json(path), path)


def new_folder(config: RunConfig) -> Path:
    return Path("runs", f"{time.strftime('%Y%m%d-%H%M%S')}-{config.name}-seed{config.seed}")


def _make_envs(config: RunConfig) -> SB3VecEnv:
    envs: Any = make_vec_env(config.env_id, config.settings.n_envs, **config.env_keywords).envs
    if cloning := config.settings.cloning:
        ExpertAdvice(envs, cloning.expert)  # to refuse a useless expert at once
    if config.assist:
        envs = ManagerAssist(envs, config.assist)
    return SB3VecEnv(envs, only_last_infos=True)


def _curriculum(config: RunConfig, envs: VecMonitor, folder: Path) -> FadingHandicap:
    opponents, handicap = config.env_keywords["opponent"], config.aids.handicap
    if config.settings.league:
        return League(envs, opponents, handicap, config.settings.league, folder)
    return FadingHandicap(envs, opponents if handicap.start > 0 else [], handicap)


def _claim(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    if any(folder.iterdir()):
        raise ValueError(f"{folder} is not empty; continue it with --resume, or give another --out")
    # Exclusive, in case two runs start at the same moment.
    (folder / CONFIG_FILE).touch(exist_ok=False)
