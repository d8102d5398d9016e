"""The training games of a run: their log, and the learning curve drawn from it."""

import csv
import io
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pydantic
from matplotlib.figure import Figure
from numpy.typing import NDArray

from rts_agents.learned.files import write_atomically
from rts_gym.files import validated

CURVE_POINTS = 50
FEWEST_GAMES_A_POINT = 20


class Episode(NamedTuple):
    steps: int  # of the whole run, when this game ended
    seconds: float  # likewise
    opponent: str
    map: str
    seed: int
    outcome: str
    reward: float
    length: int
    illegal_actions: int


def append_episodes(path: Path, episodes: Sequence[Episode]) -> None:
    with path.open("a", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        if file.tell() == 0:
            writer.writerow(Episode._fields)
        writer.writerows(episodes)


def read_episodes(path: Path) -> list[Episode]:
    with path.open(newline="", encoding="utf-8") as file:
        return validated(pydantic.RootModel[list[Episode]], list(csv.reader(file))[1:], path).root


def draw_learning_curve(episodes: Sequence[Episode], title: str, path: Path) -> None:
    """The win rate and the reward against each opponent, over the steps of training."""
    figure = Figure(figsize=(10, 4))
    figure.subplots_adjust(left=0.07, right=0.98, bottom=0.13, top=0.9)
    figure.suptitle(title, parse_math=False)
    wins, rewards = figure.subplots(1, 2)
    for opponent, points in sorted(_curves(episodes).items()):
        steps, win_rate, reward = points.T
        wins.plot(steps / 1e6, 100 * win_rate, marker=".", label=opponent)
        rewards.plot(steps / 1e6, reward, marker=".")
    wins.set(ylabel="Training games won (%)", ylim=(-2, 102))
    rewards.set(ylabel="Reward per game")
    for axes in (wins, rewards):
        axes.set(xlabel="Steps (millions)", xlim=(0, None))
        axes.grid(alpha=0.3)
    if episodes:
        wins.legend(title="Opponent")
    picture = io.BytesIO()
    figure.savefig(picture, format="png")
    write_atomically(path, picture.getvalue())


def _curves(episodes: Sequence[Episode]) -> dict[str, NDArray[np.float64]]:
    """For each opponent, a row of mean steps, win rate and reward for each stretch of games."""
    games = defaultdict(list)
    for episode in episodes:
        games[episode.opponent].append((episode.steps, episode.outcome == "win", episode.reward))
    curves = {}
    for opponent, rows in games.items():
        count = min(max(len(rows) // FEWEST_GAMES_A_POINT, 1), CURVE_POINTS)
        curves[opponent] = np.array([part.mean(axis=0) for part in np.array_split(rows, count)])
    return curves
