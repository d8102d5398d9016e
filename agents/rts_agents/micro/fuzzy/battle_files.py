"""Read a user's battles from a CSV file with a row for each army."""

import csv
import io
import itertools
import re
from collections.abc import Iterator

import numpy as np
from pydantic import Field, create_model

from rts_agents.micro.fuzzy.battles import Battles
from rts_gym.arena.units import PROTOSS
from rts_gym.errors import InputError
from rts_gym.files import FilePath, read_text, validated

COLUMNS = ("battle", *PROTOSS, "score")
DELIMITERS = ",;\t"

_AMOUNT = Field(ge=0, le=1e9, allow_inf_nan=False)
_Amounts = create_model("Amounts", **dict.fromkeys(COLUMNS[1:], (float, _AMOUNT)))  # type: ignore[call-overload]
# Not "1,200", which may as well mean 1200.
_DECIMAL_COMMA = re.compile(r"(?![1-9]\d{0,2},\d{3}$)\d+,\d+")
_THOUSANDS_POINT = re.compile(r"[1-9]\d{0,2}\.\d{3}")
_TOTAL = re.compile(r"(grand |sub)?totals?:?|sum:?")


def read_battles(path: FilePath) -> Battles:
    """Raises an InputError that names the file, the row and the cause."""
    lines = io.StringIO(read_text(path)).readlines()
    skipped, delimiter = _find_header(lines, path)
    (place, header), *rows = _rows(lines, skipped, delimiter, path)
    columns = _columns(header, place)
    named = [(place, _named_cells(columns, cells, place)) for place, cells in rows]
    figures = [cell for _, row in named for name, cell in row.items() if name != "battle"]
    doubts_points = _may_have_thousands_points(figures, delimiter)
    battles: dict[str, int] = {}
    numbers, amounts = [], []
    for place, row in named:
        battle = row.pop("battle", "").casefold()
        if _TOTAL.fullmatch(battle):
            raise InputError(f"{place}: {battle!r} is no army: remove the row of totals")
        numbers.append(battles.setdefault(battle or place, len(battles)))
        amounts.append(_amounts(row, place, doubts_points))
    table = np.array(amounts).reshape(-1, len(PROTOSS) + 1)
    return Battles(table[:, :-1], table[:, -1], np.array(numbers, np.int64), str(path))


def _rows(
    lines: list[str], skipped: int, delimiter: str, path: FilePath
) -> Iterator[tuple[str, list[str]]]:
    """The place and cells of the header, and then of each row below it that is not blank."""
    reader = csv.reader(lines[skipped:], delimiter=delimiter, skipinitialspace=True, strict=True)
    number = skipped
    try:
        for number, row in enumerate(reader, start=skipped + 1):
            if any(cells := [cell.strip() for cell in row]):
                yield f"{path}, row {number}", cells
    except csv.Error as error:
        raise InputError(f"{path}, row {number + 1}: {error}") from None


def _find_header(lines: list[str], path: FilePath) -> tuple[int, str]:
    """The first line that names a score and a unit type, and its delimiter."""
    for number, line in enumerate(lines):
        for delimiter in DELIMITERS:
            names = set(map(_column_name, line.split(delimiter)))
            if "score" in names and not names.isdisjoint(PROTOSS):
                return number, delimiter
    raise InputError(f"{path}: no row names the columns: score, and some of {', '.join(PROTOSS)}")


def _column_name(cell: str) -> str:
    return "_".join(cell.replace('"', "").replace("-", " ").lower().split())


def _columns(header: list[str], place: str) -> list[str]:
    """An unknown column is an error: it may be a misspelt type, or a type without a measure."""
    columns = list(map(_column_name, header))
    for name in filter(None, columns):
        if name not in COLUMNS:
            raise InputError(
                f"{place}: the column {name[:60]!r} is not one of {', '.join(COLUMNS)}"
            )
        if columns.count(name) > 1:
            raise InputError(f"{place}: the column {name!r} appears twice")
    while not columns[-1]:
        columns.pop()
    return columns


def _named_cells(columns: list[str], cells: list[str], place: str) -> dict[str, str]:
    if len(cells) < len(columns):
        raise InputError(f"{place}: {len(cells)} cells under a header of {len(columns)}")
    pairs = list(itertools.zip_longest(columns, cells))
    if stray := [cell for name, cell in pairs if cell and not name]:
        raise InputError(f"{place}: {stray[0][:60]!r} is in a column without a name")
    return {name: cell for name, cell in pairs if name}


def _may_have_thousands_points(cells: list[str], delimiter: str) -> bool:
    """Where commas are decimal, spreadsheets write 1250 as 1.250, and part cells in other ways."""
    if any(map(_DECIMAL_COMMA.fullmatch, cells)):
        return True
    pointed = (cell for cell in cells if "." in cell)
    return delimiter != "," and all(map(_THOUSANDS_POINT.fullmatch, pointed))


def _amounts(row: dict[str, str], place: str, doubts_points: bool) -> list[float]:
    """Each type's health, which is 0 if its cell is blank or it has no column, then the score."""
    given = {
        name: _with_point(cell, f"{place}: {name}", doubts_points)
        for name, cell in row.items()
        if cell
    }
    amounts = validated(_Amounts, dict.fromkeys(PROTOSS, "0") | given, place)
    return [getattr(amounts, name) for name in COLUMNS[1:]]


def _with_point(number: str, place: str, doubts_points: bool) -> str:
    may_part_thousands = "," in number and not _DECIMAL_COMMA.fullmatch(number)
    if may_part_thousands or ("." in number and doubts_points):
        raise InputError(
            f"{place}: {number[:60]!r} is ambiguous: "
            "use commas between cells, decimal points, and no thousands separator"
        )
    return number.replace(",", ".")
