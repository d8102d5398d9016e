"""Versus: a two-player env and an opponent make a Gymnasium env."""

from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector.utils import batch_space, create_empty_array, iterate
from numpy.typing import NDArray

from rts_gym.envs.parallel.players import FIRST, SECOND, TwoPlayerEnv

Info = dict[str, Any]


class Versus(gym.Env[Any, Any]):
    """The learner is the first player of `rts_gym.parallel_env`, through any wrappers on it.

    `opponent` is whatever RTS-Full-v0 takes. It plays on the game itself, under the wrappers.
    """

    def __init__(self, env: Any, opponent: Any = "soldiers-rush") -> None:
        game = getattr(env, "unwrapped", env)
        if not isinstance(game, TwoPlayerEnv):
            raise TypeError(
                f"Versus needs a two-player env, such as rts_gym.parallel_env('RTS-Full-v0'), "
                f"not {type(game).__name__}"
            )
        game.set_opponent(opponent)
        self.env = env
        self.metadata, self.render_mode = game.metadata, game.render_mode
        self.observation_space = env.observation_space(FIRST)
        self.action_space = env.action_space(FIRST)
        self._ignored_action = _zero_of(env.action_space(SECOND))  # the wrappers expect one
        self._mask: NDArray[np.bool_] | None = None

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Any, Info]:
        super().reset(seed=seed)
        observations, infos = self.env.reset(seed=seed, options=options)
        return observations[FIRST], self._with_flat_mask(infos[FIRST])

    def step(self, action: Any) -> tuple[Any, float, bool, bool, Info]:
        results = self.env.step({FIRST: action, SECOND: self._ignored_action})
        observation, reward, terminated, truncated, info = (result[FIRST] for result in results)
        info = self._with_flat_mask(info)
        return observation, float(reward), bool(terminated), bool(truncated), info

    def action_masks(self) -> NDArray[np.bool_]:
        if self._mask is None:
            raise ResetNeeded('no mask: call reset(), with wrappers that keep info["action_mask"]')
        return self._mask.copy()

    def set_tasks(self, tasks: Any, weights: Any = None) -> None:
        self.env.unwrapped.set_tasks(tasks, weights)

    def render(self) -> Any:
        return self.env.render()

    def close(self) -> None:
        self.env.close()

    def _with_flat_mask(self, info: Info) -> Info:
        """As the single envs give it, and MaskablePPO takes it."""
        if (mask := info.get("action_mask")) is None:
            return info
        self._mask = np.asarray(np.concatenate(mask) if isinstance(mask, tuple) else mask, bool)
        return info | {"action_mask": self._mask.copy()}


def _zero_of(space: gym.Space[Any]) -> Any:
    return next(iterate(batch_space(space, 1), create_empty_array(space, 1)))
