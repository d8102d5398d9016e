"""What a batch of games needs of whoever plays in it."""

from abc import ABC, abstractmethod
from typing import Any, Literal

import numpy as np

from rts_gym.compiled import kernel
from rts_gym.game.state import Game
from rts_gym.rules import Rules

DECISION_TICKS = 60
ABSENT = -1  # as a seat: the controller does not play in that game


class Controller(ABC):
    """An agent at work in some games of one batch, with its memory of each."""

    def __init__(self, games: Any, rules: Rules) -> None:
        self.games = games
        self.rules = rules
        self.seats = np.full(len(games), ABSENT)

    def start(self, index: int, seat: int, seed: int) -> None:
        """Take a seat in the game that has just begun."""
        self.seats[index] = seat

    @abstractmethod
    def decide(self) -> None:
        """Act in each game in which it has a seat, and in which a decision is due."""

    def due(self, period: int) -> list[int]:
        is_due = (self.seats != ABSENT) & (self.games["tick"] % period == 0) & ~self.games["over"]
        return np.flatnonzero(is_due).tolist()


class Agent(ABC):
    """A way to play. It holds nothing of any one game, so it can serve many at once."""

    name: str
    vision: Literal["fog", "all"] = "fog"
    control: Literal["macro", "skills"] = "skills"
    period: int = DECISION_TICKS  # between its decisions
    thread_safe = False  # only if it runs no user's code: a vector env's threads then call it

    @abstractmethod
    def controller(self, games: Any, rules: Rules) -> Controller:
        """Raises InputError if it cannot play by these rules."""

    def draw(self, seed: int) -> Agent:
        """Who plays the game of this seed: itself, unless it is a mixture of others."""
        return self

    def decide_together(self, requests: list[Any]) -> None:
        """Given its controllers in any number of batches, each with a decision that is due."""
        for controller in requests:
            controller.decide()


@kernel
def is_due(game: Game, seat: int, period: int) -> bool:
    """`Controller.due` for compiled controllers."""
    return seat != ABSENT and not game.over and game.tick % period == 0
