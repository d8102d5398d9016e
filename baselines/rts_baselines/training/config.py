"""What a run is asked to do: the user's options, completed from a settings file."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

import pydantic

from rts_agents.learned.policy import Activation, Role
from rts_baselines.evaluation.suites import FULL_GAME, SUITES
from rts_baselines.modelling.benchmark import SUITE as CLASSIFY_SUITE
from rts_baselines.names import named
from rts_gym.files import FilePath, Strict, read_toml, validated

DEFAULT_SETTINGS = Path(__file__).with_name("settings.toml")


class RewardSettings(Strict):
    """Factors on the terms of the env's reward."""

    win: pydantic.FiniteFloat = 1.0
    loss: pydantic.FiniteFloat = 1.0
    economy: pydantic.FiniteFloat = 1.0
    army: pydantic.FiniteFloat = 1.0
    damage: pydantic.FiniteFloat = 1.0
    kills: pydantic.FiniteFloat = 1.0
    wounds: pydantic.FiniteFloat = 1.0
    earliness: pydantic.FiniteFloat = 1.0
    scouting: pydantic.FiniteFloat = 1.0


class HandicapSettings(Strict):
    start: float = pydantic.Field(default=0.0, ge=0, le=1)
    step: float = pydantic.Field(default=0.0, ge=0, le=1)  # the change after each game
    # The step from which it meets most the opponents that it beats least; 0 for never.
    focus_after: pydantic.NonNegativeInt = 0


class Aids(Strict):
    """What helps any algorithm to its first wins. The defaults are no help."""

    reward: RewardSettings = RewardSettings()
    handicap: HandicapSettings = HandicapSettings()
    first_logits: dict[
        str, pydantic.FiniteFloat
    ] = {}  # by action or pattern; the others start at 0


class CloningSettings(Strict):
    expert: str
    rounds: pydantic.PositiveInt
    games: pydantic.PositiveInt  # a round
    epochs: pydantic.PositiveInt  # after each round, over all the games so far
    # An untrained critic's advantages are noise, which would undo the cloning.
    critic_only_steps: pydantic.NonNegativeInt = 0


class LeagueSettings(Strict):
    steps_between_selves: pydantic.PositiveInt
    selves: pydantic.PositiveInt  # that play at a time
    # Factors on how often an opponent is met, by its name; "self" is shared by the selves.
    shares: dict[str, Annotated[pydantic.FiniteFloat, pydantic.Field(gt=0)]] = {}


class AlgorithmSettings(Strict):
    base: str | None = None  # the algorithm, if the table's name is not one
    n_envs: pydantic.PositiveInt
    hidden_sizes: list[pydantic.PositiveInt]
    activation: Activation = "relu"
    learning_rate: pydantic.PositiveFloat
    # A second thread gains little on small networks, and stalls them on a busy machine.
    torch_threads: pydantic.PositiveInt = 1
    keywords: dict[str, Any] = {}
    cloning: CloningSettings | None = None
    league: LeagueSettings | None = None


class AlgorithmTable(AlgorithmSettings):
    """With what it changes of its environment's table."""

    env: dict[str, Any] = {}
    aids: Aids | None = None


class EnvSettings(Strict):
    suite: str
    opponents: list[str] = pydantic.Field(min_length=1)
    minutes: pydantic.PositiveFloat
    env: dict[str, Any] = {}
    aids: Aids = Aids()
    assist: dict[Role, Aids] = {}  # the aids of each manager's seat, whose actions are its own
    algorithms: dict[str, AlgorithmTable]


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
    assist: Role | None = None
    device: str = "cpu"

    @pydantic.model_validator(mode="after")
    def _has_parts_that_fit(self) -> Self:
        cloning, league = self.settings.cloning, self.settings.league
        if self.env_id != FULL_GAME and (cloning or league):
            raise ValueError(f"cloning and leagues are for {FULL_GAME}")
        if cloning and (self.assist or self.base != "maskable-ppo"):
            raise ValueError("cloning teaches macro actions to maskable-ppo, without --assist")
        return self

    @property
    def base(self) -> str:
        return self.settings.base or self.algorithm

    @property
    def name(self) -> str:
        return "-".join([self.algorithm, *(self.observe or []), *filter(None, [self.assist])])


class RunRecord(Strict):
    """A run's config.json."""

    format_version: Literal[1] = 1
    commands: list[str]  # the one that started the run, then each that resumed it
    packages: dict[str, str]
    rules_digest: str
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
    table = named("environment", env_id, read_toml(settings_file))
    defaults = validated(EnvSettings, table, settings_file)
    named("suite", defaults.suite, dict.fromkeys([*SUITES, CLASSIFY_SUITE]))  # before the training
    chosen = named("algorithm", algorithm, defaults.algorithms)
    settings = chosen.model_dump(exclude={"env", "aids"})
    if expert is not None:
        if chosen.cloning is None:
            raise ValueError(f"{algorithm} clones no expert; cloned-ppo and league-ppo do")
        settings["cloning"]["expert"] = expert
    aids = chosen.aids or defaults.aids
    if assist is not None:
        if not defaults.assist:
            raise ValueError(f"the settings of {env_id} have no manager's seat to take")
        aids = named("manager", assist, {str(role): of for role, of in defaults.assist.items()})
    config = {
        "env_id": env_id,
        "env_keywords": defaults.env | {"opponent": defaults.opponents} | chosen.env | env_keywords,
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
    return validated(RunConfig, config, "options")
