"""Where games are played. Matches, suites and tournaments know a game only through its venue."""

import functools
import os
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, ClassVar, Literal

import gymnasium as gym

from rts_agents.learned import Policy
from rts_baselines.matches.fixtures import Fixture, schedule
from rts_baselines.matches.results import Match, Player
from rts_baselines.workers import play_in_processes
from rts_gym.errors import InputError
from rts_gym.files import FilePath
from rts_gym.game.splits import Split


class Venue(ABC):
    """A kind of game under one set of rules."""

    env_id: ClassVar[str]
    game: ClassVar[Literal["full", "arena"]]
    suffixes: ClassVar[tuple[str, ...]]  # of the files in a folder that are agents
    # Two agents and a place, whose game loads all the compiled code that Python agents call.
    sparring: ClassVar[tuple[str, str, str]]
    match_type: ClassVar[type[Match]]
    record_type: ClassVar[type[Any]]
    agent_names: Callable[[], dict[str, str]]
    load_agent: Callable[[Any], Any]
    load_rules: Callable[[Any], Any]

    def __init__(self, rules: Any = None) -> None:
        self.rules = self.load_rules(rules)

    def match(
        self,
        a: Any,
        b: Any,
        games: Sequence[Fixture],
        *,
        jobs: int = 1,
        handicap: float = 0.0,
        replays: FilePath | None = None,
    ) -> Match:
        """Play each game to its end in up to `jobs` processes, whose number changes no result."""
        players = self.player(a), self.player(b)
        play = functools.partial(self.play, a, b, handicap=handicap, replays=replays)
        warm_up = functools.partial(self._warm_up, a, b, games[0].place)
        return self.match_type(*players, *play_in_processes(play, warm_up, games, jobs))

    def suite_match(
        self, a: Any, b: Any, places: Sequence[Any], games: int, split: Split, **options: Any
    ) -> Match:
        """The `match` of a suite's row."""
        return self.match(a, b, schedule(places, games, split), **options)

    def as_agent(self, choice: Any, places: Sequence[Any]) -> Any:
        """What `match` takes for an agent, a model or a bare function. Raises if there is none."""
        if _is_model(choice):
            choice = self._agent_of_model(choice, places)
        elif is_function(choice):
            choice = self._agent_of_function(choice)
        agent = self.load_agent(choice)
        # A run's folder is read once, because its training may replace the policy meanwhile.
        return agent if isinstance(choice, str | os.PathLike) and Path(choice).is_dir() else choice

    def as_opponent(self, choice: Any, places: Sequence[Any]) -> Any:
        return self.as_agent(choice, places)

    def changes_game(self, agent: Any) -> bool:
        """Whether what `as_agent` gave brings options under which a result is not the suite's."""
        return False

    @abstractmethod
    def check(self, a: Any, b: Any, places: Sequence[Any]) -> None:
        """Raise the InputError, if any, that keeps these two from playing there by these rules."""

    @abstractmethod
    def player(self, choice: Any) -> Player: ...

    @abstractmethod
    def play(
        self,
        a: Any,
        b: Any,
        games: Sequence[Fixture],
        handicap: float = 0.0,
        replays: FilePath | None = None,
    ) -> list[Any]:
        """In this process: a record for each game, from a's side. The handicap is b's."""

    @abstractmethod
    def rehearse(self, agent: Any, place: Any) -> None:
        """Make its first decision, which compiles it or raises its InputError."""

    @abstractmethod
    def contents(self, place: Any) -> list[bytes]:
        """What tells this place from another of the same name. Raises if it cannot be played."""

    @abstractmethod
    def _warm_up(self, a: Any, b: Any, place: Any) -> None:
        """Compile or load the engine before a match's clock starts."""

    @abstractmethod
    def _agent_of_function(self, function: Any) -> Any: ...

    @abstractmethod
    def _agent_of_model(self, model: Any, places: Sequence[Any]) -> Any: ...

    def _exported(self, model: Any, **options: Any) -> Policy:
        from rts_baselines.training.export import export_policy

        env: Any = gym.make(self.env_id, **options).unwrapped
        spaces = env.observation_space, env.action_space
        if spaces != (model.observation_space, model.action_space):
            raise InputError(f"the model's spaces are not those of {self.env_id} with {options}")
        return export_policy(model, type(model).__name__, env.observation_names, env.action_names)


def is_function(choice: Any) -> bool:
    return callable(choice) and not isinstance(choice, type) and not hasattr(choice, "act")


def _is_model(choice: Any) -> bool:
    # Whoever holds a model has imported SB3, and nobody else should need torch.
    sb3 = sys.modules.get("stable_baselines3.common.base_class")
    return sb3 is not None and isinstance(choice, sb3.BaseAlgorithm)
