"""Play whole fights between two arena agents."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from rts_gym.arena.batch import Batch, Outcome
from rts_gym.arena.registry import load_agent
from rts_gym.arena.scenarios import ScenarioChoice, load_scenario
from rts_gym.arena.units import UnitsChoice


class Fixture(NamedTuple):
    scenario: ScenarioChoice
    seed: int
    seat: int  # the first agent's, which has the scenario's first army in either seat


class FightRecord(NamedTuple):
    """A finished fight, from the first agent's side."""

    scenario: str
    seed: int
    seat: int
    outcome: Outcome
    cause: str
    ticks: int  # frames
    mean_units: float  # of both sides, over time
    units_lost: int
    units_killed: int
    hp_left: int  # with shields
    opponent_hp_left: int


def play(
    a: Any,
    b: Any,
    fixtures: Sequence[Fixture],
    units: UnitsChoice = None,
    new_batch: Callable[[int, UnitsChoice], Batch] = Batch,
) -> list[FightRecord]:
    """A record for each fixture, in their order. See `load_agent` for what an agent may be."""
    agents, batch = (load_agent(a), load_agent(b)), new_batch(1, units)
    scenarios = {choice: load_scenario(choice) for choice in {each.scenario for each in fixtures}}
    records = []
    for choice, seed, seat in fixtures:
        batch.start(0, scenarios[choice], seed, agents, seat)
        batch.advance()
        records.append(_record(batch, scenarios[choice].name, seed, seat))
    return records


def _record(batch: Batch, scenario: str, seed: int, seat: int) -> FightRecord:
    fight = batch.bouts[0].fight
    own, other = fight.armies[seat], fight.armies[1 - seat]
    outcome, cause, mean_units = batch.verdict(0, seat)
    return FightRecord(
        scenario=scenario,
        seed=seed,
        seat=seat,
        outcome=outcome,
        cause=cause,
        ticks=int(fight.frame),
        mean_units=mean_units,
        units_lost=int(own.slots - np.count_nonzero(own.hp)),
        units_killed=int(other.slots - np.count_nonzero(other.hp)),
        hp_left=int(own.hp.sum()),
        opponent_hp_left=int(other.hp.sum()),
    )
