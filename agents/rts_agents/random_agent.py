"""The `random` agent: a uniform choice among the legal macro actions."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from rts_gym.compiled import Vector, entry, new_records
from rts_gym.compiled.random import Generator, random_below
from rts_gym.envs.full.actions import action_names, fill_mask, take_action
from rts_gym.game.agents import DECISION_TICKS, Agent, Controller, is_due
from rts_gym.game.state import Game
from rts_gym.rules import Rules


class RandomAgent(Agent):
    name = "random"
    control = "macro"
    thread_safe = True

    def controller(self, games: Any, rules: Rules) -> Controller:
        return _RandomController(games, rules)


class _RandomController(Controller):
    def __init__(self, games: Any, rules: Rules) -> None:
        super().__init__(games, rules)
        self.generators = new_records(Generator, len(games))
        self.mask = np.zeros(len(action_names(rules)), np.bool_)

    def start(self, index: int, seat: int, seed: int) -> None:
        super().start(index, seat, seed)
        self.generators[index].state = np.random.default_rng([seed, seat]).integers(2**63)

    def decide(self) -> None:
        _act(self.games, self.seats, self.generators, self.mask)


@entry
def _act(
    games: Sequence[Game],
    seats: Vector[np.int64],
    generators: Sequence[Generator],
    mask: Vector[np.bool_],
) -> None:
    for index in range(len(games)):
        if is_due(games[index], seats[index], DECISION_TICKS):
            player = games[index].players[seats[index]]
            fill_mask(games[index], player, mask)
            action = random_below(generators[index], len(mask))
            while not mask[action]:  # waiting is always legal
                action = random_below(generators[index], len(mask))
            take_action(games[index], player, action)
