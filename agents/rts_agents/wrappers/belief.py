"""OpponentBelief: the opponent model's confidences, as more features of the observation."""

from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.vector import VectorEnv, VectorWrapper
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from rts_agents.modelling.recogniser import Beliefs
from rts_agents.wrappers.tables import tables_under
from rts_gym.envs.classify.styles import STYLES
from rts_gym.errors import InputError
from rts_gym.files import FilePath

Info = dict[str, Any]
BELIEF_NAMES = tuple(f"belief_{style.replace('-', '_')}" for style in STYLES)


class OpponentBelief(gym.Wrapper[Any, Any, Any, Any], gym.utils.RecordConstructorArgs):
    """Appends a confidence for each of the seven styles, from what the learner has seen.

    `model` is a folder from `rts-gym learn-styles`. See `observation_names`.
    """

    def __new__(cls, env: Any = None, model: FilePath | None = None) -> Any:
        if isinstance(env, VectorEnv):
            return _VectorOpponentBelief(env, model)
        return super().__new__(cls)

    def __init__(self, env: Any, model: FilePath | None = None) -> None:
        gym.utils.RecordConstructorArgs.__init__(self, model=model)
        gym.Wrapper.__init__(self, env)
        self._analyst = _Analyst(env, model)
        self.observation_names = self._analyst.observation_names
        self.observation_space = self._analyst.observation_space

    def reset(self, **kwargs: Any) -> tuple[Any, Info]:
        observation, info = self.env.reset(**kwargs)
        return self._analyst.extend(observation[None])[0], info

    def step(self, action: Any) -> Any:
        observation, *results = self.env.step(action)
        return (self._analyst.extend(observation[None])[0], *results)


class _VectorOpponentBelief(VectorWrapper):
    def __init__(self, env: Any, model: FilePath | None) -> None:
        super().__init__(env)
        self._analyst = _Analyst(env, model)
        self.observation_names = self._analyst.observation_names
        self.single_observation_space = self._analyst.observation_space
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)

    def reset(self, **kwargs: Any) -> tuple[Any, Info]:
        observations, infos = self.env.reset(**kwargs)
        return self._analyst.extend(observations), infos

    def step(self, actions: Any) -> Any:
        observations, *results, infos = self.env.step(actions)
        for env in np.flatnonzero(infos.get("_final_obs", [])):
            last = infos["final_obs"][env], self._analyst.confidences[env]
            infos["final_obs"][env] = np.concatenate(last)
        return (self._analyst.extend(observations), *results, infos)


class _Analyst:
    """Follows the learner in every game under an env. A game's last step changes no belief."""

    def __init__(self, env: Any, model: FilePath | None) -> None:
        game = env.unwrapped
        self.cores = list(dict.fromkeys(table.core for table in tables_under(game)))
        if self.cores[0].parts:
            raise InputError("OpponentBelief extends the flat observation: leave out `planes`")
        if env.observation_space != game.observation_space:
            raise InputError(
                "OpponentBelief must come before any wrapper that changes observations"
            )
        self.beliefs = [Beliefs(len(core.seats), game.rules, model) for core in self.cores]
        self.observation_names = (*game.observation_names, *BELIEF_NAMES)
        shape = (len(self.observation_names),)
        self.observation_space = gym.spaces.Box(0.0, 1.0, shape, np.float32)

    def extend(self, observations: NDArray[np.float32]) -> NDArray[np.float32]:
        parts = []
        for core, beliefs in zip(self.cores, self.beliefs, strict=True):
            beliefs.forget(core.batch.games["tick"] == 0)
            parts.append(beliefs.update(core.batch.games, core.seats))
        self.confidences = np.concatenate(parts)
        return np.concatenate([observations, self.confidences], axis=1)
