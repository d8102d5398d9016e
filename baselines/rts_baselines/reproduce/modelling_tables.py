"""Tables of what `rts-gym reproduce modelling --json` prints."""

from collections.abc import Iterator
from typing import Any

from rich.console import Group, RenderableType

from rts_baselines.modelling.benchmark import HEADERS, accuracy_cell, minute_cells, score_cells
from rts_baselines.modelling.recording import MINUTES
from rts_baselines.reproduce.modelling import MINUTES_AFTER_CHANGE, WINDOWS
from rts_baselines.tables import table
from rts_gym.envs.classify.styles import STYLES

# Each model with the scouting that belongs to it.
COMPARED = {"paper": "usual", "ours": "harder", "classifier": "harder"}
WAYS = {"usual": "the host's routine scouts only", "harder": "our harder scouting"}
CONFUSION_MINUTES = ("4", "12")
SHORT_NAMES = [style.split("-")[1] for style in STYLES]
FAMILY_NAMES = ("aggressive", "defensive")
# The confidence at which each of the paper's plots ends. It has none for air and sea.
PAPER_ENDS = ("85%", "96-97%", "90%", "90%", "-", "-", "65%", "65%", "75%")

Data = dict[str, Any]


def modelling_tables(data: Data) -> Group:
    title = (
        f"{data['games']} {data['split']} games a style, rules {data['rules_digest']}. The host "
        f"lived to minute {MINUTES[-1]} in {data['host_lives']:.1%}."
    )
    sections = (_detectors, _levels, _accuracies, _confusions, _changes, _declarations)
    return Group(title, *(each for part in sections for line in part(data) for each in ("", line)))


def _detectors(data: Data) -> Iterator[RenderableType]:
    for side, family in enumerate(FAMILY_NAMES):
        rows: dict[str, list[str]] = {}
        for cell in data["detectors"]:
            paper = f" ({cell['paper_percent'][side]})" if cell["paper_percent"] else ""
            text = f"{cell['percent'][side]:.1f}{paper}"
            rows.setdefault(f"{cell['threshold_percent']}%", []).append(text)
        yield f"Table {side + 1}: confidence in {family} (%) from minute 5; the paper's in brackets"
        headers = ["Threshold", *(f"{window} s" for window in WINDOWS)]
        yield table(headers, ([threshold, *cells] for threshold, cells in rows.items()))


def _levels(data: Data) -> Iterator[RenderableType]:
    levels = data["paper_levels"]
    curves = [*levels["top"], *(each[style] for style, each in enumerate(levels["bottom"]))]
    rows = zip([*FAMILY_NAMES, *SHORT_NAMES], curves, PAPER_ENDS, strict=True)
    yield f"The paper's model at minute {MINUTES[-1]}; a style's confidence assumes its family"
    yield table(
        ["Truth", "Confidence", "Paper"],
        ((name, f"{ours[-1]:.0%}", its) for name, ours, its in rows),
    )


def _accuracies(data: Data) -> Iterator[RenderableType]:
    headers = ["Model", *(f"Minute {minute}" for minute in MINUTES)]
    for way, models in data["models"].items():
        yield f"% right of seven (95% interval), with {WAYS[way]}"
        yield table(
            headers,
            ([name, *minute_cells(of["right"])] for name, of in models.items()),
        )
    yield "retuned: the paper's model with the window and threshold that suit training games best."


def _confusions(data: Data) -> Iterator[RenderableType]:
    for name, way in COMPARED.items():
        for minute in CONFUSION_MINUTES:
            matrix = data["models"][way][name]["confusions"][minute]
            yield f"{name} at minute {minute}: games by true style (rows) and guess"
            rows = ([truth, *row] for truth, row in zip(SHORT_NAMES, matrix, strict=True))
            yield table(["", *SHORT_NAMES], rows)


def _changes(data: Data) -> Iterator[RenderableType]:
    yield "After a change of style: naming the new one for a minute on end"
    rows = (
        [name, way, *_change_cells(model["change"])]
        for way, models in data["models"].items()
        for name, model in models.items()
    )
    within = f"% within {MINUTES_AFTER_CHANGE} minutes"
    yield table(["Model", "Scouting", "Games", within, "Median delay"], rows)


def _change_cells(change: Data) -> list[str]:
    followed, minutes = change["followed"], change["median_minutes"]
    delay = f"over {MINUTES_AFTER_CHANGE}" if minutes is None else f"{minutes:.1f}"
    return [followed["games"], accuracy_cell(followed), f"{delay} min"]


def _declarations(data: Data) -> Iterator[RenderableType]:
    yield "Playing RTS-Classify-v0: a model declares once it is 90% confident"
    rows = ([name, *score_cells(scores)] for name, scores in data["declarations"].items())
    yield table(["Player", *HEADERS], rows)
