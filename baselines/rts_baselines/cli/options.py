"""Options that several commands share, and how a command prints its result."""

import contextlib
import importlib
import json
import sys
from pathlib import Path
from typing import Annotated, Any

from rich.console import RenderableType
from typer import Option

from rts_baselines.tables import as_text
from rts_gym.game.splits import Split

INTERRUPTED = 130  # the exit code after Ctrl-C
AGENT_HELP = "A name, a .toml file, a run's folder, module:attr or file.py:Class."

Force = Annotated[bool, Option("--force", help="Replace files that exist.")]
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
Scheduler = Annotated[
    str | None,
    Option(metavar="ADDRESS", help="Work on this Dask scheduler's workers, in place of --jobs."),
]
Scenarios = Annotated[
    list[str] | None,
    Option("--scenario", help="In the arena: a name, or armies; repeat it for several."),
]
Seed = Annotated[int, Option(min=0, max=2**40, help="Different seeds share no games.")]
SplitName = Annotated[Split, Option("--split", help="The set of games. Tune on validation.")]


def check_agents(*choices: str, in_arena: bool = False) -> None:
    """Raise an InputError for a choice that is no agent, which on a command line is bad input."""
    registry = importlib.import_module(f"rts_gym.{'arena' if in_arena else 'game'}.registry")
    with contextlib.redirect_stdout(sys.stderr):
        for choice in choices:
            registry.load_agent(choice)


def show(data: Any, table: RenderableType, as_json: bool = False) -> None:
    if as_json:
        print(json.dumps(data))
    else:
        print(as_text(table))
