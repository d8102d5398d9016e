"""CSV files in which users' text stays text: a spreadsheet never takes a name for a formula."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from rts_gym.errors import InputError
from rts_gym.files import write_atomically

_GUARD = "'"
# With the guard itself, so that reading can tell a guard from the text's own first character.
_NEEDS_GUARD = ("=", "+", "-", "@", "\t", "\r", "\n", " ", _GUARD)


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    write_atomically(path, csv_lines([header]) + csv_lines(rows))


def csv_lines(rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(map(_guarded, rows))
    return text.getvalue().encode(errors="replace")


def csv_rows(path: Path) -> Iterator[tuple[list[str], int]]:
    """Each row that `csv_lines` added to a file, with the offset of its end. A last row that its
    writer did not live to finish is left out."""
    with path.open("rb") as file:
        lines = (line.decode(errors="replace") for line in file if line.endswith(b"\n"))
        for row in _rows(lines, path):
            yield row, file.tell()


def spreadsheet_rows(path: Path, columns: Sequence[str]) -> Iterator[dict[str, str]]:
    """These columns of a file of any size, whose cells are parted by commas, semicolons or tabs."""
    with path.open("rb") as start:
        encoding = json.detect_encoding(start.read(4))
    with path.open(encoding=encoding, errors="replace") as file:
        first = next((line for line in file if columns[0] in line), "")
        delimiter = max(",;\t", key=first.count)
        header = [name.strip() for name in next(_rows([first], path, delimiter), [])]
        if missing := [name for name in columns if name not in header]:
            raise InputError(f"{path}: the header lacks {', '.join(missing)}")
        for row in _rows(file, path, delimiter):
            cells = dict(zip(header, row, strict=False))
            yield {name: cells.get(name, "") for name in columns}


def _rows(lines: Iterable[str], path: Path, delimiter: str = ",") -> Iterator[list[str]]:
    reader = csv.reader(lines, delimiter=delimiter)
    try:
        for row in reader:
            if "".join(row).strip():
                yield [cell.removeprefix(_GUARD) for cell in row]
    except csv.Error as error:
        raise InputError(f"{path}, line {reader.line_num}: {error}") from None


def _guarded(row: Iterable[object]) -> list[object]:
    return [
        _GUARD + cell if isinstance(cell, str) and cell.startswith(_NEEDS_GUARD) else cell
        for cell in row
    ]
