"""Portfolio Greedy Search (Churchill and Buro 2013) over no-overkill and kiter-value.

Each seat is seeded with its better script, ours first. Then each of our units in turn tries
the other script, and keeps it if the playout is better. Passes repeat until one changes nothing.
"""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from rts_agents.micro.study import Study, charge, evaluate, has_time
from rts_gym.arena.bout import Bout
from rts_gym.arena.orders import Move
from rts_gym.arena.scripts import Script, begin_move, script_order
from rts_gym.arena.state import Fight, UnitTable, copy_fight, is_over
from rts_gym.arena.turn import play_turn
from rts_gym.compiled import I32, I64, Vector, entry, kernel, record
from rts_gym.compiled.bits import members

SEEDING_TRIALS = 3


@record
class Portfolio:
    fight: Fight
    moves: Annotated[Sequence[Move], 2]
    kiters: Annotated[Vector[np.int64], 2]  # for each seat, the slots that play kiter-value
    value: float  # of that assignment
    trials: I32
    untried: I64  # our slots, in this pass
    has_improved: bool  # in this pass


@kernel
def _assigned_move(fight: Fight, table: UnitTable, seat: int, kiters: int, move: Move) -> None:
    begin_move(fight, seat, move)
    for slot in members(fight.armies[seat].ready):
        script = Script.KITER_VALUE if kiters >> slot & 1 else Script.NO_OVERKILL
        move.orders[slot] = script_order(fight, table, seat, slot, script, move)


@kernel
def _playout_value(search: Portfolio, table: UnitTable, root: Fight, study: Study) -> float:
    fight, until = search.fight, root.frame + study.playout_frames
    copy_fight(root, fight)
    while not is_over(fight) and fight.frame < until:
        for seat in range(2):
            _assigned_move(fight, table, seat, search.kiters[seat], search.moves[seat])
        play_turn(fight, table, search.moves, until)
    charge(study, root, fight)
    return evaluate(study, fight, table)


@kernel
def _try_switching(
    search: Portfolio, table: UnitTable, root: Fight, study: Study, seat: int, slots: int
) -> None:
    search.kiters[seat] ^= slots
    value = _playout_value(search, table, root, study)
    if value > search.value if seat == study.seat else value < search.value:
        search.value, search.has_improved = value, True
    else:
        search.kiters[seat] ^= slots


@kernel
def _step(search: Portfolio, table: UnitTable, root: Fight, study: Study) -> None:
    if search.trials == 0:
        search.value = _playout_value(search, table, root, study)
    elif search.trials < SEEDING_TRIALS:
        seat = study.seat if search.trials == 1 else 1 - study.seat
        _try_switching(search, table, root, study, seat, root.armies[seat].alive)
    else:
        if search.untried == 0:
            search.untried, search.has_improved = root.armies[study.seat].alive, False
        # The ready units come first, since only their scripts decide this move.
        for slot in members(search.untried & root.armies[study.seat].ready or search.untried):
            search.untried ^= 1 << slot
            _try_switching(search, table, root, study, study.seat, 1 << slot)
            break
    search.trials += 1


@kernel
def _is_settled(search: Portfolio) -> bool:
    return search.untried == 0 and not search.has_improved


@entry
def think(
    searches: Sequence[Portfolio],
    studies: Sequence[Study],
    bouts: Sequence[Bout],
    tables: Sequence[UnitTable],
) -> bool:
    search, study, fight, table = searches[0], studies[0], bouts[0].fight, tables[0]
    if study.is_new:
        search.kiters[0] = search.kiters[1] = search.trials = search.untried = 0
        search.has_improved = True
    while not _is_settled(search) and has_time(study):
        _step(search, table, fight, study)
    _assigned_move(fight, table, study.seat, search.kiters[study.seat], bouts[0].moves[study.seat])
    return _is_settled(search)
