"""What the single and the vector env have in common: spaces, names, tasks and pictures."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from rts_gym.envs.checks import checked_actions
from rts_gym.envs.core import BaseCore, Info
from rts_gym.envs.curriculum import BaseCurriculum
from rts_gym.errors import InputError
from rts_gym.screens import has_display, require_display

RENDER_MODES = ["human", "rgb_array"]
_WITHOUT_DISPLAY = "Use render_mode='rgb_array', with Gymnasium's RecordVideo for a video."


class Layout[CoreT: BaseCore](ABC):
    """What both envs tell of themselves. Each kind of game has a subclass."""

    observation_names: tuple[str, ...]
    action_names: tuple[str, ...]  # of one head
    _action_shape: tuple[int, ...] = ()  # () is a Discrete; else the number of heads
    _curriculum: BaseCurriculum[Any, Any]
    metadata: dict[str, Any]

    def __init__(self, render_mode: str | None, options: dict[str, Any]) -> None:
        if render_mode not in (None, *RENDER_MODES):
            raise InputError(f"render_mode must be in {RENDER_MODES} or None, not {render_mode!r}")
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
            raise InputError(f"unknown reset options {unknown}: choose games with set_tasks()")

    def _action_space(self) -> spaces.Space[Any]:
        shape, count = self._action_shape, len(self.action_names)
        return spaces.MultiDiscrete(np.full(shape, count)) if shape else spaces.Discrete(count)

    def _checked(self, actions: object, batch_shape: tuple[int, ...]) -> NDArray[np.int64]:
        """Actions that are safe for a core, with a row for each game, or an InputError."""
        shape = self._action_shape
        flat = checked_actions(actions, batch_shape + shape, len(self.action_names))
        return flat.reshape(-1, *shape) if shape else flat
