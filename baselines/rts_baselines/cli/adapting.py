"""The command that shows what the opponent model is worth to the manager."""

from typing import TYPE_CHECKING, Annotated, Any

from rich.console import Group
from typer import Option

from rts_baselines.cli.options import Jobs, Json, SplitName, show
from rts_baselines.tables import percent, table

if TYPE_CHECKING:
    from rts_baselines.reproduce.adapting import Comparison

# Fields of a game's record, with the units that the table shows them in.
FIGURES = {"ticks": 1800, "units_lost": 1}


def reproduce_adapting(
    games: Annotated[int, Option(min=1, help="Games against each style, for each agent.")] = 100,
    maps: Annotated[
        list[str] | None,
        Option("--map", help="A map's name or file; repeat it for several.", show_default="coast"),
    ] = None,
    split: SplitName = "test",
    jobs: Jobs = 1,
    as_json: Json = False,
) -> None:
    """The manager against the seven styles, with its opponent model and without."""
    from rts_baselines.reproduce.adapting import comparisons

    maps = maps or ["coast"]
    found = list(comparisons(maps, games, split, jobs))
    ours, style = found[0].with_model.agent, found[0].with_model.opponent
    tables = Group(
        f"{games} {split} games a row on {', '.join(maps)}, with 95% intervals",
        "",
        table(
            ["Style", "Model", "Win rate", "Minutes", "Units lost"],
            (row for comparison in found for row in _rows(comparison)),
        ),
        "",
        *(
            f"{who}: vision {terms.vision}, control {terms.control}, period {terms.period} ticks."
            for who, terms in (("Manager", ours), ("Styles", style))
        ),
    )
    show({"maps": maps, "split": split, "styles": list(map(_data, found))}, tables, as_json)


def _rows(comparison: Comparison) -> list[list[str]]:
    rows: list[list[str]] = []
    for label, match in zip(("with", "without"), comparison, strict=True):
        summary = match.summary()
        means = [f"{summary[f'mean_{field}'] / unit:.1f}" for field, unit in FIGURES.items()]
        rows.append(
            [
                "" if rows else match.opponent.name,
                label,
                percent(match.win_rate, match.interval),
                *means,
            ]
        )
    changes = []
    for field, unit in FIGURES.items():
        mean, margin = comparison.difference(field)
        changes.append(
            f"{mean / unit:+.1f}" + ("" if margin is None else f" +/- {margin / unit:.1f}")
        )
    return [*rows, ["", "change", "", *changes]]


def _data(comparison: Comparison) -> dict[str, Any]:
    matches = {name: match.summary() for name, match in comparison._asdict().items()}
    changes = {f"change_in_{field}": comparison.difference(field)._asdict() for field in FIGURES}
    return {"style": comparison.with_model.opponent.name} | matches | changes
