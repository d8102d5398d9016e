"""Plots of the rows that `rts-gym reproduce fuzzy --json` prints. Importing it needs matplotlib."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rts_gym.files import write_atomically

Rows = Sequence[dict[str, Any]]


def draw_fitness(fits: Rows, path: Path) -> None:
    figure = Figure(figsize=(8, 4.5), layout="constrained")
    axes = figure.add_subplot()
    for fit in fits:
        (line,) = axes.plot(fit["curve"], label=fit["integral"])
        if optimum := fit["least_squares"]:
            axes.axhline(optimum["training"], color=line.get_color(), linestyle=":")
    axes.plot([], color="grey", linestyle=":", label="least-squares optimum")
    axes.axhline(fits[0]["constant"]["training"], color="grey", linestyle="--", label="constant")
    axes.set(xlabel="Generation", ylabel="Best fitness", title="Learning from simulated battles")
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right")
    save_figure(figure, path)


def draw_win_rates(cells: Rows, path: Path) -> None:
    """A panel for each search, and a colour for each measure."""
    figure = Figure(figsize=(11, 4), layout="constrained")
    searches, measures = (
        list(dict.fromkeys(c[key] for c in cells)) for key in ("search", "measure")
    )
    panels = figure.subplots(1, len(searches), sharey=True)
    for axes, search in zip(panels, searches, strict=True):
        for place, measure in enumerate(measures):
            own = [cell for cell in cells if (cell["search"], cell["measure"]) == (search, measure)]
            _draw_cells(axes, own, shift=0.2 * (place - (len(measures) - 1) / 2))
        axes.axhline(50, color="grey", linestyle="--")
        axes.set(title=search, xlabel="Unit types", ylim=(0, 100))
        axes.grid(axis="y", alpha=0.3)
    panels[0].set_ylabel("Games won against LTD2 (%), 95% interval")
    panels[0].legend(title="Measure", loc="upper left", ncols=len(measures))
    save_figure(figure, path)


def _draw_cells(axes: Axes, cells: Rows, shift: float) -> None:
    places = np.arange(len(cells))
    rates = 100 * np.array([cell["win_rate"] for cell in cells])
    errors = abs(100 * np.array([cell["interval"] for cell in cells]).T - rates)
    axes.errorbar(places + shift, rates, errors, fmt="o", capsize=3, label=cells[0]["measure"])
    axes.set_xticks(places, [str(cell["types"] or "all") for cell in cells])


def save_figure(figure: Figure, path: Path) -> None:
    picture = io.BytesIO()
    figure.savefig(picture, format="png")
    write_atomically(path, picture.getvalue())
