"""Any number of fights, with agents or standing orders in their seats."""

import functools
import operator
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np

from rts_gym.arena.agents import ArenaAgent, Mind
from rts_gym.arena.bout import Bout, Control, advance_bout, is_due, prefetch_after, start_bout
from rts_gym.arena.deployment import Setup
from rts_gym.arena.orders import DIRECTIONS, Verb, object_of, verb_of
from rts_gym.arena.scenarios import Scenario, ScenarioChoice, load_scenario
from rts_gym.arena.state import NEVER, NOBODY, Effect, Ending, UnitTable, winner
from rts_gym.arena.units import UnitsChoice, load_units
from rts_gym.compiled import Matrix, Vector, entry, new_records, recognised
from rts_gym.errors import InputError, running_user_code
from rts_gym.game.stepping import Decider, Pause, Step, complete

Outcome = Literal["win", "loss", "draw"]
_CAUSES = tuple(ending.name.lower() for ending in Ending)


class Batch:
    """`bouts` holds the state. A fight that has ended, or has not begun, stands still."""

    def __init__(self, size: int, units: UnitsChoice = None) -> None:
        self.units = load_units(units)
        self.bouts = new_records(Bout, size)
        self.bouts["fight"]["ending"] = Ending.DESTRUCTION
        self._minds: list[list[Mind | None]] = [[None, None] for _ in range(size)]
        self._agents: dict[int, tuple[ArenaAgent | None, ...]] = {}  # by fight and seat
        self._until = np.zeros(size, np.int64)
        self._due = np.zeros((size, 2), np.bool_)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.bouts = recognised(self.bouts, Bout)

    @property
    def over(self) -> Vector[np.bool_]:
        return self.bouts["fight"]["ending"] != Ending.NONE

    def start(
        self,
        index: int,
        scenario: ScenarioChoice,
        seed: int,
        agents: tuple[ArenaAgent | None, ArenaAgent | None],
        seat: int = 0,
    ) -> None:
        """Begin a fight. The first agent has the first army, and `seat`. None follows `order`."""
        if seat not in (0, 1) or not 0 <= seed < 2**63:
            raise InputError(
                f"a fight needs seat 0 or 1 and a seed below 2**63, not {seat}, {seed}"
            )
        bouts, units, minds = self.bouts[index, np.newaxis], self.units, self._minds[index]
        setups = _setup(load_scenario(scenario), units)
        _start(bouts, units.table, setups, operator.index(seed), seat)
        first, second = agents
        self._agents[index] = (second, first) if seat else (first, second)
        with running_user_code(may_refuse=True):
            minds[seat] = first.join(bouts, seat, units) if first else None
            minds[1 - seat] = second.join(bouts, 1 - seat, units) if second else None

    def order(self, index: int, seat: int, orders: Sequence[int]) -> None:
        """Set the standing orders of a seat's first slots. See `orders.order_to`."""
        if seat not in (0, 1):
            raise InputError(f"a seat is 0 or 1, not {seat}")
        sizes = self.bouts["fight"]["armies"]["slots"][index]
        if len(orders) > sizes[seat]:
            raise InputError(f"{len(orders)} orders for an army of {sizes[seat]}")
        objects: dict[int, int] = dict.fromkeys((Verb.ATTACK, Verb.FLEE), sizes[1 - seat])
        objects |= {Verb.STOP: 1, Verb.MOVE: DIRECTIONS, Verb.DRINK: 1}
        kinds = self.bouts["fight"]["armies"]["kind"][index, seat]
        effects = self.units.table["magic"]["spell"]["effect"][0, kinds]
        for order, effect in zip(orders, effects, strict=False):
            objects[Verb.CAST] = sizes[seat if effect == Effect.HEAL else 1 - seat] * bool(effect)
            if object_of(order) >= objects.get(verb_of(order), 0):
                raise InputError(f"{order} is not an order in this fight")
        self.bouts["moves"]["orders"][index, seat, : len(orders)] = orders

    def advance(self, frames: int = NEVER) -> None:
        """Play each fight for so many frames, or to its end."""
        complete(self.play(frames))

    def play(self, frames: int) -> Step[None]:
        """`advance`, with pauses."""
        if frames < 1:
            raise InputError(f"frames must be at least 1, not {frames}")
        frames = min(operator.index(frames), NEVER)
        rounds = 0
        while _advance(self.bouts, self.units.table, frames, self._until, self._due):
            frames, rounds = 0, rounds + 1  # go on to the same frames
            due = [divmod(place, 2) for place in self._due.ravel().nonzero()[0].tolist()]
            requests: list[tuple[Decider, Any]] = []
            for index, seat in due:
                agent, mind = self._agents[index][seat], self._minds[index][seat]
                assert agent is not None
                assert mind is not None  # only an agent with a mind is asked
                if agent.thread_safe:
                    mind(self.bouts[index, np.newaxis])
                else:
                    requests.append((agent, (mind, self.bouts[index, np.newaxis])))
            if requests:
                yield Pause((rounds,), requests)
            for index, seat in due:
                self._answered(index, seat)

    def mind(self, index: int, seat: int) -> Mind | None:
        """What the seat's agent gave when it joined the fight."""
        return self._minds[index][seat]

    def answer(self, index: int, seat: int) -> None:
        """Let the agent in a seat that is due give its orders."""
        mind = self._minds[index][seat]
        assert mind is not None  # only an agent with a mind is asked
        mind(self.bouts[index, np.newaxis])
        self._answered(index, seat)

    def _answered(self, index: int, seat: int) -> None:
        self.bouts["players"]["answered_at"][index, seat] = self.bouts["fight"]["frame"][index]

    def outcome(self, index: int, seat: int) -> Outcome:
        """A finished fight is won only by destroying the enemy and surviving."""
        return self.verdict(index, seat)[0]

    def verdict(self, index: int, seat: int) -> tuple[Outcome, str, float]:
        """A finished fight's outcome and its cause, and the mean number of living units."""
        victor, ending, mean_units = _verdict(self.bouts[index, np.newaxis])
        outcome: Outcome = "draw" if victor == NOBODY else "win" if victor == seat else "loss"
        return outcome, _CAUSES[ending], mean_units


_setup = functools.lru_cache(maxsize=256)(Scenario.setup)


@entry
def _verdict(bouts: Sequence[Bout]) -> tuple[int, int, float]:
    fight = bouts[0].fight
    at_start = float(fight.armies[0].slots + fight.armies[1].slots)
    mean_units = bouts[0].unit_frames / fight.frame if fight.frame > 0 else at_start
    return winner(fight), fight.ending, mean_units


@entry
def _start(
    bouts: Sequence[Bout],
    tables: Sequence[UnitTable],
    setups: Sequence[Setup],
    seed: int,
    seat: int,
) -> None:
    start_bout(bouts[0], tables[0], setups[0], seed, seat)
    bouts[0].players[0].control = bouts[0].players[1].control = Control.ORDERS


@entry
def _advance(
    bouts: Sequence[Bout],
    tables: Sequence[UnitTable],
    frames: int,
    until: Vector[np.int64],
    due: Matrix[np.bool_],
) -> bool:
    """Whether any seat is due. Unless `frames` is 0, it first sets `until` that far ahead."""
    any_waits = False
    for index in range(len(bouts)):
        prefetch_after(bouts, index)
        if frames > 0:
            until[index] = min(bouts[index].fight.frame + frames, NEVER)
        waits = advance_bout(bouts[index], tables[0], until[index])
        any_waits |= waits
        for seat in range(2):
            due[index, seat] = waits and is_due(bouts[index], seat)
    return any_waits
