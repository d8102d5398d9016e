"""An agent that is one of several, drawn anew for each game."""

import random
from collections.abc import Sequence
from typing import Any

from rts_gym.errors import InputError
from rts_gym.game.agents import Agent, Controller
from rts_gym.game.registry import load_agent
from rts_gym.game.splits import split_of
from rts_gym.rules import Rules


class Mixture(Agent):
    """Its members are equally likely. Those that are `held_out` play only in test games."""

    def __init__(self, name: str, members: Sequence[Any], held_out: Sequence[Any] = ()) -> None:
        self.name = name
        self.members = [load_agent(member) for member in members]
        self.held_out = [load_agent(member) for member in held_out]
        visions = {agent.vision for agent in self.members + self.held_out}
        if not self.members or len(visions) > 1:
            raise InputError(f"{name} needs one or more members, all under fog or all without it")
        [self.vision] = visions
        self.period = min(agent.period for agent in self.members + self.held_out)

    def draw(self, seed: int) -> Agent:
        choices = self.members + self.held_out if split_of(seed) == "test" else self.members
        return random.Random(f"{self.name} {seed}").choice(choices).draw(seed)

    def controller(self, games: Any, rules: Rules) -> Controller:
        """A batch seats the member that `draw` gives, so this only checks that all can play."""
        first, *_ = (agent.controller(games, rules) for agent in self.members + self.held_out)
        return first
