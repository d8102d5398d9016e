"""What the playbacks of games and of fights share."""

import hashlib
import json
from abc import ABC, abstractmethod
from typing import Any

from rts_gym.errors import InputError
from rts_gym.replays.files import Replay


def fingerprint(*facts: Any) -> str:
    """A hash of some NumPy values, whatever their types. Replays hash what a spectator could tell
    of a game and not the engine's memory, so they outlive an engine that is merely faster."""
    return hashlib.sha256(json.dumps([fact.tolist() for fact in facts]).encode()).hexdigest()[:16]


class Playback(ABC):
    """A replay that can stand at any tick. Making one plays it through, to check its hash."""

    replay: Replay

    @property
    @abstractmethod
    def tick(self) -> int: ...

    @abstractmethod
    def state_hash(self) -> str: ...

    @abstractmethod
    def _restart(self) -> None: ...

    @abstractmethod
    def _play_to(self, tick: int) -> None: ...

    def seek(self, tick: int) -> None:
        """The engine is quick enough to go back by starting again."""
        tick = min(max(tick, 0), self.replay.ticks)
        if tick < self.tick:
            self._restart()
        self._play_to(tick)

    def _check_rules(self, installed_digest: str) -> None:
        if installed_digest != self.replay.rules_digest:
            raise InputError(
                f"it was played by the rules {self.replay.rules_digest}, and the installed ones "
                f"are {installed_digest}: install the rts-gym that recorded it"
            )

    def _verify(self) -> None:
        self._restart()
        self._play_to(self.replay.ticks)
        if self.tick != self.replay.ticks:
            raise self._divergence(f"it ends at tick {self.tick}, not {self.replay.ticks}")
        if (found := self.state_hash()) != self.replay.state_hash:
            raise self._divergence(f"it ends in the state {found}, not {self.replay.state_hash}")
        self._restart()

    @staticmethod
    def _divergence(sign: str) -> InputError:
        return InputError(
            f"this engine plays it as a different game ({sign}): another version of rts-gym "
            "recorded it, or something but commands and skills changed the game"
        )
