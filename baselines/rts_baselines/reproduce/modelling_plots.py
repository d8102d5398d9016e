"""Plots of what `rts-gym reproduce modelling --json` prints. Importing it needs matplotlib."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rts_baselines.modelling.recording import MINUTES, STEPS_A_MINUTE
from rts_baselines.reproduce.fuzzy_plots import save_figure
from rts_baselines.reproduce.modelling_tables import COMPARED, FAMILY_NAMES, SHORT_NAMES
from rts_gym.envs.classify.styles import FAMILIES, STYLES

COLOURS = {"paper": "C0", "ours": "C1", "classifier": "C2", "clock": "grey"}

Data = dict[str, Any]


def draw_confidence(data: Data) -> Figure:
    """Each model's confidence in the true style, and the paper's bottom level alone."""
    figure, panels = _panels(2, 4, "Mean confidence in the true style (%)")
    for style, axes in enumerate(panels[:-1]):
        for name, way in COMPARED.items():
            _plot(axes, data["models"][way][name]["confidence_curves"][style][style], name)
        _plot(axes, data["paper_levels"]["bottom"][style][style], "paper, told the family")
        axes.set_title(STYLES[style])
    panels[-1].axis("off")
    panels[-1].legend(*panels[0].get_legend_handles_labels(), loc="center")
    return figure


def draw_paper_levels(data: Data) -> Figure:
    """As the paper's Figures 5 to 10."""
    figure, panels = _panels(2, 4, "The paper's model: mean confidence (%)")
    levels = data["paper_levels"]
    for name, curve in zip(FAMILY_NAMES, levels["top"], strict=True):
        _plot(panels[0], curve, f"in {name}, if so")
    panels[0].set_title("top level")
    panels[0].legend()
    for family in FAMILIES:
        for style in range(len(STYLES))[family]:
            axes = panels[1 + style]
            for name, curve in zip(
                SHORT_NAMES[family], levels["bottom"][style][family], strict=True
            ):
                _plot(axes, curve, name)
            axes.set_title(STYLES[style])
            axes.legend(fontsize="small")
    return figure


def draw_accuracy(data: Data) -> Figure:
    figure, (steady, changing) = _panels(1, 2, "Games with the right style (%)")
    lines = {name: data["models"][way][name] for name, way in COMPARED.items()}
    for name, way in COMPARED.items():
        (other,) = data["models"].keys() - {way}
        lines[f"{name}, {other} scouting"] = data["models"][other][name]
    for label, model in (lines | {"clock": data["models"]["usual"]["clock"]}).items():
        _plot(steady, model["accuracy_curve"], label)
        _plot(changing, model["change"]["accuracy_curve"], label)
    steady.set_title("one style, from the start of the game")
    changing.set_title("from a change of style")
    figure.legend(*steady.get_legend_handles_labels(), loc="outside right center")
    return figure


def draw_confusions(data: Data) -> Figure:
    figure = Figure(figsize=(14, 8.5), layout="constrained")
    rows = figure.subplots(len(COMPARED), len(MINUTES), sharex=True, sharey=True)
    for (name, way), row in zip(COMPARED.items(), rows, strict=True):
        matrices = data["models"][way][name]["confusions"]
        for axes, (minute, matrix) in zip(row, matrices.items(), strict=True):
            axes.imshow(matrix, cmap="Blues", vmin=0, vmax=2 * data["games"])
            for (truth, guess), count in np.ndenumerate(matrix):
                axes.text(guess, truth, count or "", ha="center", va="center", fontsize="small")
            axes.set_title(f"{name}, minute {minute}")
            axes.set_xticks(range(len(STYLES)), SHORT_NAMES, rotation=90)
            axes.set_yticks(range(len(STYLES)), SHORT_NAMES)
    figure.supxlabel("Guess")
    figure.supylabel("True style")
    return figure


PLOTS = {
    "modelling-confidence.png": draw_confidence,
    "modelling-paper.png": draw_paper_levels,
    "modelling-accuracy.png": draw_accuracy,
    "modelling-confusions.png": draw_confusions,
}


def draw_all(data: Data, folder: Path) -> None:
    for name, draw in PLOTS.items():
        save_figure(draw(data), folder / name)


def _panels(rows: int, columns: int, label: str) -> tuple[Figure, list[Axes]]:
    figure = Figure(figsize=(12, 1.5 + 2.3 * rows), layout="constrained")
    figure.supxlabel("Game-minutes")
    figure.supylabel(label)
    panels = list(figure.subplots(rows, columns, sharey=True).flat)
    for axes in panels:
        axes.set_ylim(-2, 102)
        axes.grid(alpha=0.3)
    return figure, panels


def _plot(axes: Axes, shares: Sequence[float], label: str) -> None:
    """A variant of a model has its colour, and dashes."""
    model = next((name for name in COLOURS if label.startswith(name)), label)
    minutes = np.arange(len(shares)) / STEPS_A_MINUTE
    dashes = "-" if label == model else "--"
    axes.plot(minutes, 100 * np.array(shares), dashes, color=COLOURS.get(model), label=label)
