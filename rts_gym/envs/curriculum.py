"""Which games an env plays: tasks, their weights, and the draw of one for each episode."""

import bisect
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any

import numpy as np
import pydantic

from rts_gym.errors import InputError
from rts_gym.files import Strict, validated
from rts_gym.game.stepping import Decider

Choices = Annotated[
    list[Any],
    pydantic.BeforeValidator(lambda value: value if isinstance(value, list | tuple) else [value]),
    pydantic.Field(min_length=1),
]


class BaseCurriculum[TaskT: Strict, LoadedT](ABC):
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

    def _set(self, defaults: dict[str, Any], tasks: Any, weights: Any) -> None:
        given = validated(pydantic.RootModel[list[dict[str, Any]]], tasks, "tasks").root
        checked = (validated(self._task_model, defaults | task, "tasks") for task in given)
        loaded = [self._load(task) for task in checked]
        shares = np.ones(len(loaded)) if weights is None else np.array(weights, float)
        if shares.shape != (len(loaded),) or not (0 < shares.sum() < np.inf and shares.min() >= 0):
            raise InputError(
                "give at least one task, and for each a weight: none negative, not all 0"
            )
        totals = shares.cumsum()
        self._tasks, self._thresholds = loaded, (totals / totals[-1]).tolist()
        self.defaults, self._given = defaults, (given, shares)
        self.thread_safe = all(agent.thread_safe for task in loaded for agent in self._agents(task))

    @abstractmethod
    def _load(self, task: TaskT) -> LoadedT: ...

    @abstractmethod
    def _agents(self, task: LoadedT) -> Iterable[Decider]: ...

    def _draw_task(self, generator: np.random.Generator) -> LoadedT:
        """As `generator.choice` would, which takes as long as a whole short fight."""
        return self._tasks[bisect.bisect(self._thresholds, generator.random())]
