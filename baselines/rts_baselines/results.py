"""What matches and evaluations found, as figures and as files."""

import math
import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

from rts_baselines.csv_files import write_csv
from rts_baselines.tables import as_text, evaluation_table
from rts_gym.files import FilePath, write_json
from rts_gym.game.match import GameRecord
from rts_gym.game.registry import load_agent
from rts_gym.game.splits import Split

FORMAT_VERSION = 1


class Player(NamedTuple):
    """The terms on which an agent plays, without which its win rate means little."""

    name: str
    vision: str
    control: str
    period: int  # ticks between decisions

    @classmethod
    def of(cls, choice: Any) -> "Player":
        agent = load_agent(choice)
        return cls(agent.name, agent.vision, agent.control, agent.period)


@dataclass(frozen=True)
class Match:
    """Finished games, from the agent's side."""

    agent: Player
    opponent: Player
    records: Sequence[GameRecord]
    seconds: float  # spent playing, by the busiest process

    def count(self, outcome: str) -> int:
        return sum(record.outcome == outcome for record in self.records)

    @property
    def win_rate(self) -> float:
        """A draw is not a win."""
        return self.count("win") / len(self.records)

    @property
    def interval(self) -> tuple[float, float]:
        """The 95 % Wilson interval of the win rate."""
        return wilson_interval(self.count("win"), len(self.records))

    @property
    def wins_by_seat(self) -> list[int]:
        """Games won from seat 0 and from seat 1, by either side."""
        winners = [
            record.seat if record.outcome == "win" else 1 - record.seat
            for record in self.records
            if record.outcome != "draw"
        ]
        return [winners.count(0), winners.count(1)]

    @property
    def illegal_actions(self) -> int:
        return sum(record.illegal_actions for record in self.records)

    @property
    def decisions(self) -> int:
        return sum(math.ceil(record.ticks / self.agent.period) for record in self.records)

    @property
    def first_attack_ticks(self) -> tuple[float | None, ...]:
        """Each side's median, over the games in which it attacked."""
        return (
            _median(record.first_attack_tick for record in self.records),
            _median(record.opponent_first_attack_tick for record in self.records),
        )

    def summary(self) -> dict[str, Any]:
        return {
            "agent": self.agent._asdict(),
            "opponent": self.opponent._asdict(),
            "games": len(self.records),
            "wins": self.count("win"),
            "draws": self.count("draw"),
            "losses": self.count("loss"),
            "wins_by_seat": self.wins_by_seat,
            "win_rate": self.win_rate,
            "interval": list(self.interval),
            "illegal_action_rate": self.illegal_actions / max(self.decisions, 1),
            "mean_ticks": statistics.fmean(record.ticks for record in self.records),
            "mean_units": statistics.fmean(record.mean_units for record in self.records),
            "mean_units_lost": statistics.fmean(record.units_lost for record in self.records),
            "seconds": self.seconds,
        }


def wilson_interval(successes: int, trials: int) -> tuple[float, float]:
    from scipy.stats import binomtest  # slow to import, and of no use to workers

    bounds = binomtest(successes, trials).proportion_ci(method="wilson")
    return float(bounds.low), float(bounds.high)


def _median(ticks: Iterable[int | None]) -> float | None:
    known = [tick for tick in ticks if tick is not None]
    return statistics.median(known) if known else None


@dataclass(frozen=True)
class Evaluation:
    """Matches over one list of games. Printing it gives the table of win rates."""

    suite: str
    standard: bool  # False unless these are exactly the suite's games, opponents and rules
    split: Split
    rules_digest: str
    matches: Sequence[Match]  # the evaluated agent's come first

    @property
    def win_rates(self) -> dict[str, float]:
        """The evaluated agent's, by opponent."""
        own = (match for match in self.matches if match.agent == self.matches[0].agent)
        return {match.opponent.name: match.win_rate for match in own}

    def rows(self) -> list[dict[str, Any]]:
        """A row per game."""
        return [
            _columns("agent", match.agent)
            | _columns("opponent", match.opponent)
            | record._asdict()
            | {"rules_digest": self.rules_digest}
            for match in self.matches
            for record in match.records
        ]

    def summary(self) -> dict[str, Any]:
        return {
            "format_version": FORMAT_VERSION,
            "rts_gym_version": version("rts-gym"),
            "suite": self.suite,
            "standard": self.standard,
            "split": self.split,
            "rules_digest": self.rules_digest,
            "results": [match.summary() for match in self.matches],
        }

    def save(self, folder: FilePath, name: str = "evaluation") -> None:
        """Write the rows as NAME.csv and the summary as NAME.json."""
        rows = self.rows()
        Path(folder).mkdir(parents=True, exist_ok=True)
        write_csv(Path(folder, f"{name}.csv"), list(rows[0]), (row.values() for row in rows))
        write_json(Path(folder, f"{name}.json"), self.summary())

    def __str__(self) -> str:
        return as_text(evaluation_table(self))


def _columns(side: str, player: Player) -> dict[str, Any]:
    terms = player._asdict()
    return {side: terms.pop("name")} | {f"{side}_{key}": value for key, value in terms.items()}
