"""A core: what the single and the vector env need of a kind of game."""

from abc import ABC, abstractmethod
from enum import IntEnum
from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from rts_gym.envs.report import Fact, Report
from rts_gym.game.stepping import Step, complete

Info = dict[str, Any]


class BaseCore(ABC):
    """Games with a learner in each, without autoreset. Both envs are thin over it."""

    term_names: ClassVar[tuple[str, ...]]
    refusal_names: ClassVar[tuple[str, ...]]

    def __init__(self, count: int, features: int, mask_width: int) -> None:
        self.seats = np.zeros(count, np.int64)
        self.report = Report(
            np.zeros((count, features), np.float32),
            np.zeros((count, mask_width), np.bool_),
            np.zeros((count, len(self.term_names))),
            np.zeros((count, len(Fact)), np.int64),
            np.zeros(count),
        )
        # A row for each game. With any parts, an observation is a dict of them and "features".
        self.parts: dict[str, NDArray[Any]] = {}
        self._potentials = np.zeros((count, len(self.term_names)))

    @abstractmethod
    def reset(self, index: int, generator: np.random.Generator) -> None: ...

    def reset_rows(self, rows: list[int], generators: list[np.random.Generator]) -> None:
        """Each with its generator. A core whose games are short does this in fewer calls."""
        for row, generator in zip(rows, generators, strict=True):
            self.reset(row, generator)

    def warm_up(self) -> None:  # noqa: B027
        """Called before a step if other cores will have pushed its games out of the cache."""

    def step(self, actions: NDArray[np.int64]) -> int:
        """A game that is over stays as it is. Returns how many are over."""
        return complete(self.play(actions))

    @abstractmethod
    def play(self, actions: NDArray[np.int64]) -> Step[int]:
        """`step`, with pauses."""

    @abstractmethod
    def finished_rows(self) -> list[int]: ...

    @abstractmethod
    def last_info(self, index: int) -> Info:
        """What `info` gains when the game is over: a number or a text for each key."""

    @abstractmethod
    def picture(self, index: int) -> NDArray[np.uint8]:
        """The game as the learner sees it."""

    def observation(self, index: int) -> Any:
        features = self.report.observations[index].copy()
        if not self.parts:
            return features
        return {"features": features} | {
            key: part[index].copy() for key, part in self.parts.items()
        }

    def observation_space(self) -> spaces.Space[Any]:
        features = _box(self.report.observations)
        parts = {key: _box(part) for key, part in self.parts.items()}
        return spaces.Dict({"features": features, **parts}) if parts else features

    def info(self, index: int) -> Info:
        _, masks, terms, facts, _ = self.report
        tick, refusal, illegal_actions = facts[index].tolist()
        return {
            "action_mask": masks[index].copy(),
            "tick": tick,
            "refusal": self.refusal_names[refusal],
            "illegal_actions": illegal_actions,
            "reward_terms": dict(zip(self.term_names, terms[index].tolist())),  # noqa: B905 (slow)
        }


def _box(rows: NDArray[Any]) -> spaces.Box:
    return spaces.Box(0, 255 if rows.dtype == np.uint8 else 1, rows.shape[1:], rows.dtype.type)


def refusal_names(refusals: type[IntEnum]) -> tuple[str, ...]:
    """By code, as `info` gives them: 0 is no refusal."""
    return tuple(refusal.name.lower() if refusal else "" for refusal in refusals)
