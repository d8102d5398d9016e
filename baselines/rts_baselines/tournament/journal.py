"""The games played so far, in a file that a tournament resumes from however it was stopped.

It is JSON Lines: a header, and then a line for each game, appended as the game's job comes in.
"""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

from rts_baselines.tournament.records import Game, Terms
from rts_gym.files import Strict, validated, write_atomically

JOURNAL_FILE = "journal.jsonl"
MAX_JOURNAL_BYTES = 1_000_000_000

_START_AGAIN = "choose another folder, or add --force to start again"


class _Header(Strict):
    format_version: Literal[1]
    terms: Terms


def open_journal(path: Path, terms: Terms, start_again: bool) -> list[Game]:
    """The games in it. Afterwards the file exists and ends with a whole line."""
    games = _read(path, terms) if path.exists() and not start_again else []
    write_atomically(path, _lines([_Header(format_version=1, terms=terms), *games]))
    return games


def append_games(path: Path, games: Sequence[Game]) -> None:
    with path.open("ab") as file:
        file.write(_lines(games))


def _lines(records: Sequence[Strict]) -> bytes:
    return "".join(f"{record.model_dump_json()}\n" for record in records).encode()


def _read(path: Path, terms: Terms) -> list[Game]:
    if (size := path.stat().st_size) > MAX_JOURNAL_BYTES:
        raise ValueError(f"{path}: {size:,} bytes is over the limit of {MAX_JOURNAL_BYTES:,}")
    lines = path.read_bytes().split(b"\n")
    found: list[tuple[Any, str]] = []
    for number, line in enumerate(lines, start=1):
        try:
            if line.strip():
                found.append((json.loads(line), f"{path}, line {number}"))
        except (ValueError, RecursionError):
            was_cut_short = number == len(lines) and found  # by the end of its writer
            if not was_cut_short:
                raise ValueError(f"{path}, line {number} is not JSON: {_START_AGAIN}") from None
    if found:
        _check_terms(validated(_Header, *found[0]).terms, terms, path)
    return [validated(Game, *each) for each in found[1:]]


def _check_terms(found: Terms, wanted: Terms, path: Path) -> None:
    for key, value in found:
        if value != getattr(wanted, key):
            raise ValueError(
                f"{path.parent} holds a tournament with {key} {value!r}, "
                f"not {getattr(wanted, key)!r}: {_START_AGAIN}"
            )
