"""The paper's training loop: watch a fight, pause it, put the orders right, and add a case."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rts_agents.micro.cases.agent import CaseMind, Cbr, Neighbour
from rts_agents.micro.cases.files import CasesChoice
from rts_agents.micro.cases.records import DECISION_FRAMES, NO_CASE, OWN, Task
from rts_agents.micro.cases.schema import EVERY_KIND, Action, Behaviours, Case, CaseBase, Condition
from rts_agents.micro.cases.storage import (
    case_from,
    set_of,
    slots_of,
    store,
    store_action,
    store_behaviours,
)
from rts_gym.arena.batch import Batch, Outcome
from rts_gym.arena.python_agent import ArenaView
from rts_gym.arena.registry import load_agent
from rts_gym.arena.scenarios import ScenarioChoice
from rts_gym.arena.units import UnitsChoice
from rts_gym.errors import InputError
from rts_gym.files import validated


class Lesson:
    """One fight of `cbr`, which stands still between calls of `play`. Units are named by slot, and
    places are in the agent's frame, as in `view`."""

    def __init__(
        self,
        cases: CasesChoice = "heroes-14",
        scenario: ScenarioChoice = "heroes-14",
        opponent: Any = "computer",
        seed: int = 0,
        seat: int = 0,
        units: UnitsChoice = None,
        batch: Batch | None = None,  # of one fight, such as a recorder; it brings its own units
    ) -> None:
        self.batch, self.seat = batch or Batch(1, units), seat
        agents = Cbr(cases, self.batch.units), load_agent(opponent)
        self.batch.start(0, scenario, seed, agents, seat)
        mind = self.batch.mind(0, seat)
        assert isinstance(mind, CaseMind)
        self.mind = mind

    @property
    def base(self) -> CaseBase:
        """With the cases that have been added. See `save_cases`."""
        return self.mind.base

    @property
    def view(self) -> ArenaView:
        return ArenaView(self.batch.bouts[0], self.seat, self.batch.units)

    @property
    def outcome(self) -> Outcome | None:
        return self.batch.outcome(0, self.seat) if self.batch.over[0] else None

    @property
    def case(self) -> Case | None:
        """The one being followed."""
        number = self.mind.memories[0].case
        return None if number == NO_CASE else self.base.cases[number]

    def play(self, frames: int = DECISION_FRAMES) -> None:
        self.batch.advance(frames)

    def picture(self) -> NDArray[np.uint8]:
        from rts_gym.view import draw_fight  # pygame is slow to import

        return draw_fight(self.batch.bouts[0], self.batch.units, self.seat)

    def explain(self, count: int = 3) -> list[Neighbour]:
        """The nearest executable cases, nearest first, with their distances and matchings."""
        return self.mind.explain(self.batch.bouts, count)

    def order(self, slots: Iterable[int], do: str, **objects: Any) -> None:
        """Give units an `Action`. The next retrieval replaces it, unless they are taken."""
        action = validated(Action, {"do": do} | objects, "order")
        draft, _ = self.mind.look(self.batch.bouts)
        for slot in self._living(slots):
            store_action(action, slot, draft.present, draft.orders, self.batch.units)
        self.mind.memories["orders"] = draft.orders  # only once all are known to be sound

    def behave(self, unit: str = EVERY_KIND, **behaviours: Any) -> None:
        """Change some `Behaviours` of a kind of unit, until the next retrieval."""
        checked = validated(Behaviours, behaviours, "behave")
        store_behaviours(unit, checked, self.mind.memories[0].orders, self.batch.units)

    def take(self, slots: Iterable[int]) -> None:
        """From now on these units follow `order` alone, and cases command all the others."""
        self.mind.memories["taken"] = set_of(self._living(slots))

    def add_case(self, name: str, note: str = "", **condition: Any) -> Case:
        """Keep the situation, with the actions and behaviours now in force, as the base's last
        case. The keywords are a `Condition`, beside what the actions need."""
        if self.outcome:
            raise InputError("the fight is over, so there is no situation to keep")
        mind, units = self.mind, self.batch.units
        case = case_from(name, note, *self._feasible_draft(), units)
        army = self.batch.bouts[0].fight.armies[self.seat]
        names = {units.names[kind] for kind in army.kind[: army.slots]}
        changes = {
            "condition": validated(Condition, condition, "condition"),
            "behaviours": {key: value for key, value in case.behaviours.items() if key in names},
        }
        base = self.base.with_cases(*self.base.cases, case.model_copy(update=changes))
        mind.stored, mind.base = store(base, units), base
        return base.cases[-1]

    def _feasible_draft(self) -> tuple[Any, Any]:
        """The situation and the orders. A spell or a potion that is spent would keep the case from
        being retrieved in its own situation, so those units just fight."""
        draft, _ = self.mind.look(self.batch.bouts)
        present, jobs = draft.present, draft.orders.jobs
        able = {Task.CAST: present.casters, Task.DRINK: present.drinkers}
        for slot in slots_of(present, OWN):
            kind = present.sides[OWN].units[slot].kind
            if not able.get(jobs[slot].task, -1) >> int(kind) & 1:
                jobs[slot].task = Task.FIGHT
        return present, draft.orders

    def _present(self) -> Any:
        return self.mind.look(self.batch.bouts)[0].present

    def _living(self, slots: Iterable[int]) -> list[int]:
        chosen, living = list(slots), slots_of(self._present(), OWN)
        if strangers := [slot for slot in chosen if slot not in living]:
            raise InputError(f"no living own unit has the slot {strangers[0]!r}")
        return list(map(int, chosen))
