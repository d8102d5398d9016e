"""What a match found."""

import math
import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from rts_gym.game.match import GameRecord


class Player(NamedTuple):
    """The terms on which an agent plays, without which its win rate means little."""

    name: str
    vision: str
    control: str
    period: int  # ticks between decisions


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
