"""The command that plays a round robin."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from rts_baselines.cli.options import (
    AGENT_HELP,
    INTERRUPTED,
    Jobs,
    Json,
    Maps,
    RulesPath,
    Scheduler,
    Seed,
    SplitName,
    show,
)
from rts_baselines.workers import on_cluster


def tournament(
    agents: Annotated[
        list[str], Argument(help=f"{AGENT_HELP} Or a file.py, or a folder of agents.")
    ],
    maps: Maps = None,
    arena: Annotated[
        list[str] | None,
        Option(help="Fight in the arena: a scenario or armies; repeat it for several."),
    ] = None,
    games: Annotated[int, Option(min=2, help="Games a pairing, half from each seat.")] = 20,
    seed: Seed = 0,
    split: SplitName = "test",
    rules: RulesPath = None,
    out: Annotated[
        Path, Option(help="The report's folder. Games that it holds are not played again.")
    ] = Path("tournament"),
    force: Annotated[bool, Option("--force", help="Drop the folder's games first.")] = False,
    decision_seconds: Annotated[
        float, Option(help="A user's Python agent forfeits if a decision takes longer.")
    ] = 5,
    game_seconds: Annotated[
        float, Option(help="Likewise for its loading and all its decisions in a game.")
    ] = 60,
    allow_prints: Annotated[
        bool, Option("--allow-prints", help="Show agents' prints on standard error.")
    ] = False,
    jobs: Jobs = 1,
    scheduler: Scheduler = None,
    as_json: Json = False,
) -> None:
    """Play every agent against every other, and rate them. Users' code runs in no sandbox."""
    from rts_baselines.tournament.records import Limits
    from rts_baselines.tournament.report import PAGE_FILE
    from rts_baselines.tournament.round_robin import play_tournament
    from rts_gym.files import validated

    seconds = {"decision_seconds": decision_seconds, "game_seconds": game_seconds}
    limits = validated(Limits, seconds | {"allow_prints": allow_prints}, "limits")
    try:
        with on_cluster(scheduler):
            standings = play_tournament(
                agents,
                out,
                maps=maps,
                scenarios=arena,
                games=games,
                seed=seed,
                split=split,
                rules=rules,
                limits=limits,
                force=force,
                jobs=jobs,
            )
    except KeyboardInterrupt:
        print("Stopped. The same command, without --force, goes on from here.", file=sys.stderr)
        raise Exit(INTERRUPTED) from None
    show(standings.summary(), standings, as_json)
    print(f"Wrote {out / PAGE_FILE}, and the tables beside it.", file=sys.stderr)
