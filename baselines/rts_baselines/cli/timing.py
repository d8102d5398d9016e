"""The speed command."""

from pathlib import Path
from typing import Annotated, Any

from rich.console import Group
from typer import Option

from rts_baselines.cli.options import Json, show
from rts_baselines.tables import table


def speed(
    seconds: Annotated[float, Option(min=0, help="The least time for each benchmark.")] = 3.0,
    policy: Annotated[
        Path | None, Option(help="A run's folder: also time the batch under its policy.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Time the engine and the environments on this machine."""
    from rts_baselines.speed import BATCH_SIZE, measure_speed

    report = measure_speed(seconds, policy)
    rows = [
        _row("script against script", "ticks", report["engine"]),
        *(
            _row(f"{BATCH_SIZE} envs, {timing['actions']} actions", "steps", timing)
            for timing in report["vector_env"]
        ),
        _row("1 env, random actions", "steps", report["single_env"]),
    ]
    tables = Group(
        table(["Benchmark", "Threads", "Per second", "Games", "Mean units"], rows),
        "",
        f"Memory: {report['bytes_per_game']:,} bytes a game",
        f"Start-up: {report['start_up_seconds']:.2f} s",
    )
    show(report, tables, as_json)


def _row(name: str, unit: str, timing: dict[str, Any]) -> tuple[object, ...]:
    rate = f"{timing[f'{unit}_per_second']:,.0f} {unit}"
    return name, timing.get("threads", 1), rate, timing["games"], f"{timing['mean_units']:.1f}"
