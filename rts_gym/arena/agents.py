"""What a batch of fights needs of whoever plays in it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

from rts_gym.arena.bout import Bout, Control
from rts_gym.arena.scripts import Script
from rts_gym.arena.units import Units
from rts_gym.compiled import entry
from rts_gym.errors import InputError

# Given an array of one bout, it writes its seat's orders. It holds its memory of that fight but not
# the bout, so that a batch can be copied or pickled.
type Mind = Callable[[Any], None]
MAX_PERIOD = 1_000_000


class ArenaAgent(ABC):
    """A way to fight. It holds nothing of any one fight, so it can serve many at once."""

    name: str
    thread_safe = False  # only if it runs no user's code: a vector env's threads then call it

    @abstractmethod
    def join(self, bouts: Any, seat: int, units: Units) -> Mind | None:
        """Take a seat in `bouts[0]`, which has just begun, by filling in its `Player`. An agent
        whose control is ASKED returns what answers. Raises InputError if it cannot play."""

    def decide_together(self, requests: list[Any]) -> None:
        """Given its mind and the array of one bout, for each fight that waits for it."""
        for mind, bouts in requests:
            mind(bouts)


class ScriptAgent(ArenaAgent):
    thread_safe = True

    def __init__(self, script: Script) -> None:
        self.script = int(script)  # Numba is slow to take an enum
        self.name = script.name.lower().replace("_", "-")

    def join(self, bouts: Any, seat: int, units: Units) -> None:
        _follow_script(bouts, seat, self.script)


@entry
def _follow_script(bouts: Sequence[Bout], seat: int, script: int) -> None:
    player = bouts[0].players[seat]
    player.control, player.script = Control.SCRIPT, script


def ask_every(bouts: Any, seat: int, period: int) -> None:
    """Have the fight wait for the seat's mind each `period` frames, or at EACH_TURN."""
    if not 0 <= period <= MAX_PERIOD:
        raise InputError(f"period must be from 0 to {MAX_PERIOD:,} frames, not {period}")
    players = bouts["players"]
    players["control"][0, seat], players["period"][0, seat] = Control.ASKED, period
