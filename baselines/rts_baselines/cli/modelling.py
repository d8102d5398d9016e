"""The commands that export labelled games, learn the styles, and rerun the modelling paper."""

import sys
from pathlib import Path
from typing import Annotated, Any, Literal

from rich.console import Group
from typer import Option

from rts_baselines.cli.options import (
    AGENT_HELP,
    Force,
    Jobs,
    Json,
    Opponents,
    Scheduler,
    Seed,
    SplitName,
    check_agents,
    show,
)
from rts_baselines.folders import make_room
from rts_baselines.names import named
from rts_baselines.tables import table
from rts_baselines.workers import on_cluster
from rts_gym.errors import InputError
from rts_gym.extras import require_extra


def dataset(
    out: Annotated[Path, Option(help="The folder to write.")] = Path("dataset"),
    games: Annotated[
        int, Option(min=1, help="Games a style, or of the expert, in each split.")
    ] = 100,
    expert: Annotated[
        str | None, Option(help="Export this agent's macro actions in RTS-Full-v0 instead.")
    ] = None,
    opponents: Opponents = None,
    scouting: Annotated[
        Literal["harder", "usual"], Option(help="Bold scouts too, or only the host's own.")
    ] = "harder",
    changes: Annotated[
        bool, Option("--changes", help="Opponents change style; --games then counts for each pair.")
    ] = False,
    host: Annotated[str | None, Option(help=AGENT_HELP, show_default="the built-in one")] = None,
    maps: Annotated[
        list[str] | None,
        Option(
            "--map",
            help="A generated map's name; repeat it for several.",
            show_default="coast; medium with --expert",
        ),
    ] = None,
    seed: Seed = 0,
    force: Force = False,
    jobs: Jobs = 1,
    scheduler: Scheduler = None,
    as_json: Json = False,
) -> None:
    """Export labelled games of RTS-Classify-v0, or an expert's. No game is in two splits."""
    from rts_agents.modelling import STYLES, policies
    from rts_baselines.datasets import FILES
    from rts_baselines.demonstrations import export_demonstrations
    from rts_baselines.evaluation.suites import RUSHES
    from rts_baselines.modelling.export import export_dataset
    from rts_gym.game.maps import MAP_NAMES

    for name in maps or []:
        named("map", name, dict.fromkeys(MAP_NAMES))  # a file would be the same in every split
    if (host or changes or scouting != "harder") if expert else opponents:
        raise InputError("--opponent goes with --expert; --host, --changes and --scouting do not")
    check_agents(*filter(None, [host, expert]), *(opponents or []))
    make_room((out / name for name in FILES), force)
    options = {"host": host, "map": maps or ["coast"], "then": STYLES if changes else None}
    policy = policies.scout_harder if scouting == "harder" else policies.scout_as_usual
    with on_cluster(scheduler):
        if expert:
            games_of = {"opponent": opponents or RUSHES, "map": maps or ["medium"]}
            summary = export_demonstrations(out, expert, games, seed, jobs, games_of)
        else:
            summary = export_dataset(out, policy, games, jobs, options | {"seed": seed})
    rows = ([split, size["games"], size["steps"]] for split, size in summary["splits"].items())
    show(summary, table(["Split", "Games", "Steps"], rows), as_json)


def learn_styles(
    out: Annotated[Path, Option(help="The folder to write.")],
    games: Annotated[int, Option(min=1, max=1000, help="A style, for each observer.")] = 60,
    updates: Annotated[int, Option(min=1, help="Of the weights.")] = 8000,
    seed: Annotated[int, Option(min=0, max=2**32, help="Of the weights; not of the games.")] = 0,
    force: Force = False,
    jobs: Jobs = 1,
    as_json: Json = False,
) -> None:
    """Train the classifier of styles. The defaults make the shipped one."""
    from rts_agents.learned.storage import SPEC_FILE, WEIGHTS_FILE, save_policy

    require_extra("train", "torch", "learning")
    make_room([out / SPEC_FILE, out / WEIGHTS_FILE], force)
    from rts_baselines.modelling import learning
    from rts_baselines.modelling.benchmark import minute_cells
    from rts_baselines.modelling.recording import MINUTES

    print("Recording training games.", file=sys.stderr)
    lessons = [game for _, played in learning.varied_games(games, "train", jobs) for game in played]
    policy = learning.learn_classifier(lessons, updates, seed)
    save_policy(policy, out)
    print("Scoring it on validation games.", file=sys.stderr)
    checks = -(-games // 4)
    scores: dict[str, Any] = {
        observer: learning.accuracies(policy, played)
        for observer, played in learning.varied_games(checks, "validation", jobs)
    }
    rows = ([name, *minute_cells(each)] for name, each in scores.items())
    title = f"Right (%) in {checks} validation games a style, with 95% intervals"
    headers = ["Observer", *(f"Minute {minute}" for minute in MINUTES)]
    show(scores, Group(title, "", table(headers, rows)), as_json)


def reproduce_modelling(
    games: Annotated[int, Option(min=1, max=1000, help="Games a style.")] = 100,
    plots: Annotated[Path | None, Option(help="A folder to draw four plots in.")] = None,
    force: Force = False,
    split: SplitName = "test",
    jobs: Jobs = 1,
    as_json: Json = False,
) -> None:
    """Schadd (2007): its opponent model beside ours, over time and after a change of style."""
    from rts_baselines.reproduce.modelling import run_experiments
    from rts_baselines.reproduce.modelling_tables import modelling_tables

    if plots:
        require_extra("train", "matplotlib", "plotting")
        from rts_baselines.reproduce.modelling_plots import PLOTS, draw_all

        make_room((plots / name for name in PLOTS), force)
    print("Recording games.", file=sys.stderr)
    data = run_experiments(games, split, jobs)
    show(data, modelling_tables(data), as_json)
    if plots:
        draw_all(data, plots)
