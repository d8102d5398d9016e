"""What a tournament found: a ranking, every pairing's result, and the forfeits."""

import collections
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from rich.console import Group
from rich.text import Text

from rts_baselines.matches import Player, wilson_interval
from rts_baselines.tables import as_text, table
from rts_baselines.tournament.ratings import Table, rate
from rts_baselines.tournament.records import Fault, Game, Terms

FORMAT_VERSION = 1


class Standing(NamedTuple):
    rank: int
    agent: str
    rating: float
    rating_low: float
    rating_high: float
    wins: int
    draws: int
    losses: int
    forfeits: int  # among its losses
    vision: str
    control: str
    period: int


class Pairing(NamedTuple):
    """From the agent's side."""

    agent: str
    opponent: str
    wins: int
    draws: int
    losses: int
    score: float  # a draw is half a win
    win_rate: float  # a draw is not a win
    win_rate_low: float
    win_rate_high: float


class Offence(NamedTuple):
    """A forfeited game, from the side that forfeited."""

    agent: str
    opponent: str
    game: int
    place: str
    seed: int
    seat: int
    fault: Fault
    traceback: str


class Standings:
    """Printing it gives the ranking."""

    def __init__(self, terms: Terms, players: Sequence[Player], games: Sequence[Game]) -> None:
        self.terms, self.games = terms, games
        self.offences = _offences(games)
        rounds = score_rounds(games, [player.name for player in players])
        wins, draws = (rounds == 1).sum(axis=0), (rounds == 0.5).sum(axis=0)
        forfeits = collections.Counter(offence.agent for offence in self.offences)
        ratings = rate(rounds)
        order = sorted(range(len(players)), key=lambda row: -ratings[row].value)
        self.ranking = [
            Standing(
                1 + sum(other.value > ratings[row].value for other in ratings),
                players[row].name,
                *ratings[row],
                *_record(wins[row].sum(), draws[row].sum(), wins[:, row].sum()),
                forfeits[players[row].name],
                *players[row][1:],
            )
            for row in order
        ]
        self.pairings = [
            _pairing(
                players[i].name, players[j].name, *_record(wins[i, j], draws[i, j], wins[j, i])
            )
            for i in order
            for j in order
            if i != j
        ]

    @property
    def title(self) -> str:
        terms, games = self.terms, 2 * len(self.games) // len(self.pairings)
        where = "on" if terms.game == "full" else "in the arena's"
        return (
            f"{len(self.ranking)} agents {where} {', '.join(terms.places)}: {games} {terms.split} "
            f"games a pairing, seed {terms.seed}, rules {terms.rules_digest}"
        )

    def summary(self) -> dict[str, Any]:
        return {
            "format_version": FORMAT_VERSION,
            **self.terms.model_dump(mode="json"),
            "games": len(self.games),
            "ratings": [standing._asdict() for standing in self.ranking],
            "cross_play": [pairing._asdict() for pairing in self.pairings],
            "forfeits": [offence._asdict() for offence in self.offences],
        }

    def __rich__(self) -> Group:
        headers = ["Rank", "Agent", "Vision", "Rating", "95% interval", "W-D-L", "Forfeits"]
        rows = (
            (
                *(each.rank, each.agent, each.vision),
                f"{each.rating:.0f}",
                f"{each.rating_low:.0f} to {each.rating_high:.0f}",
                f"{each.wins}-{each.draws}-{each.losses}",
                each.forfeits or "",
            )
            for each in self.ranking
        )
        return Group(Text(self.title), "", table(headers, rows))

    def __str__(self) -> str:
        return as_text(self)


def score_rounds(games: Sequence[Game], names: Sequence[str]) -> Table:
    """Scores as [the game's number, agent, opponent]."""
    rows = {name: row for row, name in enumerate(names)}
    rounds = np.zeros((1 + max(game.number for game in games), len(names), len(names)))
    for game in games:
        first, second = (rows[name] for name in game.agents)
        score = 0.5 if game.winner is None else 1 - game.winner
        rounds[game.number, first, second], rounds[game.number, second, first] = score, 1 - score
    return rounds


def _record(wins: Any, draws: Any, losses: Any) -> tuple[int, int, int]:
    return int(wins), int(draws), int(losses)


def _pairing(agent: str, opponent: str, wins: int, draws: int, losses: int) -> Pairing:
    games = wins + draws + losses
    rates = (wins + draws / 2) / games, wins / games, *wilson_interval(wins, games)
    return Pairing(agent, opponent, wins, draws, losses, *rates)


def _offences(games: Sequence[Game]) -> list[Offence]:
    return [
        Offence(
            agent=game.agents[forfeit.seat],
            opponent=game.agents[1 - forfeit.seat],
            game=game.number,
            place=game.place,
            seed=game.seed,
            seat=forfeit.seat,
            fault=forfeit.fault,
            traceback=forfeit.traceback,
        )
        for game in games
        if (forfeit := game.forfeit)
    ]
