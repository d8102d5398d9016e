"""A training run: its envs, its model and its games, saved so that it can be continued."""

import contextlib
import itertools
import shlex
import sys
from collections.abc import Iterator, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

import gymnasium as gym
import numpy as np
import torch

from rts_agents.learned import Policy, save_policy
from rts_agents.wrappers import ExpertAdvice, ManagerAssist
from rts_baselines.evaluation.suites import FULL_UNITS
from rts_baselines.matches import VENUES
from rts_baselines.matches.units import UnitsPolicy
from rts_baselines.training.checkpoint import (
    Progress,
    model_state,
    restore_checkpoint,
    write_checkpoint,
)
from rts_baselines.training.config import Budget, RunConfig, RunRecord
from rts_baselines.training.episodes import EpisodeLog, import_episodes
from rts_baselines.training.export import export_policy
from rts_baselines.training.folder import (
    CHECKPOINT_FILE,
    CONFIG_FILE,
    CURVE_FILE,
    EPISODES_FILE,
    LOG_FILE,
    claimed,
    contents,
    locked,
    new_folder,
    read_record,
)
from rts_baselines.training.league import League
from rts_baselines.training.lessons import FadingHandicap, WeightedReward, told_apart
from rts_baselines.training.models import build_model
from rts_baselines.training.ppo import LeanMaskablePolicy
from rts_baselines.training.sources import absolute, code_in, file_digests, same_code
from rts_baselines.training.warm_start import starting_policy
from rts_baselines.vec_env import SB3VecEnv, make_vec_env
from rts_gym import __version__
from rts_gym.envs.units.tasks import UnitsOptions
from rts_gym.errors import InputError, is_from_user_code
from rts_gym.files import FilePath, blaming, write_json
from rts_gym.game.revision import AGENTS_REVISION

_PACKAGES = ["gymnasium", "numba", "numpy", "sb3-contrib", "stable-baselines3", "torch"]


class Run:
    """Make one with `Run.start` or `Run.resume`, then pass it to `learn`."""

    def __init__(self, config: RunConfig, folder: Path) -> None:
        self.config = config
        self.folder = folder
        opponents = _opponents(config)
        self.envs = _make_envs(config, opponents)
        if config.settings.warm_start:  # to refuse one that does not fit at once
            starting_policy(config.settings, self._env_attribute("rules"))
        self.curriculum = _curriculum(config, self.envs, opponents, folder)
        self.model = build_model(config, WeightedReward(self.curriculum, config.aids.reward))
        self.seconds = 0.0  # spent learning, over all sittings
        self.cpu_seconds = 0.0  # likewise, of all threads: what a busy machine does not stretch
        self.episodes = EpisodeLog(folder / LOG_FILE)
        self._files = file_digests(config)
        self._unwritable: set[Path] = set()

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
    def resume(
        cls,
        folder: FilePath,
        more: Budget | None = None,
        device: str | None = None,
        *,
        code: Sequence[str] = (),
        accept_edits: bool = False,
    ) -> Run:
        """A run at its last checkpoint, with the rest of its budget or else with `more`.

        The folder may be a stranger's, so the code that it names is imported only if `code` names
        it too. Opponents and maps whose files have changed need `accept_edits`.
        """
        record = read_record(folder)
        _require_named(record.config, code, folder, more)
        run = cls._rebuilt(record, Path(folder), device=device or record.config.device)
        if not accept_edits:
            run._require_unedited(record)
        with locked(run.folder):
            if contents(run.folder) == {CONFIG_FILE}:  # it was killed as it started
                run._write_checkpoint()
            run._restore_model()
            run._restore_games()
            if more:
                budget = more.after(run.steps, run.seconds)
                run.config = run.config.model_copy(update={"budget": budget})
            if run.share_left == 0:  # no save follows, and the last may have met a lock
                run.episodes.write()
                run._write_views()
            elif record.agents_revision != AGENTS_REVISION:
                print(
                    f"{folder} has met revision {record.agents_revision} of the built-in agents. "
                    f"From step {run.steps:,} on it meets revision {AGENTS_REVISION}.",
                    file=sys.stderr,
                )
            revision = AGENTS_REVISION if run.share_left else record.agents_revision
            run._write_record(record.commands, revision)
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
        return run.units_player()

    def units_player(self) -> UnitsPolicy:
        """It samples from a generator of its own, so no match depends on those before it."""
        policy: Any = self.model.policy
        state = torch.Generator().manual_seed(0).get_state()
        is_masked = isinstance(policy, LeanMaskablePolicy)

        @torch.no_grad()
        def choose(observations: Any, masks: Any) -> Any:
            nonlocal state
            tensors, _ = policy.obs_to_tensor(self.normalizer.normalize_obs(observations))
            with torch.random.fork_rng(devices=[]):
                torch.set_rng_state(state)
                actions = (policy.act(tensors, masks) if is_masked else policy(tensors))[0]
                state = torch.get_rng_state()
            return actions.numpy(force=True)

        options = {"map": UnitsOptions().map} | self.config.env_keywords
        return UnitsPolicy(choose, self.config.name, options)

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
        self.episodes.write()
        if config.env_id != FULL_UNITS:
            save_policy(self.policy(), self.folder)
        self._write_checkpoint()
        self._write_views()

    def _write_views(self) -> None:
        config = self.config
        with self._tolerating_locks(self.folder / EPISODES_FILE) as path:
            self.episodes.copy_to(path)
        title = f"{config.name} on {config.env_id}, seed {config.seed}: {self.seconds / 60:.1f} min"
        with self._tolerating_locks(self.folder / CURVE_FILE) as path:
            self.episodes.draw_curve(title, path)

    @contextlib.contextmanager
    def _tolerating_locks(self, path: Path) -> Iterator[Path]:
        """For a file that the run never reads: on Windows, a program that shows it locks it."""
        try:
            yield path
        except PermissionError:
            if path not in self._unwritable:
                print(
                    f"{path} is locked. Close it, and the next save or --resume rewrites it.",
                    file=sys.stderr,
                )
            self._unwritable.add(path)

    def _require_unedited(self, record: RunRecord) -> None:
        for place, (choice, digest) in self._files.items():
            if record.file_digests.get(place, digest) != digest:
                raise InputError(
                    f"{choice} has changed since {self.folder} was trained with it; restore it, "
                    "or add --accept-edits to train on with it as it is"
                )

    def _write_checkpoint(self) -> None:
        progress = Progress(steps=self.steps, seconds=self.seconds, cpu_seconds=self.cpu_seconds)
        write_checkpoint(self.folder / CHECKPOINT_FILE, self.model, progress)

    def _restore_model(self) -> None:
        progress = restore_checkpoint(self.folder / CHECKPOINT_FILE, self.model)
        self.seconds, self.cpu_seconds = progress.seconds, progress.cpu_seconds

    def _restore_games(self) -> None:
        """The curriculum follows from the games' outcomes."""
        if self.steps and not self.episodes.path.exists():  # version 1 has no log of its own
            import_episodes(self.folder / EPISODES_FILE, self.episodes.path)
        for game in self.episodes.restore(self.steps) if self.steps else []:
            self.curriculum.record(game.opponent, game.outcome == "win")
        self.curriculum.steps = self.steps
        if isinstance(self.curriculum, League):
            self.curriculum.recall(self.steps)

    def _write_record(self, earlier_commands: list[str], revision: int = AGENTS_REVISION) -> None:
        record = RunRecord(
            commands=[*earlier_commands, shlex.join(sys.orig_argv)],
            packages={"rts-gym": __version__}
            | {package: version(package) for package in _PACKAGES},
            rules_digest=self._rules_digest,
            agents_revision=revision,
            folder=str(absolute(self.folder)),
            file_digests={place: digest for place, (_, digest) in self._files.items()},
            config=self.config,
        )
        write_json(self.folder / CONFIG_FILE, record.model_dump(mode="json"))

    @property
    def _rules_digest(self) -> str:
        """The arena's rules are its units."""
        return self._env_attribute("rules" if self.envs.has_attr("rules") else "units").digest

    def _env_attribute(self, name: str) -> Any:
        return self.envs.get_attr(name, 0)[0]


