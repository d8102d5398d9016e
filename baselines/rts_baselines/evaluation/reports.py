"""What a benchmark found, as a table and as files."""

import itertools
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

import pydantic
from rich.console import Group
from rich.text import Text

from rts_baselines.csv_files import write_csv
from rts_baselines.evaluation.suites import LEVELS
from rts_baselines.matches import Match, Player
from rts_baselines.matches.results import wilson_interval
from rts_baselines.matches.tables import scores_table
from rts_baselines.tables import as_text
from rts_gym import __version__
from rts_gym.files import FilePath, read_json, validated, write_json
from rts_gym.game.revision import AGENTS_REVISION
from rts_gym.game.splits import Split

FORMAT_VERSION = 2
EARLIER_RESULTS = "earlier-results"

Share = Annotated[float, pydantic.Field(ge=0, le=1, allow_inf_nan=False)]


@dataclass(frozen=True)
class Report(ABC):
    """Printing it gives its table."""

    suite: str
    split: Split
    rules_digest: str
    agent_digest: str | None = field(default=None, kw_only=True)  # of the evaluated agent's files

    @property
    @abstractmethod
    def win_rates(self) -> dict[str, float]:
        """By opponent."""

    @abstractmethod
    def rows(self) -> list[dict[str, Any]]:
        """A row per game."""

    @abstractmethod
    def __rich__(self) -> Group: ...

    def summary(self) -> dict[str, Any]:
        return {
            "format_version": FORMAT_VERSION,
            "rts_gym_version": __version__,
            "suite": self.suite,
            "split": self.split,
            "rules_digest": self.rules_digest,
            "agents_revision": AGENTS_REVISION,
            "agent_digest": self.agent_digest,
        }

    def save(self, folder: FilePath, name: str = "evaluation") -> None:
        """Write the rows as NAME.csv, and last the summary as NAME.json."""
        rows, (rows_path, summary_path) = self.rows(), report_paths(folder, name)
        Path(folder).mkdir(parents=True, exist_ok=True)
        write_csv(rows_path, list(rows[0]), (row.values() for row in rows))
        write_json(summary_path, self.summary())

    def __str__(self) -> str:
        return as_text(self)


def report_paths(folder: FilePath, name: str = "evaluation") -> tuple[Path, Path]:
    return Path(folder, f"{name}.csv"), Path(folder, f"{name}.json")


def set_aside(paths: Iterable[Path], folder: Path) -> None:
    """Move results that no longer hold into the next numbered folder of earlier results."""
    if found := [path for path in paths if path.exists()]:
        places = (folder / EARLIER_RESULTS / str(number) for number in itertools.count(1))
        place = next(place for place in places if not place.exists())
        place.mkdir(parents=True)
        for path in found:
            path.rename(place / path.name)


class LadderScore(NamedTuple):
    score: float  # the share of all games that were won
    interval: tuple[float, float]
    level: int  # it won most games against this one and each below it; 0 if there is none

    def __str__(self) -> str:
        low, high = self.interval
        return (
            f"Ladder score: {self.score:.1%} ({100 * low:.1f}-{high:.1%}). "
            f"Highest level beaten: {self.level or 'none'}."
        )


@dataclass(frozen=True)
class Evaluation(Report):
    """Matches over one list of games."""

    standard: bool  # False unless these are exactly the suite's games, opponents, rules and options
    matches: Sequence[Match]  # the evaluated agent's come first

    @property
    def win_rates(self) -> dict[str, float]:
        """The evaluated agent's, by opponent."""
        own = (match for match in self.matches if match.agent == self.matches[0].agent)
        return {match.opponent.name: match.win_rate for match in own}

    @property
    def ladder(self) -> LadderScore | None:
        """If the agent has played all the levels."""
        own = {
            each.opponent.name: each for each in self.matches if each.agent == self.matches[0].agent
        }
        if not own.keys() >= set(LEVELS):
            return None
        matches = [own[level] for level in LEVELS]
        wins, games = (
            sum(each.count("win") for each in matches),
            sum(len(each.records) for each in matches),
        )
        beaten = list(itertools.takewhile(lambda match: match.win_rate > 0.5, matches))
        return LadderScore(wins / games, wilson_interval(wins, games), len(beaten))

    def rows(self) -> list[dict[str, Any]]:
        return [
            _columns("agent", match.agent)
            | _columns("opponent", match.opponent)
            | record._asdict()
            | {"rules_digest": self.rules_digest, "agents_revision": AGENTS_REVISION}
            for match in self.matches
            for record in match.records
        ]

    def summary(self) -> dict[str, Any]:
        results = [match.summary() for match in self.matches]
        ladder = {"ladder": self.ladder._asdict()} if self.ladder else {}
        return super().summary() | {"standard": self.standard, **ladder, "results": results}

    def __rich__(self) -> Group:
        suite = self.suite if self.standard else f"A variant of {self.suite}"
        games = f"{len(self.matches[0].records)} {self.split} games a row"
        title = Text(f"{suite}: {games}, rules {self.rules_digest}, agents r{AGENTS_REVISION}")
        return Group(
            title, "", scores_table(self.matches), *(["", str(self.ladder)] if self.ladder else [])
        )


def _columns(side: str, player: Player) -> dict[str, Any]:
    terms = player._asdict()
    return {side: terms.pop("name")} | {f"{side}_{key}": value for key, value in terms.items()}


class _Named(pydantic.BaseModel):
    name: str


class Score(pydantic.BaseModel):
    """The part of a saved match's summary that is read again."""

    opponent: _Named
    games: pydantic.PositiveInt
    win_rate: Share
    interval: tuple[Share, Share]
    illegal_action_rate: pydantic.NonNegativeFloat


class Summary(pydantic.BaseModel):
    """What a saved result was measured on. The defaults are what version 1 leaves unsaid."""

    format_version: Literal[1, 2]
    suite: str
    split: Split
    rules_digest: str
    agents_revision: pydantic.PositiveInt = 1
    agent_digest: str | None = None
    games: pydantic.PositiveInt = pydantic.Field(  # of a pairing, or of all in classify-v0
        validation_alias=pydantic.AliasChoices("games", pydantic.AliasPath("results", 0, "games"))
    )


class _Saved(Summary):
    results: list[Score] = pydantic.Field(min_length=1)


def read_summary(path: FilePath) -> Summary:
    return validated(Summary, read_json(path), path)


def read_scores(path: FilePath) -> list[Score]:
    """From the summary that `Evaluation.save` wrote."""
    return validated(_Saved, read_json(path), path).results
