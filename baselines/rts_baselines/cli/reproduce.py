"""The command that reruns a paper's experiments."""

from typing import TYPE_CHECKING, Annotated, Any

from rich.console import Group
from typer import Option, Typer

from rts_baselines.cli.adapting import reproduce_adapting
from rts_baselines.cli.baselines import reproduce_baselines
from rts_baselines.cli.cases import reproduce_cases
from rts_baselines.cli.fuzzy import reproduce_fuzzy
from rts_baselines.cli.modelling import reproduce_modelling
from rts_baselines.cli.options import Jobs, Json, SplitName, show
from rts_baselines.tables import percent, table

if TYPE_CHECKING:
    from rts_baselines.reproduce.manager import Cell, Removal


reproduce = Typer(help="Rerun a paper's experiments, and show its figures beside ours.")
reproduce.command("baselines")(reproduce_baselines)
reproduce.command("cases")(reproduce_cases)
reproduce.command("fuzzy")(reproduce_fuzzy)
reproduce.command("modelling")(reproduce_modelling)
reproduce.command("adapting")(reproduce_adapting)


@reproduce.command()
def manager(
    games: Annotated[int, Option(min=1, help="Games in each cell.")] = 200,
    split: SplitName = "test",
    jobs: Jobs = 1,
    as_json: Json = False,
) -> None:
    """McCoy and Mateas (2008): Table 1, and the agent without each of its managers."""
    from rts_baselines.reproduce.manager import CENSUS_TICK, removals, win_rates

    cells = list(win_rates(games, split, jobs))
    removed = list(removals(games, split, jobs))
    players = dict.fromkeys(
        side for cell in cells for side in (cell.match.agent, cell.match.opponent)
    )
    tables = Group(
        f"Table 1: games won of {games} ({split} split), with 95% intervals",
        "",
        table(["Opponent", "Map", "Paper", "Agent", "Win rate"], map(_cell_row, cells)),
        "",
        f"manager-2008 without a manager, against soldiers-rush; counts at tick {CENSUS_TICK:,}",
        "",
        table(
            [
                "Without",
                "The paper expects",
                "Workers",
                "At work",
                "Army",
                "Built",
                "Attacked",
                "Win rate",
            ],
            map(_removal_row, removed),
        ),
        "",
        table(["Player", "Vision", "Control", "Ticks between decisions"], players),
    )
    data = {
        "win_rates": list(map(_cell_data, cells)),
        "removals": list(map(_removal_data, removed)),
    }
    show(data, tables, as_json)


def _cell_row(cell: Cell) -> list[object]:
    paper = "-" if cell.paper_percent is None else f"{cell.paper_percent}%"
    return [
        cell.match.opponent.name,
        cell.map,
        paper,
        cell.match.agent.name,
        percent(cell.match.win_rate, cell.match.interval),
    ]


def _removal_row(removal: Removal) -> list[object]:
    counts = [f"{count:.1f}" for count in removal.census]
    return [
        removal.manager or "-",
        removal.prediction,
        *counts,
        removal.attacks,
        percent(removal.match.win_rate, removal.match.interval),
    ]


def _cell_data(cell: Cell) -> dict[str, Any]:
    return {"map": cell.map, "paper_percent": cell.paper_percent} | cell.match.summary()


def _removal_data(removal: Removal) -> dict[str, Any]:
    facts = {"without": removal.manager, "games_with_an_attack": removal.attacks}
    return facts | removal.census._asdict() | removal.match.summary()
