"""The settings file: a table for each environment, and within it one for each algorithm."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypedDict

import pydantic

from rts_agents.learned.policy import Activation, Role
from rts_baselines.evaluation.suites import SUITES
from rts_baselines.modelling.benchmark import SUITE as CLASSIFY_SUITE
from rts_baselines.names import named
from rts_gym.envs.vector import MAX_ENVS
from rts_gym.errors import InputError
from rts_gym.files import FilePath, Strict, read_toml, validated

DEFAULT_SETTINGS = Path(__file__).with_name("settings.toml")
BASES = ("maskable-ppo", "ppo", "a2c", "dqn")
MAX_HIDDEN_UNITS = 4096  # of all layers together, so that a checkpoint stays within its limit

Share = Annotated[float, pydantic.Field(ge=0, le=1)]
Factor = Annotated[float, pydantic.Field(ge=-1e6, le=1e6)]
Positive = Annotated[Factor, pydantic.Field(gt=0)]
Count = Annotated[int, pydantic.Field(ge=1, lt=2**31)]


class RewardSettings(Strict):
    """Factors on the terms of the env's reward."""

    win: Factor = 1.0
    loss: Factor = 1.0
    economy: Factor = 1.0
    army: Factor = 1.0
    damage: Factor = 1.0
    kills: Factor = 1.0
    wounds: Factor = 1.0
    earliness: Factor = 1.0
    scouting: Factor = 1.0


class HandicapSettings(Strict):
    start: Share = 0.0
    step: Share = 0.0  # the change after each game, at the default `win_rate`
    win_rate: Share = 0.5  # the learner's, at which the handicap holds steady
    # The step from which it meets most the opponents that it beats least; 0 for never.
    focus_after: pydantic.NonNegativeInt = 0


class Aids(Strict):
    """What helps any algorithm to its first wins. The defaults are no help."""

    reward: RewardSettings = RewardSettings()
    handicap: HandicapSettings = HandicapSettings()
    first_logits: dict[str, Factor] = {}  # by action or pattern; the others start at 0


class CloningSettings(Strict):
    expert: str
    rounds: Count
    games: Count  # a round
    epochs: Count  # after each round, over all the games so far
    # An untrained critic's advantages are noise, which would undo the cloning.
    critic_only_steps: pydantic.NonNegativeInt = 0


class WarmStartSettings(Strict):
    policy: str  # a built-in one, whose weights the actor starts with
    games: Count  # that it plays first, for the normaliser's statistics
    critic_only_steps: pydantic.NonNegativeInt = 0


class LeagueSettings(Strict):
    steps_between_selves: Count
    selves: Count  # that play at a time
    # Factors on how often an opponent is met, by its name; "self" is shared by the selves.
    shares: dict[str, Positive] = {}


class Keywords(TypedDict, total=False):
    """Of Stable-Baselines3's classes, which check few of them before the training is under way."""

    n_steps: Count
    batch_size: Annotated[Count, pydantic.Field(ge=2)]
    n_epochs: Count
    gamma: Share
    gae_lambda: Share
    clip_range: Positive
    clip_range_vf: Positive
    normalize_advantage: bool
    ent_coef: Factor
    vf_coef: Factor
    max_grad_norm: Positive
    target_kl: Positive
    use_rms_prop: bool
    rms_prop_eps: Positive
    buffer_size: Count
    learning_starts: pydantic.NonNegativeInt
    tau: Share
    train_freq: Count
    gradient_steps: Annotated[int, pydantic.Field(ge=-1)]
    target_update_interval: Count
    exploration_fraction: Annotated[Share, pydantic.Field(gt=0)]
    exploration_initial_eps: Share
    exploration_final_eps: Share


class AlgorithmSettings(Strict):
    base: str | None = None  # the algorithm, if the table's name is not one
    n_envs: Count = pydantic.Field(le=MAX_ENVS)
    hidden_sizes: list[Count] = pydantic.Field(max_length=16)
    activation: Activation = "relu"
    learning_rate: Positive
    # A second thread gains little on small networks, and stalls them on a busy machine.
    torch_threads: Count = pydantic.Field(default=1, le=256)
    keywords: Keywords = {}
    cloning: CloningSettings | None = None
    warm_start: WarmStartSettings | None = None
    league: LeagueSettings | None = None

    @pydantic.field_validator("hidden_sizes")
    @classmethod
    def _is_small_enough(cls, sizes: list[int]) -> list[int]:
        if sum(sizes) > MAX_HIDDEN_UNITS:
            raise InputError(f"the layers may have {MAX_HIDDEN_UNITS:,} units in all")
        return sizes


class AlgorithmTable(AlgorithmSettings):
    """With what it changes of its environment's table."""

    env: dict[str, Any] = {}
    aids: Aids | None = None


class EnvSettings(Strict):
    suite: str
    opponents: list[str] = pydantic.Field(min_length=1)
    minutes: Positive
    env: dict[str, Any] = {}
    aids: Aids = Aids()
    assist: dict[Role, Aids] = {}  # the aids of each manager's seat, whose actions are its own
    algorithms: dict[str, AlgorithmTable]

    @pydantic.model_validator(mode="after")
    def _names_what_exists(self) -> Self:
        named("suite", self.suite, dict.fromkeys([*SUITES, CLASSIFY_SUITE]))
        for name, table in self.algorithms.items():
            named(f"base of algorithms.{name}:", table.base or name, dict.fromkeys(BASES))
        return self


class SettingsFile(Strict, extra="allow"):
    format_version: Literal[1] = 1
    __pydantic_extra__: dict[str, EnvSettings] = pydantic.Field(init=False)


def read_settings(path: FilePath = DEFAULT_SETTINGS) -> dict[str, EnvSettings]:
    """By the id of the environment."""
    tables = validated(SettingsFile, read_toml(path), path).__pydantic_extra__
    if not tables:
        raise InputError(f"{path}: there is no table of an environment, such as [RTS-Full-v0]")
    return tables
