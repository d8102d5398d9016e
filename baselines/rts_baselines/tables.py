"""Tables for the terminal, and their cells."""

import statistics
from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console, RenderableType
from rich.table import Column, Table
from rich.text import Text


def table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> Table:
    """Cells are shown as they are: users' names are never read as markup, nor cut short."""
    columns = (Column(header, overflow="fold") for header in headers)
    result = Table(
        *columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True
    )
    for row in rows:
        result.add_row(*(Text(str(cell)) for cell in row))
    return result


def as_text(*parts: RenderableType) -> str:
    console = Console(color_system=None)
    with console.capture() as captured:
        console.print(*parts)
    return "\n".join(line.rstrip() for line in captured.get().splitlines())


def percent(rate: float, interval: Sequence[float], gap: str = "% ") -> str:
    """A rate and its interval, as in `73.5% (67-79)`."""
    low, high = interval
    return f"{100 * rate:.3g}{gap}({100 * low:.0f}-{100 * high:.0f})"


def spread(win_rates: Sequence[float]) -> str:
    """The mean and the standard deviation, in per cent."""
    return f"{100 * statistics.fmean(win_rates):.1f} ± {100 * statistics.stdev(win_rates):.1f}"
