"""Team steps a second of RTS-Micro-v0: the native vector env on one core.

A step includes drawing random legal actions, the opponent, observations, masks, infos and resets.
"""

import time
from typing import Annotated, Any

import gymnasium as gym
import numpy as np
import typer
from numpy.typing import NDArray

SCENARIOS = ("protoss-5", "marines-10v11", "marines-27v30")


def random_legal_actions(masks: NDArray[np.bool_], generator: np.random.Generator) -> Any:
    """`masks` is [fights, units, actions]."""
    return ((1 - generator.random(masks.shape, np.float32)) * masks).argmax(axis=2)


def steps_per_second(scenario: str, count: int, seconds: float) -> float:
    """By CPU time. With SameStep every step counted is a step played."""
    envs = gym.make_vec(
        "rts_gym:RTS-Micro-v0", count, scenario=scenario, autoreset_mode="SameStep", threads=1
    )
    generator, shape = np.random.default_rng(0), (*envs.action_space.sample().shape, -1)

    def step(infos: dict[str, Any]) -> dict[str, Any]:
        return envs.step(random_legal_actions(infos["action_mask"].reshape(shape), generator))[4]

    infos = step(envs.reset(seed=0)[1])  # loads the engine off the clock
    steps, began = 0, time.process_time()
    while (spent := time.process_time() - began) < seconds:
        infos = step(infos)
        steps += count
    return steps / spent


def main(
    envs: Annotated[int, typer.Option(min=1, help="Fights in the batch.")] = 64,
    seconds: Annotated[float, typer.Option(min=0.01, help="For each scenario.")] = 3.0,
) -> None:
    for scenario in SCENARIOS:
        print(f"{scenario:14} {steps_per_second(scenario, envs, seconds):9,.0f} steps a second")


if __name__ == "__main__":
    typer.run(main)
