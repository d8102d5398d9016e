"""Results as tables for the terminal."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from rich import box
from rich.console import Console, Group, RenderableType
from rich.table import Column, Table
from rich.text import Text

if TYPE_CHECKING:
    from rts_baselines.evaluation import Evaluation, Player
    from rts_baselines.matches import Match


def table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> Table:
    """Cells are shown as they are: users' names are never read as markup, nor cut short."""
    columns = (Column(header, overflow="fold") for header in headers)
    result = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in rows:
        result.add_row(*(Text(str(cell)) for cell in row))
    return result


def as_text(*parts: RenderableType) -> str:
    console = Console(color_system=None)
    with console.capture() as captured:
        console.print(*parts)
    return "\n".join(line.rstrip() for line in captured.get().splitlines())


def evaluation_table(evaluation: "Evaluation") -> Group:
    suite = evaluation.suite if evaluation.standard else f"a variant of {evaluation.suite}"
    title = (
        f"{evaluation.agent.name} on {suite}: "
        f"{evaluation.split} games, rules {evaluation.rules_digest[:12]}"
    )
    players = [evaluation.agent, *(result.opponent for result in evaluation.results)]
    return Group(
        Text(title),
        "",
        _scores(evaluation.results),
        "",
        table(_TERMS, map(_terms, players)),
    )


def match_table(a: "Player", b: "Player", match: "Match") -> Group:
    summary = match.summary()
    sides = [
        (*_terms(player), "never" if tick is None else f"tick {tick:,.0f}")
        for player, tick in zip((a, b), match.first_attack_ticks, strict=True)
    ]
    details = (
        "Games won from seat 0: {wins_by_seat[0]}; from seat 1: {wins_by_seat[1]}.\n"
        "A mean game: {mean_ticks:,.0f} ticks, {mean_units:.1f} units on both sides, "
        "{mean_units_lost:.1f} of its own lost."
    )
    return Group(
        Text(f"{a.name}: {summary['games']} games in {match.seconds:.1f} s"),
        "",
        _scores([(b, match)]),
        "",
        table([*_TERMS, "Median first attack"], sides),
        "",
        Text(details.format(**summary)),
    )


_TERMS = ["Agent", "Vision", "Control", "Decides every"]


def _terms(player: "Player") -> tuple[str, ...]:
    return player.name, player.vision, player.control, f"{player.period} ticks"


def _scores(results: Iterable[tuple["Player", "Match"]]) -> Table:
    rows = [
        (
            opponent.name,
            "-".join(str(match.count(outcome)) for outcome in ("win", "draw", "loss")),
            f"{match.win_rate:.1%}",
            "{:.1%} to {:.1%}".format(*match.interval),
            f"{match.illegal_actions:,}",
        )
        for opponent, match in results
    ]
    return table(["Opponent", "Won-drawn-lost", "Win rate", "95% interval", "Illegal"], rows)
