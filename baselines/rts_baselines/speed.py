"""How fast the engine and the environments run on this machine."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.vector import AutoresetMode
from numpy.typing import NDArray

from rts_agents.learned import read_policy
from rts_baselines.matches import FullGame, schedule
from rts_gym.compiled import dtype_of
from rts_gym.files import FilePath
from rts_gym.game.match import GameRecord
from rts_gym.game.state import Game

ENV_ID = "rts_gym:RTS-Full-v0"
BATCH_SIZE = 64
GAMES_A_MATCH = 50
THREAD_COUNTS = (1, 2)

Chooser = Callable[[NDArray[np.float32], NDArray[np.bool_]], Any]


def measure_speed(seconds: float = 3.0, policy: FilePath | None = None) -> dict[str, Any]:
    """Time each benchmark for at least `seconds`, and over whole games."""
    choosers = {"random": _random_legal_actions}
    if policy is not None:
        choosers["trained"] = lambda: read_policy(policy)
    batches = [
        {"actions": name, "threads": threads} | time_vector_env(chooser(), threads, seconds)
        for name, chooser in choosers.items()
        for threads in THREAD_COUNTS
    ]
    return {
        "engine": time_engine(seconds),
        "vector_env": batches,
        "single_env": time_single_env(_random_legal_actions(), seconds),
        "bytes_per_game": dtype_of(Game).itemsize,
        "start_up_seconds": time_start_up(),
    }


def time_engine(seconds: float) -> dict[str, float]:
    """Script against script on one core, with the resets."""
    records: list[GameRecord] = []
    spent = 0.0
    while spent < seconds or not records:
        games = schedule(["medium"], GAMES_A_MATCH, "train", len(records) // GAMES_A_MATCH)
        match = FullGame().match("soldiers-rush", "knights-rush-2004", games)
        records += match.records
        spent += match.seconds
    return _rates(
        "ticks", sum(game.ticks for game in records), spent, [g.mean_units for g in records]
    )


def time_vector_env(choose: Chooser, threads: int, seconds: float) -> dict[str, float]:
    """Steps with resets, observations and masks. Actions are chosen off the clock."""
    # Under NEXT_STEP, resets would be counted as steps.
    envs = gym.make_vec(ENV_ID, BATCH_SIZE, autoreset_mode=AutoresetMode.SAME_STEP, threads=threads)
    envs.reset(seed=0)
    envs.step(np.zeros(BATCH_SIZE, int))  # loads the compiled code
    observations, infos = envs.reset(seed=0)
    steps, spent = 0, 0.0
    units: list[float] = []
    # Early steps are cheap, so go on until every env has played a game to its end.
    has_finished = np.zeros(BATCH_SIZE, bool)
    while spent < seconds or not has_finished.all():
        actions = choose(observations, infos["action_mask"])
        start = time.perf_counter()
        observations, _, finished, _, infos = envs.step(actions)
        spent += time.perf_counter() - start
        steps += BATCH_SIZE
        if finished.any():
            has_finished |= finished
            units += infos["final_info"]["mean_units"][finished].tolist()
    envs.close()
    return _rates("steps", steps, spent, units)


def time_single_env(choose: Chooser, seconds: float) -> dict[str, float]:
    """The same work on one env from `gym.make`."""
    env = gym.make(ENV_ID)
    env.reset(seed=0)
    env.step(0)  # loads the compiled code
    steps, spent = 0, 0.0
    units: list[float] = []
    while spent < seconds or not units:
        start, choosing, finished = time.perf_counter(), 0.0, False
        observation, info = env.reset()
        while not finished:
            paused = time.perf_counter()
            action = choose(observation[None], info["action_mask"][None])[0]
            choosing += time.perf_counter() - paused
            observation, _, finished, _, info = env.step(action)
            steps += 1
        spent += time.perf_counter() - start - choosing
        units.append(info["mean_units"])
    env.close()
    return _rates("steps", steps, spent, units)


def time_start_up() -> float:
    """Seconds for a new process to make an env and take its first step, once all is compiled."""
    program = f"import gymnasium; env = gymnasium.make({ENV_ID!r}); env.reset(); env.step(0)"
    start = time.perf_counter()
    subprocess.run([sys.executable, "-c", program], check=True)
    return time.perf_counter() - start


def _random_legal_actions() -> Chooser:
    generator = np.random.default_rng(0)
    return lambda _, masks: np.where(masks, generator.random(masks.shape), -1).argmax(axis=1)


def _rates(unit: str, count: int, seconds: float, units: list[float]) -> dict[str, float]:
    return {
        f"{unit}_per_second": count / seconds,
        "games": len(units),
        "mean_units": statistics.fmean(units),
    }
