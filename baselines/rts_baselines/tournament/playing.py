"""Admit entrants and play their games: in this process, or apart if they run a user's code."""

import contextlib
import functools
import random
from collections.abc import Callable, Mapping, Sequence
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from rts_baselines.dependencies import Files
from rts_baselines.digests import digest, files_digest, inputs_digest
from rts_baselines.matches import Fixture, Player, Venue
from rts_baselines.tournament.entrants import Entrant
from rts_baselines.tournament.records import Forfeit, Game, Limits, Seat, places_digest, printable
from rts_baselines.tournament.referee import ask_referee
from rts_baselines.tournament.timed import timed
from rts_baselines.tournament.watch import Watch, run_watched
from rts_gym import __version__
from rts_gym.arena.match import FightRecord
from rts_gym.errors import InputError, is_bad_input
from rts_gym.game.match import GameRecord
from rts_gym.game.revision import AGENTS_REVISION

SEATS: tuple[Seat, Seat] = 0, 1
WINNERS = {"win": 0, "loss": 1, "draw": None}

type Result = GameRecord | FightRecord | Forfeit  # a record is from seat 0's side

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
    fixtures: dict[int, Fixture]  # by the game's number

    def games(self, results: Sequence[tuple[Result, Files]]) -> list[Game]:
        first, second = self.sides
        return [
            Game(
                agents=(first.player.name, second.player.name),
                versions=(first.version, second.version),
                number=number,
                place=printable(place),
                seed=seed,
                files=files,
                **_outcome(result),
            )
            for (number, (place, seed, _)), (result, files) in zip(
                self.fixtures.items(), results, strict=True
            )
        ]

    def walkover(self) -> Forfeit | None:
        """The forfeit of a side that cannot be loaded."""
        for seat, side in enumerate(self.sides):
            if side.failure:
                return side.failure.model_copy(update={"seat": seat})
        return None


def admit(entrant: Entrant, venue: Venue, places: Sequence[str], limits: Limits) -> Contestant:
    """Load it once. A failure is an error if it was asked for by name, and else a forfeit."""
    files = files_digest(entrant.path)
    facts: list[object] = [__version__, AGENTS_REVISION, files]
    if entrant.runs_code:
        task = functools.partial(_inspect, entrant, venue)
        found, used = ask_referee(functools.partial(run_watched, task, limits))
        # The working folder says which files its relative paths stand for.
        facts += Path.cwd(), inputs_digest(used), limits.decision_seconds, limits.game_seconds
    else:
        found = _rehearse(entrant, venue, places)
    if isinstance(found, Player):
        version = digest([repr(facts).encode()])
        return Contestant(entrant, found._replace(name=entrant.name), files, version)
    if isinstance(found, InputError):
        if not entrant.was_found:
            raise InputError(f"cannot enter {entrant.choice!r}: {found}")
        found = Forfeit.of(0, "raised", str(found))
    elif found.fault == "raised" and not entrant.was_found:
        raise RuntimeError(f"the agent {entrant.choice!r} failed to load:\n{found.traceback}")
    return Contestant(entrant, Player(entrant.name, "", "", 0), files, "unloadable", found)


def changed_midway(name: str) -> InputError:
    return InputError(
        f"{name} has changed since the tournament began, "
        f"or a worker does not have it in {Path.cwd()}"
    )


def play_block(venue: Venue, places: Mapping[str, str], limits: Limits, block: Block) -> list[Game]:
    """`places` has the hash that each place had when the tournament began."""
    entrants, fixtures = [side.entrant for side in block.sides], list(block.fixtures.values())
    for side in block.sides:
        if files_digest(side.entrant.path) != side.files_digest:
            raise changed_midway(side.entrant.choice)
    for place in {fixture.place for fixture in fixtures}:
        if places_digest(venue, [place]) != places[place]:
            raise changed_midway(place)
    if any(entrant.runs_code for entrant in entrants):
        request = functools.partial(_play_apart, venue, limits, entrants, fixtures)
        return block.games(ask_referee(request))
    first, second = (entrant.load(venue) for entrant in entrants)
    return block.games([(record, {}) for record in venue.play(first, second, fixtures)])


def _outcome(result: Result) -> dict[str, Any]:
    if isinstance(result, Forfeit):
        return {"winner": 1 - result.seat, "cause": "forfeit", "forfeit": result}
    return {"winner": WINNERS[result.outcome], "cause": result.cause, "ticks": result.ticks}


def _rehearse(entrant: Entrant, venue: Venue, places: Sequence[str]) -> Player | InputError:
    try:
        agent = entrant.load(venue)
        for place in places:
            venue.rehearse(agent, place)
    except (InputError, OSError) as error:
        return InputError(str(error))
    return venue.player(agent)


def _inspect(entrant: Entrant, venue: Venue, watch: Watch) -> Player | InputError:
    _seed_libraries(0)
    try:
        player = venue.player(watch.timed(0, entrant.load, False)(venue))
    except Exception as error:
        if not is_bad_input(error):
            raise
        return InputError(str(error))
    terms = printable(str(player.vision)), printable(str(player.control)), int(player.period)
    return Player("", *terms)


def _play_apart(
    venue: Venue,
    limits: Limits,
    entrants: Sequence[Entrant],
    fixtures: Sequence[Fixture],
    caller: Connection,
) -> list[tuple[Result, Files]]:
    """In the referee. What is loaded here is loaded in every copy of it."""
    one, other, place = venue.sparring
    _once(venue, "", lambda: type(venue)().play(one, other, [Fixture(place, 0, 0)]))
    sides = [entrant if entrant.runs_code else entrant.load(venue) for entrant in entrants]
    for entrant, side in zip(entrants, sides, strict=True):
        if not entrant.runs_code:
            _once(venue, entrant.choice, functools.partial(venue.rehearse, side, fixtures[0].place))
    games = (functools.partial(_play_watched, venue, sides, each) for each in fixtures)
    return [run_watched(game, limits, caller) for game in games]


def _once(venue: Venue, name: str, warm_up: Callable[[], object]) -> None:
    if (venue.game, name) not in _warmed:
        warm_up()
        _warmed.add((venue.game, name))


def _play_watched(venue: Venue, sides: Sequence[Any], fixture: Fixture, watch: Watch) -> Result:
    _seed_libraries(fixture.seed)
    agents = list(sides)
    for seat, side in zip(SEATS, sides, strict=True):
        if isinstance(side, Entrant):
            timer = functools.partial(watch.timed, seat)
            with contextlib.chdir(Path.cwd()):  # if it leaves, the other side's files are lost
                agents[seat] = timed(timer(side.load, False)(venue), timer)
    return venue.play(agents[0], agents[1], [fixture])[0]


def _seed_libraries(seed: int) -> None:
    """So that an agent that draws from their global generators repeats its games."""
    random.seed(seed)
    np.random.seed(seed % 2**32)
