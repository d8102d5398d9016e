"""What a folder of baselines holds, as the Markdown tables of docs/baselines.md."""

import statistics
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from rts_agents.learned.arrays import read_arrays
from rts_baselines.evaluation.reports import Score
from rts_baselines.evaluation.suites import SUITES
from rts_baselines.reproduce.baselines import ROWS, results
from rts_baselines.tables import percent, spread


def baselines_tables(out: Path) -> str:
    tables = {"Training": _training_table(out)}
    tables |= {suite: _suite_table(suite, out) for suite in SUITES}
    return "\n\n".join(f"### {title}\n\n{table}" for title, table in tables.items() if table)


def _training_table(out: Path) -> str:
    lines = []
    for row in ROWS.values():
        paths = (folder / "checkpoint.npz" for folder in row.folders(out))
        runs = (read_arrays(path) for path in paths if path.exists())
        if seconds := [float(run["cpu_seconds"]) for run in runs if run["steps"] >= row.steps]:
            lines.append([row.name, f"`{row.command}`", f"{statistics.fmean(seconds) / 60:.1f}"])
    return _markdown(["Row", "Command", "CPU minutes a seed"], lines)


def _suite_table(suite: str, out: Path) -> str:
    opponents = [trial.name for trial in SUITES[suite].trials]
    lines = []
    for row in ROWS.values():
        if seeds := [played for _, each, played in results(row, out) if each == suite and played]:
            lines.append([row.name, *_cells(seeds, opponents)])
    return _markdown(["Row", "Seeds", "Games", *opponents, "Mean", "Illegal"], lines)


def _cells(seeds: Sequence[Sequence[Score]], opponents: Sequence[str]) -> Iterator[str]:
    matches = [match for played in seeds for match in played]
    yield from (str(len(seeds)), str(min(match.games for match in matches)))
    for opponent in opponents:
        yield _cell([match for match in matches if match.opponent.name == opponent])
    means = [_mean(played) for played in seeds]
    if len(matches) < len(seeds) * len(opponents):
        yield ""
    else:
        yield spread(means) if len(means) > 1 else f"{100 * means[0]:.0f}"
    yield f"{100 * statistics.fmean(match.illegal_action_rate for match in matches):.0f}"


def _cell(seeds: Sequence[Score]) -> str:
    if len(seeds) > 1:
        return spread([match.win_rate for match in seeds])
    return percent(seeds[0].win_rate, seeds[0].interval, gap=" ") if seeds else ""


def _mean(matches: Iterable[Score]) -> float:
    return statistics.fmean(match.win_rate for match in matches)


def _markdown(headers: Sequence[str], lines: Sequence[Sequence[str]]) -> str:
    rule = "|---" * len(headers) + "|"
    first, *rest = (f"| {' | '.join(cells)} |" for cells in (headers, *lines))
    return "\n".join([first, rule, *rest]) if rest else ""
