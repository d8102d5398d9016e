"""One way to play any of our batches and PettingZoo envs at random, without end."""

from typing import Any, NamedTuple

import gymnasium as gym
import numpy as np

import rts_gym

# By id, the chance that a head takes one of its first few choices, and how many those are. Without
# it a policy would hardly give a sensible unit command, or would name a style within two steps.
ORDINARY = {"RTS-FullUnits-v0": ([0, 0.5, 0.5, 0, 0], 1), "RTS-Classify-v0": (0.98, 2)}
CARELESS = 0.2  # the share of actions that ignore the mask


class Step(NamedTuple):
    observations: Any
    rewards: np.ndarray
    finished: int  # games


class Heads:
    """Where the heads of an action lie in a flat mask."""

    def __init__(self, env_id: str, actions: gym.Space) -> None:
        self.sizes = np.atleast_1d(actions.nvec if actions.shape else actions.n)
        self.starts = self.sizes.cumsum() - self.sizes
        self._ordinary = ORDINARY.get(env_id)

    def draw(self, masks: np.ndarray, dice: np.random.Generator) -> np.ndarray:
        """A row of choices for each row of masks."""
        scores = dice.random(masks.shape, np.float32)
        scores += masks & (dice.random((len(masks), 1)) >= CARELESS)
        if (self.sizes == self.sizes[0]).all():
            actions = scores.reshape(len(masks), len(self.sizes), -1).argmax(axis=2)
        else:
            actions = np.stack([head.argmax(1) for head in np.split(scores, self.starts[1:], 1)], 1)
        if not self._ordinary:
            return actions
        (chance, few), shape = self._ordinary, actions.shape
        return np.where(dice.random(shape) < chance, dice.integers(few, size=shape), actions)

    def are_legal(self, masks: np.ndarray, actions: np.ndarray) -> np.ndarray:
        return np.take_along_axis(masks, self.starts + actions, axis=1).all(axis=1)


class VectorDriver:
    """A row is a game. Game `n` from the last has the seed `seed + n`, in a batch of any size."""

    def __init__(
        self, env_id: str, seed: int, games: int, threads: int = 1, **options: Any
    ) -> None:
        self.env = gym.make_vec(f"rts_gym:{env_id}", games, threads=threads, **options)
        self.env.reset(seed=[seed + game for game in reversed(range(games))])
        self.heads = Heads(env_id, self.env.single_action_space)
        self.space = self.env.observation_space

    @property
    def batches(self) -> list[Any]:
        return [core.batch for core in self.env.cores]

    def masks(self) -> np.ndarray:
        return self.env.action_masks()

    def step(self, actions: np.ndarray) -> Step:
        shaped = actions.reshape(self.env.action_space.shape)
        observations, rewards, terminated, _, _ = self.env.step(shaped)
        return Step(observations, rewards, int(terminated.sum()))


class ParallelDriver:
    """A row is an agent of the one game."""

    def __init__(self, env_id: str, seed: int, **options: Any) -> None:
        self.env = rts_gym.parallel_env(env_id, **options)
        _, self._infos = self.env.reset(seed=seed)
        self._actions = self.env.action_space(self.env.agents[0])
        self.heads = Heads(env_id, self._actions)

    @property
    def batches(self) -> list[Any]:
        return [self.env.core.batch]

    def masks(self) -> np.ndarray:
        masks = (self._infos[agent]["action_mask"] for agent in self.env.agents)
        return np.array([np.hstack(mask) if type(mask) is tuple else mask for mask in masks], bool)

    def step(self, actions: np.ndarray) -> Step:
        rows = actions if self._actions.shape else actions[:, 0]
        by_agent = dict(zip(self.env.agents, rows, strict=True))
        observations, rewards, _, _, self._infos = self.env.step(by_agent)
        self._seen_by = list(observations)
        if is_over := not self.env.agents:
            _, self._infos = self.env.reset()
        return Step(tuple(observations.values()), np.array([*rewards.values()]), int(is_over))

    @property
    def space(self) -> gym.Space:
        """Of the latest step's observations."""
        return gym.spaces.Tuple(map(self.env.observation_space, self._seen_by))
