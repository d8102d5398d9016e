"""Many games of two seats, and the agents that play in them: the core of envs and matches."""

import math
import operator
from typing import Any, Literal, NamedTuple

from rts_gym.compiled import new_records, recognised
from rts_gym.errors import running_user_code
from rts_gym.game.agents import ABSENT, DECISION_TICKS, Agent, Controller
from rts_gym.game.start import Terms, start_game
from rts_gym.game.state import Game
from rts_gym.game.stepping import Pause, Step, complete
from rts_gym.game.terrain import GameMap
from rts_gym.game.tick import advance
from rts_gym.rules import Rules
from rts_gym.rules.tables import TICKS_PER_SECOND

Outcome = Literal["win", "loss", "draw"]


class Side(NamedTuple):
    agent: Agent | None  # None if the caller gives its commands
    seat: int
    terms: Terms


class Ending(NamedTuple):
    outcome: Outcome
    cause: Literal["destruction", "time_limit"]
    mean_units: float  # with buildings, of both sides, over time


class Batch:
    def __init__(self, count: int, rules: Rules) -> None:
        self.rules = rules
        self.games: Any = new_records(Game, count)
        self.games["over"] = True  # until started
        self._controllers: list[dict[Agent, Controller]] = [{}, {}]  # by side
        self._slice_ticks = DECISION_TICKS

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.games = recognised(self.games, Game)
        for controller in self._all_controllers():
            controller.games = self.games

    def start(self, index: int, game_map: GameMap, seed: int, sides: tuple[Side, Side]) -> None:
        terms = [side.terms for side in sorted(sides, key=lambda side: side.seat)]
        start_game(self.games, index, self.rules, game_map, seed, terms)
        for controller in self._all_controllers():
            controller.seats[index] = ABSENT
        for controllers, (choice, seat, _) in zip(self._controllers, sides, strict=True):
            if choice is not None:
                agent = choice.draw(seed)
                if agent not in controllers:
                    with running_user_code(may_refuse=True):
                        controllers[agent] = agent.controller(self.games, self.rules)
                with running_user_code():
                    controllers[agent].start(index, seat, seed)
        self._controllers = [
            {agent: each for agent, each in controllers.items() if each.seats.max() != ABSENT}
            for controllers in self._controllers
        ]
        periods = (agent.period for controllers in self._controllers for agent in controllers)
        self._slice_ticks = math.gcd(DECISION_TICKS, *periods)

    def step(self, ticks: int = DECISION_TICKS) -> int:
        """Play `ticks` in each game that is not over. Returns how many are then over."""
        return complete(self.play(ticks))

    def play(self, ticks: int, start: int = 0) -> Step[int]:
        """`step`, with pauses. The caller's own step has lasted `start` ticks so far."""
        slice_ticks = math.gcd(ticks, self._slice_ticks)
        for tick in range(start, start + ticks, slice_ticks):
            for side, controllers in enumerate(self._controllers):
                waiting = []
                for agent, controller in controllers.items():
                    if agent.thread_safe:
                        controller.decide()
                    elif due := controller.due(agent.period):
                        waiting.append((due[0], agent, controller))
                if waiting:
                    waiting.sort(key=operator.itemgetter(0))
                    yield Pause((tick, side), [request[1:] for request in waiting])
            finished = self._advance(slice_ticks)
        return finished

    def _advance(self, ticks: int) -> int:
        """The engine's part of a step. A recorder looks at what deciders did in between."""
        return advance(self.games, ticks)

    def controller(self, index: int, seat: int) -> Controller | None:
        """Who plays in a seat; None if the caller does."""
        seated = (each for each in self._all_controllers() if each.seats[index] == seat)
        return next(seated, None)

    def _all_controllers(self) -> list[Controller]:
        return [each for controllers in self._controllers for each in controllers.values()]

    def ending(self, index: int, seat: int) -> Ending:
        # Column first: that gives plain NumPy values, which read faster than a record's.
        games, buildings = self.games, self.games["players"]["buildings"][index].tolist()
        stands, enemy_stands = buildings[seat] > 0, buildings[1 - seat] > 0
        seconds = math.ceil(games["tick"].item(index) / TICKS_PER_SECOND)
        return Ending(
            "draw" if stands == enemy_stands else "win" if stands else "loss",
            "time_limit" if stands and enemy_stands else "destruction",
            games["unit_seconds"].item(index) / seconds,
        )
