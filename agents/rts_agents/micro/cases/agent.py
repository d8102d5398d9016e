"""The case-based agent, and its account of a retrieval."""

import math
from typing import Any, NamedTuple

import numpy as np

from rts_agents.micro.cases.cycle import begin_fight, give_orders, measure_cases
from rts_agents.micro.cases.files import CasesChoice, load_cases
from rts_agents.micro.cases.records import REFLEX_FRAMES, Memory, StoredCase
from rts_agents.micro.cases.schema import CaseBase, Settings
from rts_agents.micro.cases.storage import method_of, slots_of, store
from rts_gym.arena.agents import ArenaAgent, ask_every
from rts_gym.arena.state import NOBODY
from rts_gym.arena.units import Units, UnitsChoice
from rts_gym.compiled import new_records, recognised
from rts_gym.files import validated


class Neighbour(NamedTuple):
    number: int  # its place in the base
    name: str
    distance: float
    own: dict[int, int]  # from a living unit's slot to that of the case's unit that it plays
    enemies: dict[int, int]


class CaseMind:
    """The agent in one fight."""

    def __init__(self, base: CaseBase, stored: Any, units: Units, bouts: Any, seat: int) -> None:
        self.base, self.stored, self.units = base, stored, units
        self.memories = new_records(Memory, 1)
        self.memories["method"] = method_of(base.settings)
        begin_fight(self.memories, bouts, seat)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.memories = recognised(self.memories, Memory)
        self.stored = recognised(self.stored, StoredCase)

    def __call__(self, bouts: Any) -> None:
        give_orders(self.memories, self.stored, self.units.table, bouts)

    def look(self, bouts: Any, cases: slice = slice(0)) -> tuple[Any, list[float]]:
        """A copy of the memory that describes the fight as it is now, and some cases' distances."""
        memories, stored = self.memories.copy(), self.stored[cases]
        distances = np.empty(len(stored))
        measure_cases(memories, stored, self.units.table, bouts, distances)
        return memories[0], distances.tolist()

    def explain(self, bouts: Any, count: int) -> list[Neighbour]:
        """The nearest executable cases, starting with the one that retrieval would now choose."""
        _, distances = self.look(bouts, slice(None))
        numbers = [number for number, distance in enumerate(distances) if distance < math.inf]
        numbers.sort(key=lambda number: (distances[number], -number))
        return [self._neighbour(bouts, number) for number in numbers[:count]]

    def _neighbour(self, bouts: Any, number: int) -> Neighbour:
        memory, [distance] = self.look(bouts, slice(number, number + 1))
        own, enemies = (
            {slot: row[slot] for slot in slots_of(memory.present, side) if row[slot] != NOBODY}
            for side, row in enumerate(memory.partners.tolist())
        )
        return Neighbour(number, self.base.cases[number].name, distance, own, enemies)


class Cbr(ArenaAgent):
    """`cases` is a shipped base's name, a file or a `CaseBase`. `units` is needed for a file that
    names units of your own. `settings` replace the base's, one by one."""

    name, period = "cbr", REFLEX_FRAMES
    thread_safe = True

    def __init__(
        self, cases: CasesChoice = "heroes-14", units: UnitsChoice = None, **settings: Any
    ) -> None:
        base = load_cases(cases, units)
        chosen = validated(Settings, dict(base.settings) | settings, "Cbr")
        self.base = base.model_copy(update={"settings": chosen})
        self._stored: tuple[Units, Any] | None = None  # for the units of the last fight

    def join(self, bouts: Any, seat: int, units: Units) -> CaseMind:
        stored = self._stored
        if stored is None or stored[0] is not units:
            stored = self._stored = units, store(self.base, units)
        ask_every(bouts, seat, REFLEX_FRAMES)
        return CaseMind(self.base, recognised(stored[1], StoredCase), units, bouts, seat)
