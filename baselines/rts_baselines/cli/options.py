"""Options that several commands share, and how a command prints its result."""

import json
from pathlib import Path
from typing import Annotated, Any

from rich.console import Console, RenderableType
from typer import Option

from rts_gym.game.splits import Split

AGENT_HELP = "A name, a build order's .toml, a run's folder, module:attr or file.py:Class."

Jobs = Annotated[int, Option(min=1, help="Processes to play in. It changes no result.")]
Json = Annotated[bool, Option("--json", help="Print JSON, alone on standard output.")]
Maps = Annotated[
    list[str] | None,
    Option("--map", help="A map's name or file; repeat it for several.", show_default="medium"),
]
Opponents = Annotated[
    list[str] | None,
    Option("--opponent", help="An agent; repeat it for several.", show_default="the three rushes"),
]
RulesPath = Annotated[Path | None, Option("--rules", help="Your own rules tables.")]
SplitName = Annotated[Split, Option("--split", help="The set of games. Tune on validation.")]


def show(data: Any, table: RenderableType, as_json: bool = False) -> None:
    if as_json:
        print(json.dumps(data))
    else:
        Console().print(table)
