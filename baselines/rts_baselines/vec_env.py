"""Gymnasium's vector envs as Stable-Baselines3's."""

import contextlib
import functools
import time
from collections.abc import Iterator, Sequence
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.vector import (
    AsyncVectorEnv,
    AutoresetMode,
    SyncVectorEnv,
    VectorEnv,
    VectorObservationWrapper,
    VectorWrapper,
)
from gymnasium.vector.utils import iterate
from gymnasium.wrappers.vector import NormalizeObservation
from numpy.typing import NDArray
from stable_baselines3.common.vec_env import VecEnv
from stable_baselines3.common.vec_env.base_vec_env import (
    VecEnvIndices,
    VecEnvObs,
    VecEnvStepReturn,
)

import rts_gym  # noqa: F401 (registers the environments)
from rts_gym.errors import InputError

Info = dict[str, Any]


def make_vec_env(env_id: str, n_envs: int, seed: int | None = None, **kwargs: Any) -> SB3VecEnv:
    """A native batch of `n_envs` games for Stable-Baselines3. Keywords go to `gym.make_vec`."""
    envs = SB3VecEnv(gym.make_vec(env_id, n_envs, autoreset_mode=AutoresetMode.SAME_STEP, **kwargs))
    if seed is not None:
        envs.seed(seed)
    return envs


