"""Whole fights of `cbr` against a script, each with solutions of its own, in one compiled call."""

from collections.abc import Sequence

import numpy as np

from rts_agents.micro.cases.choices import write_solution
from rts_agents.micro.cases.cycle import begin, think
from rts_agents.micro.cases.records import NO_CASE, Memory, StoredCase
from rts_gym.arena.bout import Bout, advance_bout, start_bout
from rts_gym.arena.deployment import Setup
from rts_gym.arena.state import NEVER, Army, UnitTable, winner
from rts_gym.compiled import Matrix, Vector, entry, kernel
from rts_gym.compiled.bits import members
from rts_gym.compiled.random import Generator, random_below

# A fight's score, in units saved.
WIN_WORTH = 3.0
OWN_HEALTH_WORTH = 0.25  # of a whole unit's hit points
ENEMY_WORTH = 0.5  # of a survivor, and as much again of its hit points

ODDS = 1 << 30


@kernel
def _worth(table: UnitTable, army: Army, life: float, health: float) -> float:
    worth = 0.0
    for slot in members(army.alive):
        worth += life + health * army.hp[slot] / table.kinds[army.kind[slot]].hp
    return worth


@kernel
def _draw(dice: Generator, thresholds: Matrix[np.int64], choices: Vector[np.int8]) -> None:
    for choice in range(len(choices)):
        roll, option = random_below(dice, ODDS), 0
        while roll >= thresholds[choice, option]:
            option += 1
        choices[choice] = option


@kernel
def _play(
    memory: Memory,
    bout: Bout,
    table: UnitTable,
    cases: Sequence[StoredCase],
    used: Vector[np.bool_],
) -> float:
    fight = bout.fight
    begin(memory, fight, 0)
    while advance_bout(bout, table, NEVER):
        think(memory, bout, table, cases)
        bout.players[0].answered_at = fight.frame
        if memory.case != NO_CASE:
            used[memory.case] = True
    own = _worth(table, fight.armies[0], 1.0, OWN_HEALTH_WORTH)
    enemy = _worth(table, fight.armies[1], ENEMY_WORTH, ENEMY_WORTH)
    return own - enemy + WIN_WORTH * (winner(fight) == 0)


@entry
def play_trials(
    memories: Sequence[Memory],
    bouts: Sequence[Bout],
    tables: Sequence[UnitTable],
    setups: Sequence[Setup],
    cases: Sequence[StoredCase],
    kinds: Vector[np.int64],
    thresholds: Matrix[np.int64],
    seeds: Vector[np.int64],
    choices: Matrix[np.int8],
    used: Matrix[np.bool_],
    scores: Vector[np.float64],
) -> None:
    """For each seed draw every case's choices, and play them from seat 0 of a bout whose players
    are seated. A row of `thresholds` is a choice's cumulative odds out of ODDS. The last three
    arrays get a row for each seed, and `cases` keep the last solutions."""
    bout, table = bouts[0], tables[0]
    length = choices.shape[1] // max(len(cases), 1)
    for trial in range(len(seeds)):
        start_bout(bout, table, setups[0], seeds[trial], 0)
        _draw(bout.dice, thresholds, choices[trial])
        for number in range(len(cases)):
            own = choices[trial][number * length : (number + 1) * length]
            write_solution(cases[number], table, kinds, own)
        scores[trial] = _play(memories[0], bout, table, cases, used[trial])