def _require_named(
    config: RunConfig, given: Sequence[str], folder: FilePath, more: Budget | None
) -> None:
    code = list(dict.fromkeys(code_in(config)))
    if stray := [each for each in given if not any(same_code(each, text) for _, text in code)]:
        raise InputError(f"--resume keeps a run's options, and {stray[0]} is no code of it")
    if unnamed := [text for _, text in code if not any(same_code(each, text) for each in given)]:
        limits = [(f"--{name}", str(limit)) for name, limit in more or () if limit]
        words = itertools.chain(["rts-gym", "train", "--resume", str(folder)], *limits, *code)
        raise InputError(
            f"resuming {folder} would run the code of {', '.join(unnamed)}. "
            f"If you trust it, name it again: {shlex.join(words)}"
        )


def _opponents(config: RunConfig) -> list[Any]:
    if config.env_id not in VENUES:
        return config.opponents  # in RTS-Classify-v0 an opponent's name is its label
    try:
        return told_apart(config.opponents, VENUES[config.env_id]().load_agent)
    except TypeError as error:
        if is_from_user_code(error):
            raise
        raise InputError(str(error)) from error


def _make_envs(config: RunConfig, opponents: list[Any]) -> SB3VecEnv:
    keywords: dict[str, Any] = config.env_keywords | ({"opponent": opponents} if opponents else {})
    try:
        envs: Any = make_vec_env(config.env_id, config.settings.n_envs, **keywords).envs
    except (TypeError, gym.error.Error) as error:  # for a keyword of Gymnasium's, or an unknown id
        if is_from_user_code(error):
            raise
        raise InputError(f"cannot make {config.env_id}: {error}") from error
    if cloning := config.settings.cloning:
        ExpertAdvice(envs, cloning.expert)  # to refuse a useless expert at once
    if config.assist:
        envs = ManagerAssist(envs, config.assist)
    return SB3VecEnv(envs, only_last_infos=True)


def _curriculum(
    config: RunConfig, envs: SB3VecEnv, opponents: list[Any], folder: Path
) -> FadingHandicap:
    aid, final = config.aids.handicap, float(config.env_keywords.get("handicap", 0))
    if config.settings.league:
        return League(envs, opponents, aid, final, config.settings.league, folder)
    return FadingHandicap(envs, opponents if aid.start or aid.focus_after else [], aid, final)