class SB3VecEnv(VecEnv):
    """Any Gymnasium vector env, in any autoreset mode, behaving as a DummyVecEnv of its envs.

    A game's last info has `episode`, as under a Monitor, and `is_success` for SB3's logs.
    Masks come from `info["action_mask"]`, so they follow wrappers that change the actions.
    A native batch has one set of attributes and methods: a method is called once, not once per env.

    With `only_last_infos` a game's info is empty until its last step, which saves most of the
    adapter's time. `batch_infos` has the latest infos in Gymnasium's form either way.
    """

    def __init__(self, envs: VectorEnv[Any, Any, Any], only_last_infos: bool = False) -> None:
        self.envs = envs
        self.batch_infos: Info = {}
        self._only_last_infos = only_last_infos
        self._resets_itself = envs.metadata.get("autoreset_mode") == AutoresetMode.SAME_STEP
        self._masks: Any = None
        self._reset_keys: set[str] = set()
        self._returns, self._lengths = np.zeros(envs.num_envs), np.zeros(envs.num_envs, int)
        self._start_time = time.monotonic()
        super().__init__(envs.num_envs, envs.single_observation_space, envs.single_action_space)

    def reset(self) -> VecEnvObs:
        if any(options != self._options[0] for options in self._options):
            raise InputError("a batch takes the same reset options for all of its envs")
        seeds: Any = None if self._seeds[0] is None else self._seeds
        observations, self.batch_infos = self.envs.reset(
            seed=seeds, options=self._options[0] or None
        )
        self._reset_seeds()
        self._reset_options()
        self.reset_infos = split_infos(self.batch_infos, np.arange(self.num_envs))
        self._masks, self._reset_keys = self.batch_infos.get("action_mask"), set(self.batch_infos)
        self._returns[:] = self._lengths[:] = 0
        return observations

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        observations, rewards, terminated, truncated, batch = self.envs.step(self._actions)
        self.batch_infos, self._masks = batch, batch.get("action_mask")
        dones = terminated | truncated
        ended = np.flatnonzero(dones)
        reported = ended if self._only_last_infos else np.arange(self.num_envs)
        infos = dict(zip(reported.tolist(), split_infos(batch, reported), strict=True))
        if len(ended) and not self._resets_itself:
            observations = self._reset_finished(dones, observations, infos)
        self._returns += rewards
        self._lengths += 1
        for index in ended.tolist():
            # SB3 reports the game that ended, where Gymnasium reports the one that begins.
            begun = self.reset_infos[index] = infos[index]
            last = infos[index] = begun.pop("final_info", {})
            last["terminal_observation"] = begun.pop("final_obs")
            # In SAME_STEP a wrapper puts its statistics of the old game beside the new game's info.
            last |= {key: begun.pop(key) for key in begun.keys() - self._reset_keys - last.keys()}
            self._close_episode(index, last)
        cut_short = (truncated & ~terminated).tolist()
        for row, info in infos.items():
            info["TimeLimit.truncated"] = cut_short[row]
        listed = [infos.get(row, {}) for row in range(self.num_envs)]
        return observations, rewards.astype(np.float32), dones, listed

    def _close_episode(self, index: int, info: Info) -> None:
        totals = {"r": self._returns.item(index), "l": self._lengths.item(index)}
        info.setdefault("episode", totals | {"t": round(time.monotonic() - self._start_time, 6)})
        if "outcome" in info:
            info.setdefault("is_success", info["outcome"] == "win")
        self._returns[index] = self._lengths[index] = 0

    def _reset_finished(
        self, dones: NDArray[np.bool_], observations: Any, infos: dict[int, Info]
    ) -> Any:
        """Do what SAME_STEP would have done: changes `infos`, and returns the new observations."""
        last_observations = list(iterate(self.envs.observation_space, observations))
        with contextlib.ExitStack() as stack:
            for layer in self._layers():
                stack.enter_context(_allowing_partial_resets(layer))
            observations, batch = self.envs.reset(options={"reset_mask": dones.copy()})
        ended = np.flatnonzero(dones)
        for index, begun in zip(ended.tolist(), split_infos(batch, ended), strict=True):
            last = {"final_obs": last_observations[index], "final_info": infos[index]}
            infos[index] = begun | last
        if self._masks is not None:
            self._masks = self._masks.copy()
            self._masks[ended] = batch["action_mask"][ended]
        return observations

    def action_masks(self) -> NDArray[np.bool_]:
        """The legal actions: a row per env."""
        if self._masks is None:
            raise InputError('no masks: call reset(), on envs that give info["action_mask"]')
        return np.array(self._masks)

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        if method_name == "action_masks":
            masks: Any = self.action_masks()  # an array does as the list of its rows
            return masks if indices is None else masks[list(self._get_indices(indices))]
        self._require_whole_batch(method_name, indices)
        if separate := self._separate_envs(method_name):
            return list(separate.call(method_name, *args, **kwargs))
        return [getattr(self._owner(method_name), method_name)(*args, **kwargs)] * self.num_envs

    def set_tasks(self, *args: Any, **kwargs: Any) -> None:
        """Set the opponents and maps that new games are drawn from, as on the env itself."""
        self.env_method("set_tasks", *args, **kwargs)

    def has_attr(self, attr_name: str) -> bool:
        if attr_name == "action_masks" and self._masks is not None:
            return True
        if separate := self._separate_envs(attr_name):
            return all(separate.call("has_wrapper_attr", attr_name))
        return hasattr(self._owner(attr_name), attr_name)

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        separate = self._separate_envs(attr_name)
        if separate and self.has_attr(attr_name):  # asking for a missing one kills an async env
            values = separate.call("get_wrapper_attr", attr_name)
            return [values[index] for index in self._get_indices(indices)]
        return [getattr(self._owner(attr_name), attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        if separate := self._separate_envs(attr_name):
            values = [value] * self.num_envs if indices is None else self.get_attr(attr_name)
            for index in self._get_indices(indices):
                values[index] = value
            separate.set_attr(attr_name, values)
        else:
            self._require_whole_batch(attr_name, indices)
            setattr(self._owner(attr_name), attr_name, value)

    def env_is_wrapped(self, wrapper_class: type, indices: VecEnvIndices = None) -> list[bool]:
        wrapped = any(isinstance(layer, wrapper_class) for layer in self._layers())
        return [wrapped for _ in self._get_indices(indices)]

    def get_images(self) -> Sequence[NDArray[Any] | None]:
        images: Any = self.envs.render()
        return images

    def close(self) -> None:
        self.envs.close()

    def _layers(self) -> list[VectorEnv[Any, Any, Any]]:
        """The wrappers from the outside in, then the env."""
        layers = [self.envs]
        while isinstance(layer := layers[-1], VectorWrapper):
            layers.append(layer.env)
        return layers

    def _owner(self, name: str) -> VectorEnv[Any, Any, Any]:
        """The outermost layer that has an attribute: vector wrappers do not forward them."""
        return next((layer for layer in self._layers() if hasattr(layer, name)), self.envs)

    def _separate_envs(self, name: str) -> SyncVectorEnv | AsyncVectorEnv | None:
        """The sync or async env in whose sub-envs to look, if no layer has an attribute itself."""
        layers = self._layers()
        if any(hasattr(layer, name) for layer in layers):
            return None
        return layers[-1] if isinstance(layers[-1], SyncVectorEnv | AsyncVectorEnv) else None

    def _require_whole_batch(self, name: str, indices: VecEnvIndices) -> None:
        if sorted(self._get_indices(indices)) != list(range(self.num_envs)):
            raise InputError(f"{name} applies to the whole batch, so leave out `indices`")


@contextlib.contextmanager
def _allowing_partial_resets(layer: VectorEnv[Any, Any, Any]) -> Iterator[None]:
    """Some layers take `reset_mask` out of the options, and RecordEpisodeStatistics around them
    then forgets every game, so each gets a copy. NormalizeObservation refuses a partial reset
    because it would count the other envs' observations twice, so it counts none.
    """
    reset: Any = layer.reset
    with contextlib.ExitStack() as undo:
        if isinstance(layer, NormalizeObservation):
            undo.callback(setattr, layer, "update_running_mean", layer.update_running_mean)
            layer.update_running_mean = False
            reset = functools.partial(VectorObservationWrapper.reset, layer)
        vars(layer)["reset"] = lambda *, options, seed=None: reset(seed=seed, options=dict(options))
        undo.callback(delattr, layer, "reset")
        yield


def split_infos(batch: Info, rows: NDArray[np.intp]) -> list[Info]:
    """A dict of arrays as a dict for each of these envs.

    Gymnasium's DictInfoToList does the same through NumPy scalars, which is several times slower.
    """
    infos: list[Info] = [{} for _ in rows]
    for key, column in batch.items() if infos else ():
        if key.startswith("_"):
            continue
        if isinstance(column, dict):
            values = split_infos(column, rows)
        else:
            chosen = np.asarray(column)[rows]
            values = chosen.tolist() if chosen.ndim == 1 else list(chosen)
        presence = batch[f"_{key}"][rows].tolist() if f"_{key}" in batch else [True] * len(rows)
        for info, value, present in zip(infos, values, presence, strict=True):
            if present:
                info[key] = value
    return infos
