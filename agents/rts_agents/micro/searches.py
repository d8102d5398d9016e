"""The searches as arena agents, and the budgets that they keep."""

import functools
import time
from collections.abc import Callable
from typing import Any, ClassVar, Literal

from pydantic import Field

from rts_agents.micro import alpha_beta, portfolio, uct
from rts_agents.micro.fuzzy import MeasureChoice, load_measure
from rts_agents.micro.study import PLAYOUT_FRAMES, Evaluation, Study
from rts_gym.arena.agents import ArenaAgent, Mind, ask_every
from rts_gym.arena.bout import EACH_TURN
from rts_gym.arena.units import Units
from rts_gym.compiled import new_records
from rts_gym.errors import InputError
from rts_gym.files import Strict, validated

WORK = 5_000_000  # about 5 ms on one 2 GHz core
SLICE = 40_000  # of work, between looks at the clock


class _Budget(Strict):
    work: int = Field(ge=1, le=10**12)
    milliseconds: float | None = Field(gt=0, allow_inf_nan=False)


class _Judging(Strict):
    evaluation: Literal["ltd", "ltd2", "fuzzy"]
    playout_frames: int = Field(ge=0, le=1_000_000)


class Thinker(ArenaAgent):
    """An agent that thinks whenever one of its units is ready.

    A decision gets `work`, which is counted, so that fights repeat exactly; or else `milliseconds`
    on the clock, which it keeps as long as that leaves time for a few playouts.
    """

    thread_safe = True
    memory: ClassVar[type]  # a record
    # (memories, studies, bouts, tables): thinks until the study's limit, writes the best move so
    # far, and tells whether more time would be of no use.
    think: ClassVar[Callable[[Any, Any, Any, Any], bool]]

    def __init__(self, work: int = WORK, milliseconds: float | None = None) -> None:
        given = {"work": work, "milliseconds": milliseconds}
        self.budget = validated(_Budget, given, type(self).__name__)
        self._studies = new_records(Study, 1)

    def join(self, bouts: Any, seat: int, units: Units) -> Mind:
        ask_every(bouts, seat, EACH_TURN)
        studies = self._studies.copy()
        studies["seat"] = seat
        return functools.partial(self._decide, new_records(self.memory, 1), studies, units)

    def _decide(self, memories: Any, studies: Any, units: Units, bouts: Any) -> None:
        is_new, work, limit = studies["is_new"], studies["work"], studies["work_limit"]
        is_new[0], work[0] = True, 0

        def think_for(amount: int) -> bool:
            limit[0] = work[0] + amount
            is_done = type(self).think(memories, studies, bouts, units.table)
            is_new[0] = False
            return is_done

        if self.budget.milliseconds is None:
            think_for(self.budget.work)
        else:
            _keep_time(think_for, self.budget.milliseconds / 1000)


def _keep_time(think_for: Callable[[int], bool], seconds: float) -> None:
    """Think for a slice, and for more while there is room for 1.5 times the longest so far."""
    now = time.perf_counter()
    deadline, longest = now + seconds, 0.0
    while not think_for(SLICE):
        began, now = now, time.perf_counter()
        longest = max(longest, now - began)
        if now + 1.5 * longest > deadline:
            break


class Search(Thinker):
    """`measure` is for the fuzzy evaluation: a file, a `Measure`, or None for the shipped one."""

    def __init__(
        self,
        evaluation: str = "ltd2",
        measure: MeasureChoice = None,
        work: int = WORK,
        milliseconds: float | None = None,
        playout_frames: int = PLAYOUT_FRAMES,
    ) -> None:
        super().__init__(work, milliseconds)
        given = {"evaluation": evaluation, "playout_frames": playout_frames}
        judging = validated(_Judging, given, type(self).__name__)
        self._studies["evaluation"] = Evaluation[evaluation.upper()]
        self._studies["playout_frames"] = judging.playout_frames
        if evaluation != "ltd2":
            self.name = f"{self.name}-{evaluation}"
        if measure is not None and evaluation != "fuzzy":
            raise InputError(f"a measure is for the fuzzy evaluation, not for {evaluation}")
        self.measure = load_measure(measure) if evaluation == "fuzzy" else None
        if self.measure:
            self._studies["measure"] = self.measure.table()

    def join(self, bouts: Any, seat: int, units: Units) -> Mind:
        if self.measure:
            self.measure.check(bouts[0].fight, units)
        return super().join(bouts, seat, units)


class AlphaBeta(Search):
    name, memory, think = "alpha-beta", alpha_beta.AlphaBeta, alpha_beta.think


class Uct(Search):
    name, memory, think = "uct", uct.Uct, uct.think


class Portfolio(Search):
    name, memory, think = "portfolio", portfolio.Portfolio, portfolio.think
