"""The table of docs/baselines.md: its rows, and how they are trained and played.

A row's folder has one for each seed, with the run and a JSON file for each suite. Work found
there is not done again, so the table can be filled in a piece at a time.
"""

import shlex
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from rts_baselines.evaluation import evaluate_into
from rts_baselines.evaluation.reports import (
    Score,
    read_scores,
    read_summary,
    report_paths,
    set_aside,
)
from rts_baselines.evaluation.suites import FULL_UNITS, MANAGERS, MICRO, SEARCHES, SUITES
from rts_baselines.training.config import Budget, RunConfig, configure
from rts_gym.game.revision import AGENTS_REVISION

FULL_SUITES = ("full-v0", "managers-v0", "styles-v0", "hard-v0")
# The options of train.py that `configure` knows by other names, and those that take a list.
_KEYWORDS = {"env": "env_id", "algo": "algorithm"}
_LISTS = ("observe", "opponent", "scenario")


class Row(NamedTuple):
    """Without steps it is the built-in agent of this name."""

    name: str
    steps: int = 0
    options: dict[str, str] = {}  # of train.py
    seeds: int = 3
    suites: tuple[str, ...] = FULL_SUITES

    @property
    def command(self) -> str:
        options = self.options | {"steps": str(self.steps), "seeds": str(self.seeds)}
        words = (word for name, value in options.items() for word in (f"--{name}", value))
        return shlex.join(["python", "train.py", *words])

    def folders(self, out: Path) -> list[Path]:
        return [out / self.name / f"seed-{seed}" for seed in range(self.seeds)]


def _built_in(name: str, suites: tuple[str, ...] = FULL_SUITES) -> Row:
    return Row(name, seeds=1, suites=suites)


def _micro(scenario: str, steps: int) -> Row:
    return Row(scenario, steps, {"env": MICRO, "scenario": scenario}, suites=("micro-v0",))


ROWS = {
    row.name: row
    for row in [
        Row("maskable-ppo", 1_000_000, seeds=5),
        *(Row(f"plain-{name}", 300_000, {"algo": name}) for name in ("ppo", "a2c", "dqn")),
        Row("cloned", 1, {"algo": "cloned-ppo"}),
        Row("cloned-ppo", 500_000, {"algo": "cloned-ppo"}),
        Row("league-ppo", 3_000_000, {"algo": "league-ppo"}),
        Row("assist-strategy", 250_000, {"assist": "strategy"}),
        Row("clock", 1_000_000, {"observe": "clock"}),
        Row("cloned-clock", 200_000, {"algo": "cloned-ppo", "expert": "ppo", "observe": "clock"}),
        *map(_built_in, MANAGERS),
        Row("units", 500_000, {"env": FULL_UNITS}, suites=("units-v0",)),
        Row("units-untrained", 1, {"env": FULL_UNITS}, suites=("units-v0",)),
        _built_in("random", (*FULL_SUITES, "units-v0")),
        _micro("marines-3", 3_000_000),
        _micro("protoss-5", 1_000_000),
        _micro("kiting", 1_000_000),
        *(_built_in(name, ("micro-v0",)) for name in ("no-overkill", "kiter", *SEARCHES)),
    ]
}


def train_rows(rows: Sequence[Row], out: Path, jobs: int) -> None:
    from rts_baselines.training.seeds import seeded, train_all

    runs: dict[Path, RunConfig] = {}
    for row in rows:
        keywords: dict[str, Any] = {
            _KEYWORDS.get(name, name): [value] if name in _LISTS else value
            for name, value in row.options.items()
        }
        config = configure(budget=Budget(steps=row.steps), **keywords)
        runs |= seeded(config, row.seeds, out / row.name)
    train_all(runs, jobs)


def play_rows(
    rows: Sequence[Row], suites: Sequence[str], out: Path, games: int | None, jobs: int
) -> None:
    """Play each row's share of these suites, unless it has played at least as many games."""
    for row in rows:
        for folder, suite, played in results(row, out):
            wanted = games or SUITES[suite].games
            if suite in suites and not (played and played[0].games >= wanted):
                print(f"{row.name}, {folder.name}: playing {suite}.", file=sys.stderr)
                agent, scenario = folder if row.steps else row.name, row.options.get("scenario")
                scenarios = [scenario] if scenario else None
                terms = {"games": wanted, "scenarios": scenarios, "jobs": jobs}
                set_aside(report_paths(folder, suite), folder)
                evaluate_into(folder, suite, agent, suite, **terms)


def results(row: Row, out: Path) -> Iterator[tuple[Path, str, list[Score]]]:
    """Each seed's folder and suite, with the summaries of its matches if it has been played."""
    for folder in row.folders(out):
        for suite in row.suites:
            path = folder / f"{suite}.json"
            yield folder, suite, read_scores(path) if _is_current(path) else []


def _is_current(path: Path) -> bool:
    if not path.exists():
        return False
    if (revision := read_summary(path).agents_revision) != AGENTS_REVISION:
        print(f"{path} is left out: it is of revision {revision} of the agents.", file=sys.stderr)
    return revision == AGENTS_REVISION
