"""Steps a second of RTS-Classify-v0 on one core, and the cost of an agent's opponent model.

The games are whole: scouts go out all the time, and nothing is declared before the last call.
"""

import time
from typing import Annotated, Any

import gymnasium as gym
import numpy as np
import typer

from rts_agents.modelling import Recogniser
from rts_agents.modelling.policies import scout_harder
from rts_gym.game.match import Fixture, play
from rts_gym.game.player_view import PlayerView

CALL_SECONDS: list[float] = []


def steps_per_second(count: int, rounds: int) -> tuple[float, float]:
    """By CPU time, with resets; and the mean of both sides' units and buildings."""
    envs: Any = gym.make_vec("rts_gym:RTS-Classify-v0", count, autoreset_mode="SameStep", threads=1)
    envs.reset(seed=0)
    envs.step(np.zeros(count, int))  # loads the engine off the clock
    observations, infos = envs.reset(seed=0)
    finished, units, began = np.zeros(count), [], time.process_time()
    players = envs.cores[0].batch.games["players"]
    while finished.min() < rounds:
        observations, _, ended, _, infos = envs.step(
            scout_harder(observations, infos["action_mask"])
        )
        finished += ended
        units.append((players["mobiles"] + players["buildings"]).sum() / count)
    return count * len(units) / (time.process_time() - began), float(np.mean(units))


class Timer:
    """An idle player that sees everything, and times each call of its model."""

    vision = "all"

    def __init__(self) -> None:
        self.recogniser = Recogniser()

    def act(self, view: PlayerView) -> None:
        began = time.perf_counter()
        self.recogniser.update(view)
        CALL_SECONDS.append(time.perf_counter() - began)


def main(
    envs: Annotated[int, typer.Option(min=1, help="Games in the batch.")] = 64,
    rounds: Annotated[int, typer.Option(min=1, help="Whole games in each env.")] = 2,
) -> None:
    rate, units = steps_per_second(envs, rounds)
    print(f"{rate:,.0f} steps a second, with {units:.0f} units and buildings on average")
    play(Timer, "defensive-tech", [Fixture("coast", 0, 0)])
    print(f"Recogniser.update: a median of {1e6 * np.median(CALL_SECONDS):.1f} µs")


if __name__ == "__main__":
    typer.run(main)
