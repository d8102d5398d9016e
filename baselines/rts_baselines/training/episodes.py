"""The training games of a run: their log, and the learning curve drawn from it."""

import io
import re
from array import array
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pydantic
from matplotlib.figure import Figure
from numpy.typing import NDArray

from rts_baselines.csv_files import csv_lines, read_csv
from rts_gym.files import validated, write_atomically

MAX_LOG_BYTES = 2_000_000_000
RECENT_GAMES = 300
CURVE_POINTS = 50
FEWEST_GAMES_A_POINT = 20
_SELF_NAME = re.compile(r"self-\d+")
_PANELS = {
    "Training games won (%)": (-2, 102),
    "Reward per game": None,
    "Opponent's handicap (% of its income)": (-2, 102),
}


class Episode(NamedTuple):
    steps: pydantic.NonNegativeInt  # of the whole run, when this game ended
    seconds: float  # likewise
    opponent: str
    handicap: pydantic.FiniteFloat
    map: str  # or scenario
    seed: int
    outcome: str
    reward: pydantic.FiniteFloat  # the env's own
    length: int
    illegal_actions: int


def read_episodes(path: Path) -> Iterator[Episode]:
    model = pydantic.RootModel[Episode]
    for number, row in enumerate(read_csv(path, MAX_LOG_BYTES), start=1):
        cells = dict(zip(Episode._fields, row, strict=False))
        yield validated(model, cells, f"{path}, game {number}").root


class EpisodeLog:
    """Keeps each game as the text and numbers that are saved: an arena's run plays a million, and
    Ctrl-C would wait seconds for their conversion.
    """

    def __init__(self) -> None:
        self.recent: deque[Episode] = deque(maxlen=RECENT_GAMES)
        self._text = bytearray(csv_lines([Episode._fields]))
        # By opponent, for one game after another: the steps, then a measure for each panel.
        self._measures: dict[str, array[float]] = defaultdict(lambda: array("d"))

    def add(self, game: Episode) -> None:
        self.recent.append(game)
        self._text += csv_lines([game])
        measures = game.steps / 1e6, 100 * (game.outcome == "win"), game.reward, 100 * game.handicap
        is_self = _SELF_NAME.fullmatch(game.opponent)
        self._measures["earlier selves" if is_self else game.opponent].extend(measures)

    def write(self, path: Path) -> None:
        write_atomically(path, bytes(self._text))

    def draw_curve(self, title: str, path: Path) -> None:
        games = sorted(self._measures.items())
        _draw({opponent: _points(measures) for opponent, measures in games}, title, path)


def _points(measures: Sequence[float]) -> NDArray[np.float64]:
    """A row of means for each stretch of games."""
    rows = np.array(measures).reshape(-1, 1 + len(_PANELS))
    count = min(max(len(rows) // FEWEST_GAMES_A_POINT, 1), CURVE_POINTS)
    return np.array([part.mean(axis=0) for part in np.array_split(rows, count)])


def _draw(curves: dict[str, NDArray[np.float64]], title: str, path: Path) -> None:
    """A panel for each measure and a line for each opponent, over the steps of training."""
    figure = Figure(figsize=(12, 4))
    # Fixed margins: an automatic layout draws everything twice, and Ctrl-C waits for it.
    figure.subplots_adjust(left=0.06, right=0.98, bottom=0.13, top=0.9, wspace=0.25)
    figure.suptitle(title, parse_math=False)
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
