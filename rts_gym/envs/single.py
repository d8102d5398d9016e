"""RTS-Full-v0 as one Gymnasium env."""

from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from rts_gym.envs.actions import checked_actions
from rts_gym.envs.core import METADATA, REFUSAL_NAMES, Core, Layout
from rts_gym.envs.rewards import TERM_NAMES

Observation = NDArray[np.float32]


class FullEnv(Layout, gym.Env[Observation, Any]):
    """A whole game by macro actions; see docs/environment.md."""

    metadata = METADATA

    def __init__(self, render_mode: str | None = None, **options: Any) -> None:
        Layout.__init__(self, render_mode, options)
        self.observation_space, self.action_space = self._spaces()
        self.core = Core(1, self._curriculum)
        self._is_playing = False

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self.core.reset(0, self.np_random)
        self._is_playing = True
        return self.core.report.observations[0].copy(), self._info()

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if not self._is_playing:
            raise ResetNeeded("no game is in progress: call reset()")
        is_over = self.core.step(checked_actions(action, (), len(self.action_names))) == 1
        info = self._info()
        if is_over:
            self._is_playing = False
            info |= self.core.last_info(0)
        reward = sum(info["reward_terms"].values())
        return self.core.report.observations[0].copy(), reward, is_over, False, info

    def action_masks(self) -> NDArray[np.bool_]:
        return self.core.report.masks[0].copy()

    def render(self) -> Any:
        return self.core.picture(0) if self.render_mode else None

    def _info(self) -> dict[str, Any]:
        tick, refusal, illegal_actions = self.core.report.facts.tolist()[0]
        return {
            "action_mask": self.action_masks(),
            "tick": tick,
            "refusal": REFUSAL_NAMES[refusal],
            "illegal_actions": illegal_actions,
            "reward_terms": dict(zip(TERM_NAMES, self.core.report.terms.tolist()[0], strict=True)),
        }
