"""The training games of a run: their log, and the learning curve drawn from it."""

import io
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pydantic
from matplotlib.figure import Figure
from numpy.typing import NDArray

from rts_baselines.csv_files import read_csv, write_csv
from rts_gym.files import validated, write_atomically

CURVE_POINTS = 50
FEWEST_GAMES_A_POINT = 20
_PANELS = {
    "Training games won (%)": (-2, 102),
    "Reward per game": None,
    "Opponent's handicap (% of its income)": (-2, 102),
}


class Episode(NamedTuple):
    steps: int  # of the whole run, when this game ended
    seconds: float  # likewise
    opponent: str
    handicap: float
    map: str  # or scenario
    seed: int
    outcome: str
    reward: float  # the env's own
    length: int
    illegal_actions: int


def write_episodes(path: Path, episodes: Sequence[Episode]) -> None:
    write_csv(path, Episode._fields, episodes)


def read_episodes(path: Path) -> list[Episode]:
    return validated(pydantic.RootModel[list[Episode]], read_csv(path), path).root


def draw_learning_curve(episodes: Sequence[Episode], title: str, path: Path) -> None:
    """A panel for each measure and a line for each opponent, over the steps of training."""
    figure = Figure(figsize=(12, 4))
    # Fixed margins: an automatic layout draws everything twice, and Ctrl-C waits for it.
    figure.subplots_adjust(left=0.06, right=0.98, bottom=0.13, top=0.9, wspace=0.25)
    figure.suptitle(title, parse_math=False)
    curves = _curves(episodes)
    for column, (label, limits) in enumerate(_PANELS.items(), start=1):
        axes = figure.add_subplot(1, len(_PANELS), column)
        for points in curves.values():
            axes.plot(points[:, 0], points[:, column], marker=".")
        axes.set(xlabel="Steps (millions)", xlim=(0, None), ylabel=label, ylim=limits)
        axes.grid(alpha=0.3)
    for name in axes.legend(axes.lines, curves, title="Opponent").texts:
        name.set_parse_math(False)
    picture = io.BytesIO()
    figure.savefig(picture, format="png")
    write_atomically(path, picture.getvalue())


def _curves(episodes: Sequence[Episode]) -> dict[str, NDArray[np.float64]]:
    """For each opponent, a row of means for each stretch of games: the steps, then the panels."""
    games = defaultdict(list)
    for game in episodes:
        measures = 100 * (game.outcome == "win"), game.reward, 100 * game.handicap
        opponent = re.sub(r"^self-\d+$", "earlier selves", game.opponent)
        games[opponent].append((game.steps / 1e6, *measures))
    curves = {}
    for opponent, rows in sorted(games.items()):
        count = min(max(len(rows) // FEWEST_GAMES_A_POINT, 1), CURVE_POINTS)
        curves[opponent] = np.array([part.mean(axis=0) for part in np.array_split(rows, count)])
    return curves
