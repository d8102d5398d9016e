"""What a run is asked to do: the user's options, completed from a settings file."""

from pathlib import Path
from typing import Any, Literal, Self

import pydantic

from rts_agents.learned.policy import Activation
from rts_baselines.evaluation import SUITES
from rts_baselines.modelling.benchmark import SUITE as CLASSIFY_SUITE
from rts_baselines.names import named
from rts_gym.files import FilePath, Strict, read_toml, validated

DEFAULT_SETTINGS = Path(__file__).with_name("settings.toml")


class AlgorithmSettings(Strict):
    n_envs: pydantic.PositiveInt
    hidden_sizes: list[pydantic.PositiveInt]
    activation: Activation = "relu"
    learning_rate: pydantic.PositiveFloat
    # A second thread gains little on small networks, and stalls them on a busy machine.
    torch_threads: pydantic.PositiveInt = 1
    keywords: dict[str, Any] = {}


class RewardSettings(Strict):
    """Factors on the terms of the env's reward."""

    win: pydantic.FiniteFloat = 1.0
    loss: pydantic.FiniteFloat = 1.0
    economy: pydantic.FiniteFloat = 1.0
    army: pydantic.FiniteFloat = 1.0
    damage: pydantic.FiniteFloat = 1.0
    earliness: pydantic.FiniteFloat = 1.0
    scouting: pydantic.FiniteFloat = 1.0


class HandicapSettings(Strict):
    start: float = pydantic.Field(default=0.0, ge=0, le=1)
    step: float = pydantic.Field(default=0.0, ge=0, le=1)  # the change after each game


class Aids(Strict):
    """What helps any algorithm to its first wins. The defaults are no help."""

    reward: RewardSettings = RewardSettings()
    handicap: HandicapSettings = HandicapSettings()
    first_logits: dict[str, pydantic.FiniteFloat] = {}  # by action; the others start at 0


class EnvSettings(Strict):
    suite: str
    opponents: list[str] = pydantic.Field(min_length=1)
    minutes: pydantic.PositiveFloat
    env: dict[str, Any] = {}
    aids: Aids = Aids()
    algorithms: dict[str, AlgorithmSettings]


class Budget(Strict):
    """How long to train: by the clock, or by the number of env steps."""

    minutes: float | None = pydantic.Field(default=None, gt=0, allow_inf_nan=False)
    steps: pydantic.PositiveInt | None = None

    @pydantic.model_validator(mode="after")
    def _has_one_limit(self) -> Self:
        if (self.minutes is None) == (self.steps is None):
            raise ValueError("give either minutes or steps")
        return self

    def share_spent(self, steps: int, seconds: float) -> float:
        return seconds / (60 * self.minutes) if self.minutes else steps / (self.steps or 1)

    def after(self, steps: int, seconds: float) -> "Budget":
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


class RunRecord(Strict):
    """A run's config.json."""

    format_version: Literal[1] = 1
    commands: list[str]  # the one that started the run, then each that resumed it
    packages: dict[str, str]
    rules_digest: str
    config: RunConfig


def configure(
    env_id: str = "RTS-Full-v0",
    algorithm: str = "maskable-ppo",
    *,
    budget: Budget | None = None,
    seed: int = 0,
    observe: list[str] | None = None,
    settings_file: FilePath = DEFAULT_SETTINGS,
    **env_keywords: Any,
) -> RunConfig:
    """A run's configuration. What is not given here comes from the settings file."""
    env_id = env_id.removeprefix("rts_gym:")
    if env_id == "RTS-Micro-v0":
        raise ValueError(
            "train saves and benchmarks policies with one action a step, and RTS-Micro-v0 has one "
            'for each unit; give rts_baselines.make_vec_env("RTS-Micro-v0", 64) to MaskablePPO'
        )
    table = named("environment", env_id, read_toml(settings_file))
    settings = validated(EnvSettings, table, settings_file)
    named(
        "suite", settings.suite, dict.fromkeys([*SUITES, CLASSIFY_SUITE])
    )  # now, rather than after the training
    config = {
        "env_id": env_id,
        "env_keywords": settings.env | {"opponent": settings.opponents} | env_keywords,
        "algorithm": algorithm,
        "settings": named("algorithm", algorithm, settings.algorithms),
        "aids": settings.aids,
        "observe": observe,
        "seed": seed,
        "budget": budget or Budget(minutes=settings.minutes),
        "suite": settings.suite,
    }
    return validated(RunConfig, config, "options")
