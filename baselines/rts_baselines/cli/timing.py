"""The speed command."""

import json
import sys
import time
from typing import Annotated, Any

from typer import Argument, Option

from rts_baselines.cli.options import Json

GROUPS_HELP = (
    "headline, interfaces, wrappers, sizes, growth, opponents, agents, arena, pictures, starts "
    "or all."
)
ROW = "{:41} {:>20} {:>9} {:>6}"


def speed(
    groups: Annotated[list[str] | None, Argument(help=GROUPS_HELP, show_default="headline")] = None,
    only: Annotated[
        list[str] | None,
        Option(metavar="TEXT", help="Only cases with this in their names; repeat it for several."),
    ] = None,
    seconds: Annotated[float, Option(min=0, max=3600, help="The least time for each case.")] = 1.0,
    cpu_time: Annotated[
        bool, Option("--cpu-time", help="Time by this process's CPU time, on a busy machine.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Time the environments, the agents and the pictures on this machine."""
    from rts_baselines.speed.cases import chosen_cases, ratios
    from rts_baselines.speed.clock import time_work

    cases = chosen_cases(groups or ["all" if only else "headline"], only or ())
    timer = time.process_time if cpu_time else time.perf_counter
    table = sys.stderr if as_json else sys.stdout  # row by row, as all the cases take minutes
    rows: list[dict[str, Any]] = []
    for number, (group, case) in enumerate(cases):
        if number == 0 or cases[number - 1][0] != group:
            heading = ROW.format(group.upper(), "A second", "Each", "Units")
            print("\n" * (number > 0) + heading, file=table)
        try:
            timing = time_work(case.work, seconds, timer)
        except ModuleNotFoundError as error:
            print(f"{case.name}: skipped, as {error.name} is not installed", file=table)
            continue
        rows.append({"group": group, "name": case.name, "unit": case.unit} | timing._asdict())
        print(_line(rows[-1]), file=table, flush=True)
    found = ratios({row["name"]: row["per_second"] for row in rows})
    if found:
        print("\nRATIOS", *(f"{name}: {found[name]:.2f}" for name in found), sep="\n", file=table)
    if as_json:
        print(json.dumps({"cases": rows, "ratios": found}))


def _line(row: dict[str, Any]) -> str:
    rate, units = row["per_second"], row["mean_units"]
    amount = f"{rate:,.{0 if rate >= 100 else 1}f} {row['unit']:9}"
    crowd = "" if units is None else f"{units:.0f}"
    return ROW.format(row["name"], amount, _duration(1 / rate), crowd).rstrip()


def _duration(seconds: float) -> str:
    for unit, length in {"s": 1, "ms": 1e-3, "us": 1e-6}.items():
        if seconds >= length:
            return f"{seconds / length:.1f} {unit}"
    return f"{seconds / 1e-9:.0f} ns"
