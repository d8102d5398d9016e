"""The pairings of an unfinished evaluation, so that the same command can go on from there."""

import functools
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal

from pydantic import Field, PositiveInt

from rts_baselines.digests import agent_digest, digest, is_code
from rts_baselines.evaluation.suites import Trial
from rts_baselines.journal import read_journal, write_journal
from rts_baselines.matches import Match, Player, Venue
from rts_gym import __version__
from rts_gym.files import FilePath, Strict
from rts_gym.game.revision import AGENTS_REVISION
from rts_gym.game.splits import Split


class _Header(Strict):
    format_version: Literal[1, 2]
    agents_revision: PositiveInt = 1  # version 1 has none


class _Played[Record](Strict):
    key: str  # a hash of all that the games depend on
    agent: Player
    opponent: Player
    records: list[Record] = Field(min_length=1)
    seconds: float


class Checkpoints:
    """Only agents that are built in or stored as data can be known again."""

    def __init__(self, path: Path, venue: Venue, games: int, split: Split) -> None:
        self._path, self._venue = path, venue
        self._terms = __version__, venue.rules.digest, games, split
        self._entry: type[_Played[Any]] = _Played[venue.record_type]  # type: ignore[name-defined]
        header, played = read_journal(path, _Header, self._entry)
        if header and header.agents_revision != AGENTS_REVISION:
            print(
                f"{path} has games against revision {header.agents_revision} of the built-in "
                f"agents. They are played again, against revision {AGENTS_REVISION}.",
                file=sys.stderr,
            )
            played = []
        self._known = {each.key: each for each in played}

    def once(self, agent: FilePath, trial: Trial, play: Callable[[], Match]) -> Callable[[], Match]:
        """`play`, unless the journal has its match. The agents' files are hashed now."""
        if is_code(agent) or is_code(trial.opponent):  # it may read any file, such as new weights
            return play
        places = (part for place in trial.places for part in self._venue.contents(place))
        sides = agent_digest(agent), agent_digest(trial.opponent)
        key = digest([repr((self._terms, agent, trial, sides)).encode(), *places])
        return functools.partial(self._match, key, play)

    def _match(self, key: str, play: Callable[[], Match]) -> Match:
        if old := self._known.get(key):
            print(f"{old.agent.name} has already played {old.opponent.name}.", file=sys.stderr)
            return self._venue.match_type(old.agent, old.opponent, old.records, old.seconds)
        match = play()
        self._known[key] = self._entry(key=key, **vars(match))
        header = _Header(format_version=2, agents_revision=AGENTS_REVISION)
        write_journal(self._path, header, list(self._known.values()))
        return match
