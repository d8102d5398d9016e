"""Alpha-beta considering durations (Churchill, Saffidine and Buro 2012), deepened step by step.

Each depth starts with the best root move of the last, so an unfinished depth still counts.
"""

import math
from collections.abc import Sequence
from typing import Annotated

from rts_agents.micro.study import Study, has_time
from rts_agents.micro.tree import (
    MAX_CHILDREN,
    Position,
    copy_position,
    descend,
    playout_value,
    set_root,
    write_child,
)
from rts_gym.arena.bout import Bout
from rts_gym.arena.state import Fight, UnitTable, is_over
from rts_gym.compiled import I32, entry, kernel, record

MAX_DEPTH = 12


@record
class Level:
    """A node on the path from the root. Values are the searching seat's."""

    position: Position
    alpha: float
    beta: float
    tried: I32  # children so far


@record
class AlphaBeta:
    path: Annotated[Sequence[Level], MAX_DEPTH + 1]
    top: I32  # the level being searched
    depth: I32
    first_child: I32  # of the root, at this depth
    best_child: I32


@kernel
def _deepen(search: AlphaBeta) -> None:
    root = search.path[0]
    root.alpha, root.beta, root.tried = -math.inf, math.inf, 0
    search.depth += 1
    search.first_child = search.best_child


@kernel
def _current_child(search: AlphaBeta) -> int:
    place = search.path[search.top].tried - 1
    if search.top > 0 or place > search.first_child:
        return place
    return place - 1 if place else search.first_child


@kernel
def _back_up(search: AlphaBeta, value: float, seat: int) -> None:
    """Give the top level the value of its current child."""
    level = search.path[search.top]
    if level.position.mover != seat:
        level.beta = min(level.beta, value)
    elif value > level.alpha:
        level.alpha = value
        if search.top == 0:
            search.best_child = _current_child(search)


@kernel
def _try_next_child(search: AlphaBeta, table: UnitTable, root: Fight, study: Study) -> None:
    level, below = search.path[search.top], search.path[search.top + 1]
    level.tried += 1
    copy_position(level.position, below.position)
    if not descend(below.position, table, _current_child(search), study):
        return
    if search.top + 1 == search.depth or is_over(below.position.fight):
        _back_up(search, playout_value(below.position, table, root, study), study.seat)
    else:
        below.alpha, below.beta, below.tried = level.alpha, level.beta, 0
        search.top += 1


@kernel
def _step(search: AlphaBeta, table: UnitTable, root: Fight, study: Study) -> None:
    level = search.path[search.top]
    if level.tried < MAX_CHILDREN and level.alpha < level.beta:
        _try_next_child(search, table, root, study)
    elif search.top == 0:
        _deepen(search)
    else:
        search.top -= 1
        _back_up(
            search, level.alpha if level.position.mover == study.seat else level.beta, study.seat
        )


@entry
def think(
    searches: Sequence[AlphaBeta],
    studies: Sequence[Study],
    bouts: Sequence[Bout],
    tables: Sequence[UnitTable],
) -> bool:
    search, study, fight, table = searches[0], studies[0], bouts[0].fight, tables[0]
    if study.is_new:
        set_root(search.path[0].position, fight, study.seat)
        search.top = search.depth = search.best_child = 0
        _deepen(search)
    while search.depth <= MAX_DEPTH and has_time(study):
        _step(search, table, fight, study)
    write_child(fight, table, study.seat, search.best_child, bouts[0].moves[study.seat])
    return search.depth > MAX_DEPTH
