"""Work for the clock: the environments, through each interface.

A step includes the opponent, the observation, the mask, the info and any reset. Actions are
random legal ones unless a policy is given, and are chosen off the clock unless `times_choice`.
"""

import contextlib
import copy
import itertools
import pkgutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from typing import Any

import gymnasium as gym
import numpy as np

import rts_baselines
import rts_gym
from rts_agents.wrappers import RecordReplay, Versus
from rts_baselines.speed.clock import Clock, Rounds
from rts_baselines.speed.sampling import Policy, random_legal_actions

Wrap = Callable[[Any], Any]


def single(
    clock: Clock, env_id: str, policy: str = "", wrap: Wrap | None = None, **options: Any
) -> Rounds:
    env = gym.make(env_id, **options)
    return _episodes(clock, wrap(env) if wrap else env, policy)


def versus(clock: Clock, env_id: str) -> Rounds:
    return _episodes(clock, Versus(rts_gym.parallel_env(env_id)))


def recorded(clock: Clock, env_id: str, count: int = 1) -> Rounds:
    with tempfile.TemporaryDirectory() as folder:
        options: dict[str, Any] = {"wrap": lambda env: RecordReplay(env, folder)}
        if count == 1:
            yield from single(clock, env_id, **options)
        else:
            yield from vector(clock, env_id, count, **options)


def rendered(clock: Clock, env_id: str, count: int, policy: str = "") -> Rounds:
    """Only the pictures, of whole games: each game brings new ground to paint."""
    envs = _batch(env_id, count, render_mode="rgb_array")

    def steps() -> Iterator[Any]:
        for ended in _vector_steps(Clock(time.perf_counter), envs, policy):
            with clock:
                envs.render()
            clock.count += count
            yield ended

    return _until_each_ends(steps())


def vector(
    clock: Clock,
    env_id: str,
    count: int,
    policy: str = "",
    wrap: Wrap | None = None,
    times_choice: bool = False,
    **options: Any,
) -> Rounds:
    envs = _batch(env_id, count, **options)
    with contextlib.closing(wrap(envs) if wrap else envs) as envs:
        yield from _until_each_ends(_vector_steps(clock, envs, policy, times_choice))


def opening(clock: Clock, env_id: str, count: int, steps: int) -> Rounds:
    """The first steps after a reset, so that batches of any size do the same work for each env."""
    envs = _batch(env_id, count)
    next(_vector_steps(clock, envs))
    for seed in itertools.count(step=count):
        yield
        for _ in itertools.islice(_vector_steps(clock, envs, seed=seed), steps):
            pass


def stable_baselines(clock: Clock, env_id: str, count: int, policy: str = "") -> Rounds:
    envs: Any = rts_baselines.make_vec_env(env_id, count, seed=0, threads=1)
    choose = _policy(policy, envs.action_space)

    def steps() -> Iterator[Any]:
        observations = envs.reset()
        while True:
            with clock:
                masks = np.stack(envs.env_method("action_masks"))  # as MaskablePPO asks
            actions = choose(observations, masks)
            with clock:
                observations, _, ended, infos = envs.step(actions)
            clock.count += count
            for index in np.flatnonzero(ended):
                _note_units(clock, infos[index])
            yield ended

    return _until_each_ends(steps())


def pettingzoo(clock: Clock, env_id: str, **options: Any) -> Rounds:
    """A step is one of all the agents."""
    env = rts_gym.parallel_env(env_id, **options)
    choose = random_legal_actions(env.action_space(env.possible_agents[0]))
    env.reset(seed=0)
    while True:
        with clock:
            _, infos = env.reset()
        while env.agents:
            masks = np.array([_flat(infos[agent]["action_mask"]) for agent in env.agents], bool)
            actions = dict(zip(env.agents, choose(None, masks), strict=True))
            with clock:
                *_, infos = env.step(actions)
            clock.count += 1
        _note_units(clock, infos.popitem()[1])
        yield


def resets(clock: Clock, env_id: str, **options: Any) -> Rounds:
    return _calls(clock, _started(env_id, options).reset)


def copies(clock: Clock, env_id: str, **options: Any) -> Rounds:
    env = _started(env_id, options)
    return _calls(clock, lambda: copy.deepcopy(env))


def processes(clock: Clock, program: str) -> Rounds:
    clock.timer = time.perf_counter  # our own CPU time leaves out a child's
    return _calls(clock, lambda: subprocess.run([sys.executable, "-c", program], check=True))


def _calls(clock: Clock, function: Callable[[], object]) -> Rounds:
    while True:
        with clock:
            function()
        clock.count += 1
        yield


def _started(env_id: str, options: dict[str, Any]) -> gym.Env[Any, Any]:
    env = gym.make(env_id, **options)
    env.reset(seed=0)
    return env


def _batch(env_id: str, count: int, threads: int = 1, **options: Any) -> Any:
    # Under NextStep, resets would be counted as steps.
    return gym.make_vec(env_id, count, autoreset_mode="SameStep", threads=threads, **options)


def _episodes(clock: Clock, env: Any, policy: str = "") -> Rounds:
    choose = _policy(policy, env.action_space)
    with contextlib.closing(env):
        env.reset(seed=0)
        while True:
            with clock:
                observation, info = env.reset()
            has_ended = False
            while not has_ended:
                (action,) = choose(observation[None] if policy else None, info["action_mask"][None])
                with clock:
                    observation, _, has_ended, _, info = env.step(action)
                clock.count += 1
            _note_units(clock, info)
            yield


def _vector_steps(
    clock: Clock, envs: Any, policy: str = "", times_choice: bool = False, seed: int = 0
) -> Iterator[Any]:
    """Yields which envs have ended a game, after each step."""
    choose = _policy(policy, envs.single_action_space)
    observations, infos = envs.reset(seed=seed)
    while True:
        with clock if times_choice else contextlib.nullcontext():
            actions = choose(observations, infos["action_mask"])
        with clock:
            observations, _, ended, _, infos = envs.step(actions)
        clock.count += envs.num_envs
        if "mean_units" in infos.get("final_info", ()):
            clock.units += infos["final_info"]["mean_units"][ended].tolist()
        yield ended


def _flat(mask: Any) -> Any:
    return np.concatenate(mask) if isinstance(mask, tuple) else mask


def _note_units(clock: Clock, last_info: dict[str, Any]) -> None:
    if "mean_units" in last_info:
        clock.units.append(last_info["mean_units"])


def _until_each_ends(steps: Iterator[Any]) -> Rounds:
    """Early steps are cheap. After the round that warms up, the games are at every stage."""
    while True:
        has_ended = next(steps)
        while not has_ended.all():
            has_ended = has_ended | next(steps)
        yield


def _policy(name: str, space: Any) -> Policy:
    """`name` is module:attr, or empty for random legal actions."""
    return pkgutil.resolve_name(name) if name else random_legal_actions(space)
