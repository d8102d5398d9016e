"""Two agents play a `schedule` of games in a `Venue`, and the result is a `Match`::

FullGame().match("manager", "soldiers-rush", schedule(["medium"], 100, "test"))
"""

from collections.abc import Sequence

from rts_baselines.matches.arena import Arena
from rts_baselines.matches.fixtures import GAMES_PER_SEED, Fixture, schedule
from rts_baselines.matches.full_game import FullGame
from rts_baselines.matches.results import Match, Player, wilson_interval
from rts_baselines.matches.units import FullUnits
from rts_baselines.matches.venue import Venue
from rts_gym.errors import InputError
from rts_gym.files import FilePath

__all__ = [
    "GAMES_PER_SEED",
    "VENUES",
    "Arena",
    "Fixture",
    "FullGame",
    "FullUnits",
    "Match",
    "Player",
    "Venue",
    "choose_venue",
    "schedule",
    "wilson_interval",
]

VENUES: dict[str, type[Venue]] = {venue.env_id: venue for venue in (FullGame, FullUnits, Arena)}


def choose_venue(
    maps: Sequence[str] | None, scenarios: Sequence[str] | None, rules: FilePath | None
) -> tuple[Venue, Sequence[str]]:
    """The venue that a user means, and the places in it."""
    if maps and scenarios:
        raise InputError("give maps or arena scenarios, not both")
    venue, places = (
        (Arena(rules), scenarios) if scenarios else (FullGame(rules), maps or ["medium"])
    )
    for place in places:
        venue.contents(place)  # also those that a short match would never reach
    return venue, places
