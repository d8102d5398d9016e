"""What a tournament is played by, and what it keeps of each game."""

from collections.abc import Iterable, Sequence
from typing import Literal, Self

from pydantic import Field, model_validator

from rts_baselines.digests import digest
from rts_baselines.matches import Venue
from rts_gym import __version__
from rts_gym.errors import InputError
from rts_gym.files import Strict
from rts_gym.game.revision import AGENTS_REVISION
from rts_gym.game.splits import Split

MAX_TRACEBACK = 6_000  # characters

Fault = Literal["raised", "printed", "hung", "exited"]  # "printed" only in journals of version 1
Seat = Literal[0, 1]


class Terms(Strict):
    """Games that were played on the same terms can stand in one table."""

    rts_gym_version: str
    agents_revision: int = 1  # which journals of version 1 do not state
    game: Literal["full", "arena"]
    places: tuple[str, ...]  # maps or scenarios
    places_digest: str
    rules_digest: str
    split: Split
    seed: int

    @classmethod
    def of(cls, venue: Venue, places: Sequence[str], split: Split, seed: int) -> Self:
        """Raises InputError for a place that cannot be played."""
        return cls(
            rts_gym_version=__version__,
            agents_revision=AGENTS_REVISION,
            game=venue.game,
            places=tuple(map(printable, places)),
            places_digest=places_digest(venue, places),
            rules_digest=venue.rules.digest,
            split=split,
            seed=seed,
        )


class Limits(Strict):
    """For agents that run a user's code. Times are by the wall clock."""

    decision_seconds: float = Field(default=5.0, gt=0, allow_inf_nan=False)
    game_seconds: float = Field(default=60.0, gt=0, allow_inf_nan=False)  # with its loading
    allow_prints: bool = False  # to standard error; otherwise they are thrown away


class Forfeit(Strict):
    seat: Seat
    fault: Fault
    traceback: str

    @classmethod
    def of(cls, seat: Seat, fault: Fault, text: str) -> Self:
        lines = text.rstrip().split("\n")
        text = "\n".join(map(printable, lines))
        if len(text) > MAX_TRACEBACK:
            text = f"{text[: MAX_TRACEBACK // 2]}\n[...]\n{text[-MAX_TRACEBACK // 2 :]}"
        return cls(seat=seat, fault=fault, traceback=text)


class Game(Strict):
    """A finished game. Pairs are in the order of the seats."""

    agents: tuple[str, str]
    versions: tuple[str, str]  # of the agents, so that an edited one plays again
    number: int = Field(ge=0)  # among the games of these two agents
    place: str
    seed: int
    winner: Seat | None
    cause: str
    ticks: int | None = Field(default=None, ge=0)
    forfeit: Forfeit | None = None
    files: dict[str, str | None] = {}  # that users' code used: see `dependencies.Files`

    @model_validator(mode="after")
    def _a_forfeit_is_a_loss(self) -> Self:
        if self.forfeit and self.winner != 1 - self.forfeit.seat:
            raise InputError("the winner is not the opponent of the agent that forfeited")
        return self


def places_digest(venue: Venue, places: Iterable[str]) -> str:
    return digest(part for place in places for part in venue.contents(place))


def printable(text: str) -> str:
    """With control characters spelt out: a terminal would obey them, and SVG cannot hold them."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)
