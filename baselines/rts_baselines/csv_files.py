"""CSV files in which users' text stays text: a spreadsheet never takes a name for a formula."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

from rts_gym.files import write_atomically

_GUARD = "'"
# With the guard itself, so that reading can tell a guard from the text's own first character.
_NEEDS_GUARD = ("=", "+", "-", "@", "\t", "\r", "\n", " ", _GUARD)


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(header)
    writer.writerows(map(_guarded, rows))
    write_atomically(path, text.getvalue().encode(errors="replace"))


def read_csv(path: Path) -> list[list[str]]:
    """The rows below the header, with their text as it was given to `write_csv`."""
    with path.open(newline="", encoding="utf-8") as file:
        try:
            return [[cell.removeprefix(_GUARD) for cell in row] for row in csv.reader(file)][1:]
        except (csv.Error, UnicodeDecodeError) as error:
            raise ValueError(f"{path}: {error}") from None


def _guarded(row: Iterable[object]) -> list[object]:
    return [
        _GUARD + cell if isinstance(cell, str) and cell.startswith(_NEEDS_GUARD) else cell
        for cell in row
    ]
