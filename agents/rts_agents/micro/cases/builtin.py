"""The agent that the arena's registry names `cbr`."""

from typing import Any

from rts_agents.micro.cases.agent import CaseMind, Cbr
from rts_gym.arena.agents import ArenaAgent
from rts_gym.arena.units import Units

LARGE_ARMY = 10  # units


class ShippedCbr(ArenaAgent):
    """It takes the shipped base that was taught on the army nearer in size to its own."""

    name, period = Cbr.name, Cbr.period
    thread_safe = Cbr.thread_safe

    def __init__(self) -> None:
        self.small, self.large = Cbr("heroes-5"), Cbr("heroes-14")

    def join(self, bouts: Any, seat: int, units: Units) -> CaseMind:
        is_large = bouts["fight"]["armies"]["slots"][0, seat] >= LARGE_ARMY
        return (self.large if is_large else self.small).join(bouts, seat, units)


cbr = ShippedCbr()
