"""A replay as a file: JSON, packed with xz."""

import itertools
import lzma
import re
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from rts_gym.arena.scenarios import Scenario
from rts_gym.arena.schema import UnitsFile
from rts_gym.arena.scripts import Script
from rts_gym.arena.state import MAX_UNITS
from rts_gym.errors import InputError
from rts_gym.files import FilePath, Strict, parse_json, read_bytes, validated, write_atomically
from rts_gym.game.state import SKILLS_REVISION, Order
from rts_gym.rules.schema import RulesFile

SUFFIX = ".replay"
MAX_BYTES = 64_000_000  # packed or unpacked

# Listing millions of faults would take minutes.
type Long[Item] = Annotated[list[Item], Field(fail_fast=True)]
Number = Annotated[int, Field(ge=0, lt=2**31)]
Seat = Annotated[int, Field(ge=0, le=1)]
Name = Annotated[str, Field(max_length=500, pattern=r"^[^\x00-\x1f]*$")]
Digest = Annotated[str, Field(pattern=r"^[0-9a-f]{0,64}$")]
Command = tuple[Number, Annotated[int, Field(ge=0, lt=len(Order))], Number, Number]
Change = tuple[Name, Number, Number]
Moment = tuple[Number, Long[Command], Long[Change]]
GivenOrder = tuple[Number, Seat, Annotated[int, Field(ge=0, lt=MAX_UNITS)], Number]


class _Header(Strict):
    players: tuple[Name, Name]  # by seat
    seat: Seat  # the learner's, or the first agent's
    seed: int = Field(ge=0, lt=2**63)
    rules_digest: Digest
    ticks: int = Field(default=0, ge=0, le=10_000_000)
    state_hash: Digest = ""  # after the last tick

    def _check_times(self, key: str, times: list[int]) -> Self:
        for place, (time, next_time) in enumerate(itertools.pairwise([*times, self.ticks])):
            if time > next_time:
                raise InputError(f"{key}.{place}: tick {time} is out of order, or past the end")
        return self


class GameReplay(_Header):
    format_version: Literal[1, 2] = 2
    kind: Literal["game"] = "game"
    skills_revision: int = Field(default=1, ge=1, le=SKILLS_REVISION)  # version 1 has no such key
    rules: RulesFile | None = None  # unless they were the standard ones
    terrain: Long[Long[Number]]
    starts: Long[tuple[Number, Number]]
    mines: Long[tuple[Number, Number, Number]]
    terms: tuple[tuple[bool, float], tuple[bool, float]]  # by seat: sees all, and handicap
    # What deciders did before a tick: (unit, order, tile, subject) and (setting, index, value).
    moments: Long[Moment] = []

    @model_validator(mode="after")
    def _moments_are_in_order(self) -> Self:
        return self._check_times("moments", [moment[0] for moment in self.moments])


class Commander(Strict):
    """One of the arena's own scripts, or else whoever gave the recorded orders."""

    script: Script | None = None
    period: int = Field(default=0, ge=0, le=1_000_000)


class FightReplay(_Header):
    format_version: Literal[1] = 1
    kind: Literal["fight"] = "fight"
    rules: UnitsFile | None = None
    scenario: Scenario
    commanders: tuple[Commander, Commander]  # by seat
    orders: Long[GivenOrder] = []  # (frame, seat, slot, order), each standing until the next

    @model_validator(mode="after")
    def _orders_are_in_order(self) -> Self:
        return self._check_times("orders", [order[0] for order in self.orders])


type Replay = GameReplay | FightReplay


def printable(name: str) -> str:
    """An agent's name as a replay can hold it."""
    return re.sub(r"[\x00-\x1f\ud800-\udfff]", " ", name)[:500]


def save_replay(replay: Replay, path: FilePath) -> None:
    text = replay.model_dump_json().encode()
    if len(text) > MAX_BYTES:
        raise InputError(f"{path}: this replay needs over the {MAX_BYTES:,} bytes of a file")
    write_atomically(path, lzma.compress(text))


def read_replay(path: FilePath) -> Replay:
    """What a file says. `open_replay` also checks that it is true."""
    data = parse_json(_unpacked(path), f"{path}: not a replay, or a damaged one")
    if not isinstance(data, dict) or "format_version" not in data:
        raise InputError(f"{path}: not a replay: it has no format_version")
    if data.get("kind") == "fight":
        return validated(FightReplay, data, path)
    return validated(GameReplay, data, path)


def _unpacked(path: FilePath) -> bytes:
    unpacker = lzma.LZMADecompressor(memlimit=4 * MAX_BYTES)
    try:
        text = unpacker.decompress(read_bytes(path, MAX_BYTES), MAX_BYTES + 1)
    except lzma.LZMAError as error:
        raise InputError(f"{path}: not a replay, or a damaged one: {error}") from None
    if len(text) > MAX_BYTES:
        raise InputError(f"{path}: unpacked, it is over the limit of {MAX_BYTES:,} bytes")
    if not unpacker.eof:
        raise InputError(f"{path}: not a replay, or one that is cut short")
    return text


class ReplayFolder:
    """Call it with a replay to save that. Only the same game gets the same name, so any number of
    threads and processes can share a folder."""

    def __init__(self, path: FilePath) -> None:
        self.path = Path(path)
        self.path.mkdir(parents=True, exist_ok=True)

    def __call__(self, replay: Replay) -> None:
        sides = replay.players[replay.seat], replay.players[1 - replay.seat]
        title = "-vs-".join(re.sub(r"[^\w-]+", "_", name)[:40] for name in sides)
        save_replay(replay, self.path / f"{title}-{replay.seed}-{replay.state_hash[:10]}{SUFFIX}")
