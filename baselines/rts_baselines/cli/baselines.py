"""The command that reruns the table of baselines."""

from pathlib import Path
from typing import Annotated

from typer import Option

from rts_baselines.cli.options import Jobs, Scheduler
from rts_baselines.folders import require_folder
from rts_baselines.names import named
from rts_baselines.workers import on_cluster
from rts_gym.errors import InputError
from rts_gym.extras import require_extra


def reproduce_baselines(
    out: Annotated[Path, Option(help="Keeps runs and results.")] = Path("runs/baselines"),
    rows: Annotated[
        list[str] | None, Option("--row", help="Work only on this row; repeat it for several.")
    ] = None,
    suites: Annotated[
        list[str] | None, Option("--suite", help="Play only this suite; repeat it for several.")
    ] = None,
    seeds: Annotated[int, Option(min=1, help="At most this many of a row's seeds.")] = 5,
    games: Annotated[
        int | None, Option(min=1, max=100_000, help="In each cell.", show_default="200")
    ] = None,
    jobs: Jobs = 1,
    scheduler: Scheduler = None,
) -> None:
    """Train and play what the folder lacks of the baselines, and print all that it holds."""
    from rts_baselines.evaluation.suites import SUITES
    from rts_baselines.reproduce.baselines import ROWS, play_rows, train_rows
    from rts_baselines.reproduce.baselines_tables import baselines_tables

    for suite in suites or []:
        named("suite", suite, SUITES)
    chosen = [
        row._replace(seeds=min(row.seeds, seeds))
        for row in (named("row", name, ROWS) for name in rows or ROWS)
        if set(row.suites) & set(suites or SUITES)
    ]
    if not chosen:
        raise InputError("none of these rows plays any of these suites")
    require_folder(out)
    with on_cluster(scheduler):
        if learners := [row for row in chosen if row.steps]:
            require_extra("train", "sb3_contrib", "training")
            train_rows(learners, out, jobs)
        play_rows(chosen, suites or list(SUITES), out, games, jobs)
    print(baselines_tables(out))
