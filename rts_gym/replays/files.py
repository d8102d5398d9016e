"""A replay as a file: JSON, packed with xz."""

import json
import lzma
import re
from pathlib import Path
from typing import Annotated, Any, Literal, TypeAlias

from pydantic import Field

from rts_gym.arena.scenarios import Scenario
from rts_gym.arena.schema import UnitsFile
from rts_gym.arena.scripts import Script
from rts_gym.arena.state import MAX_UNITS
from rts_gym.files import FilePath, Strict, validated
from rts_gym.game.state import Order
from rts_gym.rules.schema import RulesFile

FORMAT_VERSION = 1
SUFFIX = ".replay"
MAX_BYTES = 64_000_000  # packed or unpacked

Number = Annotated[int, Field(ge=0, lt=2**31)]
Seat = Annotated[int, Field(ge=0, le=1)]
Name = Annotated[str, Field(max_length=500, pattern=r"^[^\x00-\x1f]*$")]
Command = tuple[Number, Annotated[int, Field(ge=0, lt=len(Order))], Number, Number]
Change = tuple[str, Number, int]
Moment = tuple[Number, list[Command], list[Change]]
GivenOrder = tuple[Number, Seat, Annotated[int, Field(ge=0, lt=MAX_UNITS)], Number]


class _Header(Strict):
    format_version: Literal[1] = 1
    players: tuple[Name, Name]  # by seat
    seat: Seat  # the learner's, or the first agent's
    seed: int = Field(ge=0, lt=2**63)
    rules_digest: str
    ticks: int = Field(default=0, ge=0, le=10_000_000)
    state_hash: str = ""  # after the last tick


class GameReplay(_Header):
    kind: Literal["game"] = "game"
    rules: RulesFile | None = None  # unless they were the standard ones
    terrain: list[list[Number]]
    starts: list[tuple[Number, Number]]
    mines: list[tuple[Number, Number, Number]]
    terms: tuple[tuple[bool, float], tuple[bool, float]]  # by seat: sees all, and handicap
    # What deciders did before a tick: (unit, order, tile, subject) and (setting, index, value).
    moments: list[Moment] = []


class Commander(Strict):
    """One of the arena's own scripts, or else whoever gave the recorded orders."""

    script: Script | None = None
    period: int = Field(default=0, ge=0, le=1_000_000)


class FightReplay(_Header):
    kind: Literal["fight"] = "fight"
    rules: UnitsFile | None = None
    scenario: Scenario
    commanders: tuple[Commander, Commander]  # by seat
    orders: list[GivenOrder] = []  # (frame, seat, slot, order), each standing until the next


Replay: TypeAlias = GameReplay | FightReplay


def printable(name: str) -> str:
    """An agent's name as a replay can hold it."""
    return re.sub(r"[\x00-\x1f]", " ", name)[:500]


def save_replay(replay: Replay, path: FilePath) -> None:
    text = replay.model_dump_json().encode()
    if len(text) > MAX_BYTES:
        raise ValueError(f"{path}: this replay needs over the {MAX_BYTES:,} bytes of a file")
    Path(path).write_bytes(lzma.compress(text))


def read_replay(path: FilePath) -> Replay:
    """What a file says. `open_replay` also checks that it is true."""
    data = _unpacked(Path(path))
    if not isinstance(data, dict) or "format_version" not in data:
        raise ValueError(f"{path}: not a replay: it has no format_version")
    if (version := data["format_version"]) != FORMAT_VERSION:
        raise ValueError(
            f"{path}: its format_version is {version!r}, and this rts-gym reads {FORMAT_VERSION}"
        )
    if data.get("kind") == "fight":
        return validated(FightReplay, data, path)
    return validated(GameReplay, data, path)


def _unpacked(path: Path) -> Any:
    unpacker = lzma.LZMADecompressor(memlimit=4 * MAX_BYTES)
    with path.open("rb") as file:
        packed = file.read(MAX_BYTES)
    try:
        text = unpacker.decompress(packed, MAX_BYTES)
        if not unpacker.eof:
            raise ValueError(f"it is cut short, or over the limit of {MAX_BYTES:,} bytes")
        return json.loads(text)
    except (lzma.LZMAError, ValueError, RecursionError) as error:
        raise ValueError(f"{path}: not a replay, or a damaged one: {error}") from None


class ReplayFolder:
    """Call it with a replay to save that. Only the same game gets the same name, so any number of
    threads and processes can share a folder."""

    def __init__(self, path: FilePath) -> None:
        self.path = Path(path)
        self.path.mkdir(parents=True, exist_ok=True)

    def __call__(self, replay: Replay) -> None:
        sides = replay.players[replay.seat], replay.players[1 - replay.seat]
        title = "-vs-".join(re.sub(r"[^\w-]+", "_", name)[:40] for name in sides)
        save_replay(replay, self.path / f"{title}-{replay.seed}-{replay.state_hash[:6]}{SUFFIX}")
