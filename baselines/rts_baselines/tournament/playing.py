"""Admit entrants and play their games: in this process, or apart if they run a user's code."""

import contextlib
import functools
import random
import sys
from collections.abc import Callable, Sequence
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from rts_baselines.results import Player
from rts_baselines.tournament.entrants import Entrant
from rts_baselines.tournament.records import Ending, Forfeit, Game, Limits, Seat, printable
from rts_baselines.tournament.referee import ask_referee
from rts_baselines.tournament.venues import Start, Venue, digest
from rts_baselines.tournament.watch import Watch, run_watched

SEATS: tuple[Seat, Seat] = 0, 1

_warmed: set[tuple[str, str]] = set()  # in a referee: games, and agents of theirs


class Contestant(NamedTuple):
    entrant: Entrant
    player: Player
    files_digest: str
    version: str  # of all that its results depend on, besides the terms
    failure: Forfeit | None = None  # to load, with which it forfeits every game


class Block(NamedTuple):
    """Some games of two agents in the same seats: one job."""

    sides: tuple[Contestant, Contestant]
    starts: dict[int, Start]  # by the game's number

    def games(self, results: Sequence[Ending | Forfeit]) -> list[Game]:
        first, second = self.sides
        return [
            Game(
                agents=(first.player.name, second.player.name),
                versions=(first.version, second.version),
                number=number,
                place=printable(place),
                seed=seed,
                **_outcome(result),
            )
            for (number, (place, seed)), result in zip(self.starts.items(), results, strict=True)
        ]

    def walkover(self) -> Forfeit | None:
        """The forfeit of a side that cannot be loaded."""
        for seat, side in enumerate(self.sides):
            if side.failure:
                return side.failure.model_copy(update={"seat": seat})
        return None


def admit(entrant: Entrant, venue: Venue, limits: Limits) -> Contestant:
    """Load it once. An exception is bad input if it was asked for, and else a forfeit."""
    files = entrant.files_digest()
    if entrant.runs_code:
        task = functools.partial(_inspect, entrant, venue)
        found = ask_referee(functools.partial(run_watched, task, limits))
    else:
        found = _rehearse(entrant, venue)
    if not isinstance(found, Forfeit):
        player, source = found
        facts = files, source, limits.model_dump_json() if entrant.runs_code else ""
        version = digest(fact.encode() for fact in facts)
        return Contestant(entrant, player._replace(name=entrant.name), files, version)
    if found.fault == "raised" and not entrant.was_found:
        cause = found.traceback.splitlines()[-1] if entrant.runs_code else found.traceback
        raise ValueError(f"cannot load the agent {entrant.choice!r}: {cause}")
    return Contestant(entrant, Player(entrant.name, "", "", 0), files, "unloadable", found)


def play_block(venue: Venue, limits: Limits, block: Block) -> list[Game]:
    entrants, starts = [side.entrant for side in block.sides], list(block.starts.values())
    for side in block.sides:
        if side.entrant.files_digest() != side.files_digest:
            raise ValueError(
                f"{side.entrant.choice} has changed since the tournament began, or a worker "
                f"does not have it in {Path.cwd()}"
            )
    if any(entrant.runs_code for entrant in entrants):
        request = functools.partial(_play_apart, venue, limits, entrants, starts)
        return block.games(ask_referee(request))
    return block.games(venue.play([entrant.load(venue) for entrant in entrants], starts))


def _outcome(result: Ending | Forfeit) -> dict[str, Any]:
    if isinstance(result, Forfeit):
        return {"winner": 1 - result.seat, "cause": "forfeit", "forfeit": result}
    return result._asdict()


def _rehearse(entrant: Entrant, venue: Venue) -> tuple[Player, str] | Forfeit:
    try:
        agent = entrant.load(venue)
        venue.rehearse(agent)
    except (ValueError, OSError) as error:
        return Forfeit.of(0, "raised", str(error))
    return venue.player(agent), ""


def _inspect(entrant: Entrant, venue: Venue, watch: Watch) -> tuple[Player, str]:
    """Its terms, and for `module:attr` a hash of the module, which only importing it finds."""
    _seed_libraries(0)
    player = venue.player(watch.timed(0, entrant.load, False)(venue))
    module = sys.modules.get(entrant.choice.rpartition(":")[0])
    source = getattr(module, "__file__", None)
    terms = printable(str(player.vision)), printable(str(player.control)), int(player.period)
    return Player("", *terms), digest([Path(source).read_bytes()]) if source else ""


def _play_apart(
    venue: Venue,
    limits: Limits,
    entrants: Sequence[Entrant],
    starts: Sequence[Start],
    caller: Connection,
) -> list[Ending | Forfeit]:
    """In the referee. What is loaded here is loaded in every copy of it."""
    venue.terms("train", 0)  # a map that this machine lacks is no agent's fault
    _once(venue, "", venue.warm_up)
    sides = [entrant if entrant.runs_code else entrant.load(venue) for entrant in entrants]
    for entrant, side in zip(entrants, sides, strict=True):
        if not entrant.runs_code:
            _once(venue, entrant.choice, functools.partial(venue.rehearse, side))
    games = (functools.partial(_play_watched, venue, sides, start) for start in starts)
    return [run_watched(game, limits, caller) for game in games]


def _once(venue: Venue, name: str, warm_up: Callable[[], None]) -> None:
    if (venue.game, name) not in _warmed:
        warm_up()
        _warmed.add((venue.game, name))


def _play_watched(venue: Venue, sides: Sequence[Any], start: Start, watch: Watch) -> Ending:
    _seed_libraries(start[1])
    agents = list(sides)
    for seat, side in zip(SEATS, sides, strict=True):
        if isinstance(side, Entrant):
            timer = functools.partial(watch.timed, seat)
            with contextlib.chdir(Path.cwd()):  # if it leaves, the other side's files are lost
                agents[seat] = venue.timed(timer(side.load, False)(venue), timer)
    return venue.play(agents, [start])[0]


def _seed_libraries(seed: int) -> None:
    """So that an agent that draws from their global generators repeats its games."""
    random.seed(seed)
    np.random.seed(seed % 2**32)
