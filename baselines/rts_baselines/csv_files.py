"""CSV files in which users' text stays text: a spreadsheet never takes a name for a formula."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

from rts_gym.errors import InputError
from rts_gym.files import MAX_FILE_BYTES, read_text, write_atomically

_GUARD = "'"
# With the guard itself, so that reading can tell a guard from the text's own first character.
_NEEDS_GUARD = ("=", "+", "-", "@", "\t", "\r", "\n", " ", _GUARD)


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    write_atomically(path, csv_lines([header]) + csv_lines(rows))


def csv_lines(rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(map(_guarded, rows))
    return text.getvalue().encode(errors="replace")


def read_csv(path: Path, limit: int = MAX_FILE_BYTES) -> list[list[str]]:
    """The rows below the header, with their text as it was given to `write_csv`."""
    reader = csv.reader(io.StringIO(read_text(path, limit)))
    try:
        rows = [row for row in reader if "".join(row).strip()]
    except csv.Error as error:
        raise InputError(f"{path}, line {reader.line_num}: {error}") from None
    return [[cell.removeprefix(_GUARD) for cell in row] for row in rows[1:]]


def _guarded(row: Iterable[object]) -> list[object]:
    return [
        _GUARD + cell if isinstance(cell, str) and cell.startswith(_NEEDS_GUARD) else cell
        for cell in row
    ]
