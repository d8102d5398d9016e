"""The commands that play games: match and evaluate, and list for the names that they take."""

import contextlib
import sys
from pathlib import Path
from typing import Annotated, Any

from rich.console import Group
from typer import Argument, Option

from rts_baselines.cli.options import (
    AGENT_HELP,
    Force,
    Jobs,
    Json,
    Maps,
    Opponents,
    RulesPath,
    Scenarios,
    Scheduler,
    Seed,
    SplitName,
    check_agents,
    show,
)
from rts_baselines.folders import make_room, require_folder
from rts_baselines.names import named
from rts_baselines.tables import table
from rts_baselines.workers import on_cluster
from rts_gym.errors import InputError


def match(
    a: Annotated[str, Argument(help=AGENT_HELP)],
    b: Annotated[str, Argument(help="Its opponent, given likewise.")],
    maps: Maps = None,
    arena: Annotated[
        str | None,
        Option(help='Fight in the arena: a scenario, or armies such as "marine:5 vs zealot:2".'),
    ] = None,
    games: Annotated[int, Option(min=1, help="Seats are swapped every other game.")] = 100,
    seed: Seed = 0,
    split: SplitName = "test",
    rules: RulesPath = None,
    jobs: Jobs = 1,
    scheduler: Scheduler = None,
    replays: Annotated[Path | None, Option(help="A folder for a replay of each game.")] = None,
    as_json: Json = False,
) -> None:
    """Play A against B, and report from A's side."""
    from rts_baselines.matches import choose_venue, schedule
    from rts_baselines.matches.tables import match_table

    if replays and scheduler:
        raise InputError("give --replays or --scheduler, not both: workers would keep the files")
    venue, places = choose_venue(maps, None if arena is None else [arena], rules)
    check_agents(a, b, in_arena=arena is not None)
    if replays:
        require_folder(replays)
    # An agent's prints must not spoil the JSON.
    with on_cluster(scheduler), contextlib.redirect_stdout(sys.stderr):
        result = venue.match(a, b, schedule(places, games, split, seed), jobs=jobs, replays=replays)
    show(result.summary(), match_table(result), as_json)


def evaluate(
    agent: Annotated[str, Argument(help=AGENT_HELP)],
    suite: Annotated[
        str,
        Option(
            help="ladder-v0, attacks-v0, full-v0, managers-v0, styles-v0, hard-v0, units-v0, "
            "micro-v0 or classify-v0."
        ),
    ] = "full-v0",
    games: Annotated[
        int | None, Option(min=1, help="Games a pairing.", show_default="200; 100 with --experts")
    ] = None,
    opponents: Opponents = None,
    maps: Maps = None,
    scenarios: Scenarios = None,
    split: SplitName = "test",
    rules: RulesPath = None,
    experts: Annotated[
        bool, Option("--experts", help="Also play the managers, and show their win rates.")
    ] = False,
    jobs: Jobs = 1,
    scheduler: Scheduler = None,
    out: Annotated[
        Path | None, Option(help="A folder for evaluation.csv (a row per game) and .json.")
    ] = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Benchmark an agent on a fixed list of unseen games."""
    from rts_baselines import evaluation
    from rts_baselines.evaluation.reports import report_paths
    from rts_baselines.evaluation.suites import FULL_UNITS, MICRO, SUITES
    from rts_baselines.modelling import benchmark

    plan = named("suite", suite, {**SUITES, benchmark.SUITE: None})
    terms: dict[str, Any] = {"games": games, "split": split, "rules": rules, "jobs": jobs}
    if plan:
        players = [] if plan.env_id == FULL_UNITS else [agent]  # a policy of that env is no agent
        check_agents(*players, *(opponents or []), in_arena=plan.env_id == MICRO)
        terms |= {"opponents": opponents, "maps": maps, "scenarios": scenarios, "experts": experts}
    elif opponents or maps or scenarios or experts:
        raise InputError(f"{suite} takes no --opponent, --map, --scenario or --experts")
    if out:
        make_room(report_paths(out), force)
    result: evaluation.Report
    with on_cluster(scheduler), contextlib.redirect_stdout(sys.stderr):
        if not plan:
            result = benchmark.evaluate_declarations(agent, **terms)
            if out:
                result.save(out)
        elif out:
            result = evaluation.evaluate_into(out, "evaluation", agent, suite, **terms)
        else:
            result = evaluation.evaluate(agent, suite, **terms)
    show(result.summary(), result, as_json)


def list_names(as_json: Json = False) -> None:
    """Show the built-in environments, agents, maps and scenarios."""
    import gymnasium as gym

    from rts_gym.arena.registry import agent_names as arena_agent_names
    from rts_gym.arena.scenarios import SCENARIOS
    from rts_gym.game.maps import MAP_NAMES
    from rts_gym.game.registry import agent_names

    environments = [name for name in gym.registry if name.startswith("RTS-")]
    tables = Group(
        table(["Agent", "How it plays"], agent_names().items()),
        "",
        table(["Arena agent", "How it plays"], arena_agent_names().items()),
        "",
        table(["Scenario", "Armies"], SCENARIOS.items()),
        "",
        f"Environments: {', '.join(environments)}",
        f"Maps: {', '.join(MAP_NAMES)}",
    )
    names = {"environments": environments, "agents": agent_names(), "maps": list(MAP_NAMES)}
    names |= {"arena_agents": arena_agent_names(), "scenarios": SCENARIOS}
    show(names, tables, as_json)
