"""What a run is asked to do: the user's options, completed from a settings file."""

from typing import Any, Literal, Self

import pydantic

from rts_agents.learned.policy import Role
from rts_baselines.evaluation.suites import FULL_GAME
from rts_baselines.names import named
from rts_baselines.training.settings import (
    DEFAULT_SETTINGS,
    Aids,
    AlgorithmSettings,
    read_settings,
)
from rts_baselines.training.sources import absolute, with_paths
from rts_gym.errors import InputError
from rts_gym.files import FilePath, Strict, validated


class Budget(Strict):
    """How long to train: by the clock, or by the number of env steps."""

    minutes: float | None = pydantic.Field(default=None, gt=0)
    steps: int | None = pydantic.Field(default=None, gt=0, lt=2**39)  # see Run.first_env_seed

    @pydantic.model_validator(mode="after")
    def _has_one_limit(self) -> Self:
        if (self.minutes is None) == (self.steps is None):
            raise InputError("give either minutes or steps")
        return self

    def share_spent(self, steps: int, seconds: float) -> float:
        return seconds / (60 * self.minutes) if self.minutes else steps / (self.steps or 1)

    def after(self, steps: int, seconds: float) -> Budget:
        """This much on top of what a run has already spent."""
        if self.steps:
            return Budget(steps=self.steps + steps)
        return Budget(minutes=(self.minutes or 0) + seconds / 60)


class RunConfig(Strict):
    """All that is needed to repeat a run or to continue it."""

    env_id: str
    env_keywords: dict[str, Any]
    algorithm: str
    settings: AlgorithmSettings
    aids: Aids
    observe: list[str] | None  # the features that the policy sees; None is all of them
    seed: int = pydantic.Field(ge=0, lt=2**32)
    budget: Budget
    suite: str
    assist: Role | None = None
    device: str = "cpu"

    @pydantic.model_validator(mode="after")
    def _has_parts_that_fit(self) -> Self:
        cloning, league = self.settings.cloning, self.settings.league
        if self.env_id != FULL_GAME and (cloning or league):
            raise InputError(f"cloning and leagues are for {FULL_GAME}")
        if cloning and (self.assist or self.base != "maskable-ppo"):
            raise InputError("cloning teaches macro actions to maskable-ppo, without --assist")
        is_plain = (self.env_id, self.base) == (FULL_GAME, "maskable-ppo")
        if self.settings.warm_start and (not is_plain or cloning or self.assist or self.observe):
            raise InputError(
                f"a warm start is for maskable-ppo on {FULL_GAME}, without cloning, --assist or "
                "--observe"
            )
        return self

    @property
    def base(self) -> str:
        return self.settings.base or self.algorithm

    @property
    def opponents(self) -> list[Any]:
        given = self.env_keywords.get("opponent", [])
        return list(given) if isinstance(given, list | tuple) else [given]

    @property
    def name(self) -> str:
        return "-".join([self.algorithm, *(self.observe or []), *filter(None, [self.assist])])


class RunRecord(Strict):
    """A run's config.json. The defaults are what version 1 leaves unsaid."""

    format_version: Literal[1, 2] = 2
    commands: list[str]  # the one that started the run, then each that resumed it
    packages: dict[str, str]
    rules_digest: str
    agents_revision: pydantic.PositiveInt = 1
    folder: str | None = None  # where the run was, to find files that have moved with it
    file_digests: dict[str, str] = {}  # of its opponents and maps, by place in the options
    config: RunConfig


def configure(
    env_id: str = FULL_GAME,
    algorithm: str = "maskable-ppo",
    *,
    budget: Budget | None = None,
    seed: int = 0,
    observe: list[str] | None = None,
    assist: str | None = None,
    expert: str | None = None,
    device: str = "cpu",
    settings_file: FilePath = DEFAULT_SETTINGS,
    **env_keywords: Any,
) -> RunConfig:
    """A run's configuration. What is not given here comes from the settings file."""
    env_id = env_id.removeprefix("rts_gym:")
    defaults = named("environment", env_id, read_settings(settings_file))
    chosen = named("algorithm", algorithm, defaults.algorithms)
    settings = chosen.model_dump(exclude={"env", "aids"})
    if expert is not None:
        if chosen.cloning is None:
            raise InputError(f"{algorithm} clones no expert; cloned-ppo and league-ppo do")
        settings["cloning"]["expert"] = expert
    aids = chosen.aids or defaults.aids
    if assist is not None:
        if not defaults.assist:
            raise InputError(f"the settings of {env_id} have no manager's seat to take")
        aids = named("manager", assist, {str(role): of for role, of in defaults.assist.items()})
    config = {
        "env_id": env_id,
        "env_keywords": {"opponent": defaults.opponents} | defaults.env | chosen.env | env_keywords,
        "algorithm": algorithm,
        "settings": settings,
        "aids": aids,
        "observe": observe,
        "seed": seed,
        "budget": budget or Budget(minutes=defaults.minutes),
        "suite": defaults.suite,
        "assist": assist,
        "device": device,
    }
    return with_paths(validated(RunConfig, config, "options"), absolute)
