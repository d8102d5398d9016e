"""Hill climbing over plans, by playouts against a guess at the enemy's scripts.

The plan outlives the decision, so the playouts of a whole fight add up. The guess comes from
replaying the frames since the last search with each script, and comparing with what happened.
"""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from rts_agents.micro.study import Study, charge, has_time
from rts_agents.micro.tactician.changes import change_plan, nudge_unit
from rts_agents.micro.tactician.matchups import Matchups, judge, rank_targets, weigh_threats
from rts_agents.micro.tactician.plan import Plan, copy_plan
from rts_agents.micro.tactician.tactics import planned_move
from rts_gym.arena.bout import Bout
from rts_gym.arena.lanes import count
from rts_gym.arena.orders import Move
from rts_gym.arena.scripts import Script, begin_move, script_order
from rts_gym.arena.state import MAX_UNITS, Column, Fight, UnitTable, copy_fight, is_over
from rts_gym.arena.turn import play_turn
from rts_gym.compiled import I32, Matrix, entry, kernel, record
from rts_gym.compiled.bits import members
from rts_gym.compiled.random import Generator, random_below

SCRIPTS = Script.RANDOM.value
SEARCH_FRAMES = 4  # decisions in between follow the plan at no cost
LEAST_GAIN = 0.005  # for which a change is kept; less is mostly luck that will not repeat
NUDGE_PERCENT = 20  # of the changes
MEMORY = 0.9  # the share of a script's misses that is kept from one search to the next


@record
class Tactics:
    plan: Plan
    trial: Plan
    value: float  # of the plan
    matchups: Matchups
    guess: Column  # each enemy's script
    misses: Annotated[Matrix[np.float64], (SCRIPTS, MAX_UNITS)]
    seen: Fight  # at the last search
    search_at: I32  # the next search's frame
    fight: Fight
    moves: Annotated[Sequence[Move], 2]


@kernel
def _play(
    tactics: Tactics, plan: Plan, table: UnitTable, root: Fight, until: int, study: Study
) -> None:
    """Play a plan against the guess, in `tactics.fight`."""
    fight, seat, enemy = tactics.fight, study.seat, 1 - study.seat
    copy_fight(root, fight)
    rank_targets(tactics.matchups, root, table, seat, plan)
    reply = tactics.moves[enemy]
    while not is_over(fight) and fight.frame < until:
        planned_move(fight, table, seat, plan, tactics.matchups, tactics.moves[seat])
        begin_move(fight, enemy, reply)
        for slot in members(fight.armies[enemy].ready):
            reply.orders[slot] = script_order(fight, table, enemy, slot, tactics.guess[slot], reply)
        play_turn(fight, table, tactics.moves, until)
    before = study.work
    charge(study, root, fight)
    study.work += (study.work - before) // 4  # tactics cost more than scripts


@kernel
def _count_misses(tactics: Tactics, fight: Fight, seat: int, script: int) -> None:
    """An enemy answers for where it stands, and all of them for whom they hurt."""
    own, replayed = fight.armies[seat], tactics.fight.armies[seat]
    wrong_wounds = 0
    for slot in members(own.alive):
        wrong_wounds += own.hp[slot] != replayed.hp[slot]
    enemies, replayed = fight.armies[1 - seat], tactics.fight.armies[1 - seat]
    for slot in members(enemies.alive):
        strayed = enemies.x[slot] != replayed.x[slot] or enemies.y[slot] != replayed.y[slot]
        misses = strayed + wrong_wounds / count(own.alive)
        tactics.misses[script, slot] = MEMORY * tactics.misses[script, slot] + misses


@kernel
def _guess_scripts(tactics: Tactics, fight: Fight, table: UnitTable, study: Study) -> None:
    enemies = fight.armies[1 - study.seat]
    for script in range(SCRIPTS if tactics.search_at else 0):
        for slot in range(enemies.slots):
            tactics.guess[slot] = script
        _play(tactics, tactics.plan, table, tactics.seen, fight.frame, study)
        _count_misses(tactics, fight, study.seat, script)
    for slot in members(enemies.alive):
        best = Script.NO_OVERKILL.value
        for script in range(SCRIPTS):
            if tactics.misses[script, slot] < tactics.misses[best, slot]:
                best = script
        tactics.guess[slot] = best


@kernel
def _value_of(tactics: Tactics, plan: Plan, table: UnitTable, root: Fight, study: Study) -> float:
    _play(tactics, plan, table, root, root.frame + study.playout_frames, study)
    return judge(tactics.matchups, tactics.fight, study.seat)


@kernel
def _begin_search(tactics: Tactics, fight: Fight, table: UnitTable, study: Study) -> None:
    _guess_scripts(tactics, fight, table, study)
    copy_fight(fight, tactics.seen)
    tactics.search_at = fight.frame + SEARCH_FRAMES
    weigh_threats(tactics.matchups, fight, table)
    tactics.value = _value_of(tactics, tactics.plan, table, fight, study)


@kernel
def _try_change(
    tactics: Tactics, fight: Fight, table: UnitTable, study: Study, dice: Generator
) -> None:
    slots = fight.armies[study.seat].slots
    copy_plan(tactics.plan, tactics.trial, slots)
    if random_below(dice, 100) < NUDGE_PERCENT:
        nudge_unit(tactics.trial, fight, table, study.seat, dice)
    else:
        change_plan(tactics.trial, fight, table, study.seat, dice)
    value = _value_of(tactics, tactics.trial, table, fight, study)
    if value > tactics.value + LEAST_GAIN:
        tactics.value = value
        copy_plan(tactics.trial, tactics.plan, slots)


@entry
def think(
    memories: Sequence[Tactics],
    studies: Sequence[Study],
    bouts: Sequence[Bout],
    tables: Sequence[UnitTable],
) -> bool:
    tactics, study, fight, table = memories[0], studies[0], bouts[0].fight, tables[0]
    seat = study.seat
    if study.is_new and fight.frame >= tactics.search_at:
        _begin_search(tactics, fight, table, study)
    is_searching = tactics.seen.frame == fight.frame
    while is_searching and has_time(study):
        _try_change(tactics, fight, table, study, bouts[0].players[seat].dice)
    rank_targets(tactics.matchups, tactics.seen, table, seat, tactics.plan)
    planned_move(fight, table, seat, tactics.plan, tactics.matchups, bouts[0].moves[seat])
    return not is_searching
