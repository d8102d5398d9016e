"""A core of one game as a Gymnasium env."""

from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from rts_gym.envs.core import BaseCore, Info
from rts_gym.envs.layout import Layout

Observation = Any  # an array, or a dict of them


class SingleEnv[CoreT: BaseCore](Layout[CoreT], gym.Env[Observation, Any]):
    def __init__(self, render_mode: str | None = None, **options: Any) -> None:
        Layout.__init__(self, render_mode, options)
        self.core = self._new_core(1)
        self.observation_space = self.core.observation_space()
        self.action_space = self._action_space()
        self._is_over = False

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        self._refuse_options(options)
        super().reset(seed=seed)
        self._is_ready = False
        self.core.reset(0, self.np_random)
        self._is_ready, self._is_over = True, False
        self._show(self.core)
        return self.core.observation(0), self.core.info(0)

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, Info]:
        self._require_game()
        if self._is_over:
            raise ResetNeeded("the game is over: call reset()")
        core, actions = self.core, self._checked(action, ())
        self._is_ready = False
        self._is_over = core.step(actions) == 1
        self._is_ready = True
        self._show(self.core)
        info = core.info(0) | core.last_info(0) if self._is_over else core.info(0)
        return core.observation(0), core.report.rewards.item(), self._is_over, False, info

    def action_masks(self) -> NDArray[np.bool_]:
        self._require_game()
        return self.core.report.masks[0].copy()

    def render(self) -> Any:
        return self._render(self.core)

    def close(self) -> None:
        self._hide()
