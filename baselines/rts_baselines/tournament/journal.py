"""A tournament's journal: its terms, and then each game as its job comes in."""

from pathlib import Path
from typing import Literal

from rts_baselines.journal import read_journal, write_journal
from rts_baselines.tournament.records import Game, Terms
from rts_gym.errors import InputError
from rts_gym.files import Strict

JOURNAL_FILE = "journal.jsonl"
# These are a part of each agent's version, so after an upgrade its games are played again.
_IN_VERSIONS = "rts_gym_version", "agents_revision"


class _Header(Strict):
    format_version: Literal[1, 2]
    terms: Terms


def open_journal(path: Path, terms: Terms, start_again: bool) -> list[Game]:
    """The games in it. Afterwards more can be appended."""
    header, games = (None, []) if start_again else read_journal(path, _Header, Game)
    for key, value in header.terms if header else ():
        if key not in _IN_VERSIONS and value != getattr(terms, key):
            raise InputError(
                f"{path} holds a tournament with {key} {value!r}, "
                f"not {getattr(terms, key)!r}: choose another folder, or add --force to start again"
            )
    write_journal(path, _Header(format_version=2, terms=terms), games)
    return games
