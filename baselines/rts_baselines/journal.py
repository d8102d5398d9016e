"""Work done so far, in a file that a command resumes from however it was stopped.

It is JSON Lines: a header, and then a line for each piece of work, appended as it is finished.
"""

import json
from collections.abc import Sequence
from pathlib import Path

from rts_gym.errors import InputError
from rts_gym.files import Strict, parse_json, read_text, validated, write_atomically

MAX_JOURNAL_BYTES = 1_000_000_000


def read_journal[Header: Strict, Entry: Strict](
    path: Path, header: type[Header], entry: type[Entry]
) -> tuple[Header | None, list[Entry]]:
    """Without a last line that its writer did not live to finish. No header means no work."""
    if not path.exists():
        return None, []
    if (size := path.stat().st_size) > MAX_JOURNAL_BYTES:
        raise InputError(f"{path}: {size:,} bytes is over the limit of {MAX_JOURNAL_BYTES:,}")
    lines, found = read_text(path, size).split("\n"), []
    for number, line in enumerate(lines, start=1):
        source = f"{path}, line {number}"
        try:
            if line.strip():
                found.append((parse_json(line, source), source))
        except InputError as error:
            was_cut_short = number == len(lines) and found
            if not was_cut_short:
                raise InputError(f"{error}; remove that line, and its work is done again") from None
    if not found:
        return None, []
    return validated(header, *found[0]), [validated(entry, *each) for each in found[1:]]


def write_journal(path: Path, header: Strict, entries: Sequence[Strict]) -> None:
    """Do so before appending, so that no line is joined to one that was cut short."""
    write_atomically(path, _lines([header, *entries]))


def append_to_journal(path: Path, entries: Sequence[Strict]) -> None:
    with path.open("ab") as file:
        file.write(_lines(entries))


def _lines(records: Sequence[Strict]) -> bytes:
    """In ASCII, so that a line cannot be cut short in the middle of a letter."""
    lines = (json.dumps(each.model_dump(mode="json"), separators=(",", ":")) for each in records)
    return "".join(f"{line}\n" for line in lines).encode()
