"""Results as tables for the terminal."""

import statistics
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from rich import box
from rich.console import Console, Group, RenderableType
from rich.table import Column, Table
from rich.text import Text

if TYPE_CHECKING:
    from rts_baselines.results import Evaluation, Match, Player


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


def rate_with_interval(match: "Match") -> str:
    low, high = match.interval
    return f"{100 * match.win_rate:.3g}% ({100 * low:.0f}-{100 * high:.0f})"


def spread(win_rates: Sequence[float]) -> str:
    """The mean and the standard deviation, in per cent."""
    return f"{100 * statistics.fmean(win_rates):.1f} ± {100 * statistics.stdev(win_rates):.1f}"


def evaluation_table(evaluation: "Evaluation") -> Group:
    suite = evaluation.suite if evaluation.standard else f"A variant of {evaluation.suite}"
    games = f"{len(evaluation.matches[0].records)} {evaluation.split} games a row"
    title = Text(f"{suite}: {games}, rules {evaluation.rules_digest}")
    return Group(title, "", _scores(evaluation.matches))


def match_table(match: "Match") -> Group:
    details = (
        "Games won from seat 0: {wins_by_seat[0]}; from seat 1: {wins_by_seat[1]}.\n"
        "A mean game: {mean_ticks:,.0f} ticks, {mean_units:.1f} units on both sides, "
        "{mean_units_lost:.1f} of its own lost."
    )
    return Group(
        Text(f"{len(match.records)} games in {match.seconds:.1f} s"),
        "",
        _scores([match]),
        Text(details.format(**match.summary())),
        *_first_attacks(match),
    )


def _first_attacks(match: "Match") -> Iterable[Text]:
    if ticks := match.first_attack_ticks:
        times = ", ".join(
            f"{player.name} {'never' if tick is None else f'at tick {tick:,.0f}'}"
            for player, tick in zip((match.agent, match.opponent), ticks, strict=True)
        )
        yield Text(f"Median first attack: {times}.")


def _scores(matches: Sequence["Match"]) -> Group:
    """A line for each opponent, and below it one for each agent that played it."""
    rows: list[Sequence[object]] = []
    for opponent in dict.fromkeys(match.opponent for match in matches):
        rows.append(_terms("vs ", opponent))
        rows += [_score(match) for match in matches if match.opponent == opponent]
    headers = ["Agent", "Vision", "Control", "Period", "W-D-L", "Win rate", "95% interval"]
    notes = "Period: ticks between decisions. W-D-L: games won, drawn and lost."
    return Group(table(headers, rows), "", notes, *_illegal_action_rates(matches))


def _terms(prefix: str, player: "Player") -> tuple[object, ...]:
    return prefix + player.name, player.vision, player.control, player.period


def _score(match: "Match") -> tuple[object, ...]:
    low, high = match.interval
    return (
        *_terms("  ", match.agent),
        "-".join(str(match.count(outcome)) for outcome in ("win", "draw", "loss")),
        f"{match.win_rate:.1%}",
        f"{100 * low:.1f}-{high:.1%}",
    )


def _illegal_action_rates(matches: Sequence["Match"]) -> Iterable[Text]:
    """Only macro actions have masks to break."""
    for agent in dict.fromkeys(match.agent for match in matches if match.agent.control == "macro"):
        own = [match for match in matches if match.agent == agent]
        illegal = sum(match.illegal_actions for match in own)
        rate = illegal / sum(match.decisions for match in own)
        yield Text(f"Illegal actions by {agent.name}: {illegal:,} ({rate:.1%} of its decisions).")
