"""What a folder of baselines holds, as the Markdown tables of docs/baselines.md."""

import statistics
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from rts_agents.learned.arrays import read_arrays
from rts_baselines.evaluation.reports import Score
from rts_baselines.evaluation.suites import SUITES
from rts_baselines.reproduce.baselines import ROWS, Row, results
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
    lines = [line for row in ROWS.values() for line in _lines(row, suite, opponents, out)]
    return _markdown(["Row", "Games", *opponents, "Mean"], lines)


def _lines(row: Row, suite: str, opponents: Sequence[str], out: Path) -> Iterator[list[str]]:
    seeds = {
        folder.name: {match.opponent.name: match for match in played}
        for folder, each, played in results(row, out)
        if each == suite and played
    }
    for seed, matches in seeds.items():
        name = f"{row.name}, {seed}" if row.seeds > 1 else row.name
        cells = (_cell(matches[each]) if each in matches else "" for each in opponents)
        mean = f"{100 * _mean(matches.values()):.0f}" if len(matches) == len(opponents) else ""
        yield [name, str(min(match.games for match in matches.values())), *cells, mean]
    if len(seeds) > 1:
        rates = ([of[each].win_rate for of in seeds.values() if each in of] for each in opponents)
        cells = (spread(column) if len(column) > 1 else "" for column in rates)
        means = [_mean(matches.values()) for matches in seeds.values()]
        yield [f"{row.name}, {len(seeds)} seeds", "", *cells, spread(means)]


def _cell(match: Score) -> str:
    return percent(match.win_rate, match.interval, gap=" ")


def _mean(matches: Iterable[Score]) -> float:
    return statistics.fmean(match.win_rate for match in matches)


def _markdown(headers: Sequence[str], lines: Sequence[Sequence[str]]) -> str:
    rule = "|---" * len(headers) + "|"
    first, *rest = (f"| {' | '.join(cells)} |" for cells in (headers, *lines))
    return "\n".join([first, rule, *rest]) if rest else ""
