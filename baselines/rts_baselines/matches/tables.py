"""Matches as tables for the terminal."""

from collections.abc import Iterable, Sequence

from rich.console import Group
from rich.text import Text

from rts_baselines.matches.results import Match, Player
from rts_baselines.tables import table


def match_table(match: Match) -> Group:
    details = (
        "Games won from seat 0: {wins_by_seat[0]}; from seat 1: {wins_by_seat[1]}.\n"
        "A mean game: {mean_ticks:,.0f} ticks, {mean_units:.1f} units on both sides, "
        "{mean_units_lost:.1f} of its own lost."
    )
    return Group(
        Text(f"{len(match.records)} games in {match.seconds:.1f} s"),
        "",
        scores_table([match]),
        Text(details.format(**match.summary())),
        *_first_attacks(match),
    )


def _first_attacks(match: Match) -> Iterable[Text]:
    if ticks := match.first_attack_ticks:
        times = ", ".join(
            f"{player.name} {'never' if tick is None else f'at tick {tick:,.0f}'}"
            for player, tick in zip((match.agent, match.opponent), ticks, strict=True)
        )
        yield Text(f"Median first attack: {times}.")


def scores_table(matches: Sequence[Match]) -> Group:
    """A line for each opponent, and below it one for each agent that played it."""
    rows: list[Sequence[object]] = []
    for opponent in dict.fromkeys(match.opponent for match in matches):
        rows.append(_terms("vs ", opponent))
        rows += [_score(match) for match in matches if match.opponent == opponent]
    headers = ["Agent", "Vision", "Control", "Period", "W-D-L", "Win rate", "95% interval"]
    notes = "Period: ticks between decisions. W-D-L: games won, drawn and lost."
    return Group(table(headers, rows), "", notes, *_illegal_action_rates(matches))


def _terms(prefix: str, player: Player) -> tuple[object, ...]:
    return prefix + player.name, player.vision, player.control, player.period


def _score(match: Match) -> tuple[object, ...]:
    low, high = match.interval
    return (
        *_terms("  ", match.agent),
        "-".join(str(match.count(outcome)) for outcome in ("win", "draw", "loss")),
        f"{match.win_rate:.1%}",
        f"{100 * low:.1f}-{high:.1%}",
    )


def _illegal_action_rates(matches: Sequence[Match]) -> Iterable[Text]:
    """Only macro actions have masks to break."""
    for agent in dict.fromkeys(match.agent for match in matches if match.agent.control == "macro"):
        own = [match for match in matches if match.agent == agent]
        illegal = sum(match.illegal_actions for match in own)
        rate = illegal / sum(match.decisions for match in own)
        yield Text(f"Illegal actions by {agent.name}: {illegal:,} ({rate:.1%} of its decisions).")
