"""The `rts-gym` command.

A command is a function with typer's annotations, listed in COMMANDS. It imports what it needs
when it runs, so that no command waits for another's libraries.
"""

import sys
from collections.abc import Callable
from typing import Annotated, NoReturn

import typer

from rts_baselines.cli.cases import teach
from rts_baselines.cli.exploit import exploit
from rts_baselines.cli.fuzzy import learn_measure
from rts_baselines.cli.games import evaluate, list_names, match
from rts_baselines.cli.modelling import dataset, learn_styles
from rts_baselines.cli.reproduce import reproduce
from rts_baselines.cli.timing import speed
from rts_baselines.cli.tournament import tournament
from rts_baselines.cli.training import train
from rts_baselines.cli.window import play, watch
from rts_gym import __version__
from rts_gym.errors import AgentExitError, is_bad_input

BAD_INPUT = 2

Commands = dict[str, Callable[..., None]]

COMMANDS: Commands = {
    "list": list_names,
    "train": train,
    "evaluate": evaluate,
    "match": match,
    "exploit": exploit,
    "tournament": tournament,
    "watch": watch,
    "play": play,
    "reproduce": reproduce,
    "dataset": dataset,
    "learn-measure": learn_measure,
    "learn-styles": learn_styles,
    "teach": teach,
    "speed": speed,
}


def main(arguments: list[str] | None = None, commands: Commands = COMMANDS) -> None:
    """Run the command line and exit. A lone command needs no name on it."""
    app = typer.Typer(
        help="Train, play and measure agents in a real-time strategy game.",
        add_completion=False,
        context_settings={"help_option_names": ["-h", "--help"]},
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for name, command in commands.items():
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    if len(commands) > 1:
        app.callback()(_global_options)
    if arguments is None:
        arguments = sys.argv[1:]
    if not arguments and len(commands) > 1:
        arguments = ["--help"]
    elif len(arguments) == 1 and isinstance(commands.get(arguments[0]), typer.Typer):
        arguments = [*arguments, "--help"]
    try:
        code = app(arguments, standalone_mode=False)
    except typer.TyperException as error:
        _refuse(error.format_message())
    except SystemExit as error:  # commands end by typer.Exit, so this is from a user's code
        raise AgentExitError from error
    except Exception as error:
        if not is_bad_input(error):
            raise
        _refuse(_cause(error))
    sys.exit(code)


def _print_version(is_wanted: bool) -> None:
    if is_wanted:
        print("rts-gym", __version__)
        raise typer.Exit


def _global_options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def _cause(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename and error.strerror:
        return f"{error.filename}: {error.strerror.lower()}"
    return str(error)


def _refuse(message: str) -> NoReturn:
    print("error:", "; ".join(map(str.strip, message.splitlines())), file=sys.stderr)
    sys.exit(BAD_INPUT)
