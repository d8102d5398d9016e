"""The training games of a run: their log, and the learning curve drawn from it."""

import io
import itertools
import os
import re
import shutil
from array import array
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pydantic
from matplotlib.figure import Figure
from numpy.typing import NDArray

from rts_baselines.csv_files import csv_lines, csv_rows, spreadsheet_rows
from rts_gym.files import replacing, validated, write_atomically

RECENT_GAMES = 300
CURVE_POINTS = 50
FEWEST_GAMES_A_POINT = 20
SELF_NAME = re.compile(r"self-\d+")
_PANELS = {
    "Training games won (%)": (-2, 102),
    "Reward per game": None,
    "Opponent's handicap (% of its income)": None,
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


_Row = pydantic.RootModel[Episode]
_NUMBERS = [name for name in Episode._fields if name not in ("opponent", "map", "outcome")]
_HEADER = csv_lines([Episode._fields])


def read_episodes(path: Path) -> Iterator[Episode]:
    """From a run's episodes.csv, also as a spreadsheet saves it."""
    for number, row in enumerate(spreadsheet_rows(path, Episode._fields), start=1):
        cells: dict[str, object] = {**row, **{name: _number(row[name]) for name in _NUMBERS}}
        yield validated(_Row, cells, f"{path}, game {number}").root


def _number(cell: str) -> str | float:
    """A spreadsheet may write a decimal comma, and rounds a long seed to such as 1,2E+18."""
    text = cell.replace(",", ".")
    return int(float(text)) if re.fullmatch(r"\d(\.\d+)?E\+\d\d", text) else text


def import_episodes(source: Path, log: Path) -> None:
    """Make the log of a run that has only episodes.csv, whose rows someone may have sorted."""
    games: Iterable[Episode] = read_episodes(source)
    if any(a.steps > b.steps for a, b in itertools.pairwise(read_episodes(source))):
        games = sorted(games, key=lambda game: game.steps)
    with replacing(log) as unfinished, unfinished.open("wb") as file:
        file.write(_HEADER)
        file.writelines(map(csv_lines, itertools.batched(games, 1000, strict=False)))


class EpisodeLog:
    """An arena's run plays a million games, so the file is only added to, and memory holds four
    numbers of each game.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.recent: deque[Episode] = deque(maxlen=RECENT_GAMES)
        self._size, self._unwritten = 0, bytearray(_HEADER)  # in the file, and still to go there
        # By opponent, for one game after another: the steps, then a measure for each panel.
        self._measures: dict[str, array[float]] = defaultdict(lambda: array("d"))

    def add(self, game: Episode) -> None:
        self._unwritten += csv_lines([game])
        self._measure(game)

    def restore(self, steps: int) -> Iterator[Episode]:
        """Take up the games until `steps`. A run that was killed while saving has logged more."""
        for number, (row, end) in enumerate(csv_rows(self.path)):
            if number:
                source = f"{self.path}, game {number}"
                game = validated(_Row, row, source).root
                if game.steps > steps:
                    return
                self._measure(game)
                yield game
            self._size, self._unwritten = end, bytearray()

    def _measure(self, game: Episode) -> None:
        self.recent.append(game)
        measures = game.steps / 1e6, 100 * (game.outcome == "win"), game.reward, 100 * game.handicap
        is_self = SELF_NAME.fullmatch(game.opponent)
        self._measures["earlier selves" if is_self else game.opponent].extend(measures)

    def write(self) -> None:
        with self.path.open("ab") as file:
            file.truncate(self._size)
            file.write(self._unwritten)
            file.flush()
            os.fsync(file.fileno())
        self._size, self._unwritten = self._size + len(self._unwritten), bytearray()

    def copy_to(self, path: Path) -> None:
        with replacing(path) as unfinished:
            shutil.copyfile(self.path, unfinished)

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
