"""Steps a second of RTS-FullUnits-v0 at one tick a step: the native vector env on one core.

A step includes the opponent, planes with a cell for each tile, the entity table, masks, infos and
resets. Actions are random legal ones, drawn off the clock as in the timing of MicroRTS-Py. The
learner has its habits, so that it keeps workers and has money to spend. Games are played whole.
"""

import time
from typing import Annotated, Any

import gymnasium as gym
import numpy as np
import typer

CASES = (("small", 4), ("large", 1))  # the map, and the games in the batch


def random_legal_actions(envs: Any, generator: np.random.Generator) -> Any:
    masks = envs.action_masks()
    scores = (1 - generator.random(masks.shape, np.float32)) * masks
    heads = np.split(scores, envs.single_action_space.nvec.cumsum()[:-1], axis=1)
    return np.stack([head.argmax(axis=1) for head in heads], axis=1)


def steps_per_second(map_name: str, count: int, games: int) -> float:
    """By CPU time. With SameStep every step counted is a step played."""
    options = {"map": map_name, "ticks_per_step": 1, "habits": True, "threads": 1}
    envs = gym.make_vec("rts_gym:RTS-FullUnits-v0", count, autoreset_mode="SameStep", **options)
    generator = np.random.default_rng(0)
    envs.reset(seed=0)
    envs.step(random_legal_actions(envs, generator))  # loads the engine off the clock
    steps, ended, spent = 0, 0, 0.0
    while ended < games * count:
        actions = random_legal_actions(envs, generator)
        began = time.process_time()
        terminated = envs.step(actions)[2]
        spent += time.process_time() - began
        steps, ended = steps + count, ended + terminated.sum()
    return steps / spent


def main(games: Annotated[int, typer.Option(min=1, help="For each env of a batch.")] = 2) -> None:
    for map_name, count in CASES:
        rate = steps_per_second(map_name, count, games)
        print(f"{map_name:6} {count} at once {rate:9,.0f} steps a second")


if __name__ == "__main__":
    typer.run(main)
