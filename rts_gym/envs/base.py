"""What the single and the vector env need of a kind of game: a curriculum, a core and a layout."""

import bisect
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import Annotated, Any, ClassVar, Generic, TypeVar

import numpy as np
import pydantic
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from rts_gym.envs.actions import checked_actions
from rts_gym.envs.report import Fact, Report
from rts_gym.files import Strict, validated
from rts_gym.screens import has_display, require_display

RENDER_MODES = ["human", "rgb_array"]
_WITHOUT_DISPLAY = "Use render_mode='rgb_array', with Gymnasium's RecordVideo for a video."

Info = dict[str, Any]
Choices = Annotated[
    list[Any],
    pydantic.BeforeValidator(lambda value: value if isinstance(value, list | tuple) else [value]),
    pydantic.Field(min_length=1),
]
TaskT = TypeVar("TaskT", bound=Strict)
LoadedT = TypeVar("LoadedT")


class BaseCurriculum(ABC, Generic[TaskT, LoadedT]):
    """Everything is loaded and checked when it is set, so that no reset can fail on it."""

    def __init__(self, task_model: type[TaskT], options: TaskT) -> None:
        self._task_model = task_model
        self._set({key: getattr(options, key) for key in task_model.model_fields}, [{}], None)

    def set_tasks(
        self, tasks: Sequence[Mapping[str, Any]], weights: Sequence[float] | None = None
    ) -> None:
        self._set(self.defaults, tasks, weights)

    def set_defaults(self, **options: Any) -> None:
        """Change what fills in the tasks."""
        self._set(self.defaults | options, *self._given)

    def _set(self, defaults: Info, tasks: Any, weights: Any) -> None:
        given = validated(pydantic.RootModel[list[dict[str, Any]]], tasks, "tasks").root
        checked = (validated(self._task_model, defaults | task, "tasks") for task in given)
        loaded = [self._load(task) for task in checked]
        shares = np.ones(len(loaded)) if weights is None else np.array(weights, float)
        if shares.shape != (len(loaded),) or not (0 < shares.sum() < np.inf and shares.min() >= 0):
            raise ValueError(
                "give at least one task, and for each a weight: none negative, not all 0"
            )
        totals = shares.cumsum()
        self._tasks, self._thresholds = loaded, (totals / totals[-1]).tolist()
        self.defaults, self._given = defaults, (given, shares)

    @abstractmethod
    def _load(self, task: TaskT) -> LoadedT: ...

    def _draw_task(self, generator: np.random.Generator) -> LoadedT:
        """As `generator.choice` would, which takes as long as a whole short fight."""
        return self._tasks[bisect.bisect(self._thresholds, generator.random())]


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

    @abstractmethod
    def step(self, actions: NDArray[np.int64]) -> int:
        """A game that is over stays as it is. Returns how many are over."""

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


CoreT = TypeVar("CoreT", bound=BaseCore)


class Layout(ABC, Generic[CoreT]):
    """What both envs tell of themselves. Each kind of game has a subclass."""

    observation_names: tuple[str, ...]
    action_names: tuple[str, ...]  # of one head
    _action_shape: tuple[int, ...] = ()  # () is a Discrete; else the number of heads
    _curriculum: BaseCurriculum[Any, Any]
    metadata: dict[str, Any]

    def __init__(self, render_mode: str | None, options: dict[str, Any]) -> None:
        if render_mode not in (None, *RENDER_MODES):
            raise ValueError(f"render_mode must be in {RENDER_MODES} or None, not {render_mode!r}")
        if render_mode == "human":
            require_display(_WITHOUT_DISPLAY)
        elif not has_display():  # or Gymnasium's checker, which tries every mode, would fail
            self.metadata = self.metadata | {"render_modes": ["rgb_array"]}
        self.render_mode = render_mode
        self._configure(options)
        # False during a step or reset too: one that an error cuts short leaves no game to go on.
        self._is_ready = False

    @abstractmethod
    def _configure(self, options: dict[str, Any]) -> None:
        """Check the options, and set the attributes declared above."""

    @abstractmethod
    def _new_core(self, count: int) -> CoreT: ...

    def set_tasks(self, tasks: Any, weights: Any = None) -> None:
        """From the next reset, draw games from `tasks` in proportion to `weights`.

        A task is a dict of options, such as `opponent`; the env's own options fill in the rest.
        """
        self._curriculum.set_tasks(tasks, weights)

    def _show(self, core: CoreT) -> None:
        """The core's first game, in a window, if the render mode is "human"."""
        if self.render_mode == "human":
            from rts_gym.view.display import show_picture  # pygame is slow to import

            show_picture(core.picture(0), self.metadata["render_fps"], _WITHOUT_DISPLAY)

    def _render(self, core: CoreT) -> NDArray[np.uint8] | None:
        self._show(core)
        return core.picture(0) if self.render_mode == "rgb_array" else None

    def _hide(self) -> None:
        if self.render_mode == "human":
            from rts_gym.view.display import close_window

            close_window()

    def _require_game(self) -> None:
        if not self._is_ready:
            raise ResetNeeded("no game is in progress: call reset()")

    def _refuse_options(self, options: Info | None, known: tuple[str, ...] = ()) -> None:
        if unknown := [key for key in options or {} if key not in known]:
            raise ValueError(f"unknown reset options {unknown}: choose games with set_tasks()")

    def _action_space(self) -> spaces.Space[Any]:
        shape, count = self._action_shape, len(self.action_names)
        return spaces.MultiDiscrete(np.full(shape, count)) if shape else spaces.Discrete(count)

    def _checked(self, actions: object, batch_shape: tuple[int, ...]) -> NDArray[np.int64]:
        """Actions that are safe for a core, with a row for each game, or a ValueError."""
        shape = self._action_shape
        flat = checked_actions(actions, batch_shape + shape, len(self.action_names))
        return flat.reshape(-1, *shape) if shape else flat


def refusal_names(refusals: type[IntEnum]) -> tuple[str, ...]:
    """By code, as `info` gives them: 0 is no refusal."""
    return tuple(refusal.name.lower() if refusal else "" for refusal in refusals)
