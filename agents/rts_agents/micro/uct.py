"""UCT considering durations (Churchill and Buro 2013).

A node keeps only its move's number: each traversal plays the moves again from the root.
"""

import math
from collections.abc import Sequence
from typing import Annotated

from rts_agents.micro.study import Study, has_time
from rts_agents.micro.tree import (
    MAX_CHILDREN,
    Position,
    descend,
    playout_value,
    set_root,
    write_child,
)
from rts_gym.arena.bout import Bout
from rts_gym.arena.state import Fight, UnitTable, is_over
from rts_gym.compiled import I8, I32, entry, kernel, record

MAX_NODES = 16_384
EXPLORATION = 1.6
ROOT = NONE = 0  # the root is nobody's child or sibling


@record
class Node:
    parent: I32
    first_child: I32
    next_sibling: I32
    move: I8  # its number among its parent's children
    tried: I8  # the numbers that have been tried for its own children
    visits: I32
    wins: float  # of the searching seat; a draw is a half


@record
class Uct:
    position: Position
    nodes: Annotated[Sequence[Node], MAX_NODES]
    used: I32


@kernel
def _add_node(search: Uct, parent: int, move: int) -> int:
    index = search.used
    search.used += 1
    node = search.nodes[index]
    node.parent, node.move, node.first_child = parent, move, NONE
    node.tried = node.visits = 0
    node.wins = 0.0
    if index != ROOT:
        node.next_sibling = search.nodes[parent].first_child
        search.nodes[parent].first_child = index
    return index


@kernel
def _most_promising(search: Uct, parent: int, is_ours: bool) -> int:
    """By UCB1. Siblings run from the newest, so a tie goes to the earliest move."""
    logarithm = math.log(search.nodes[parent].visits)
    best, best_bound, index = NONE, -math.inf, search.nodes[parent].first_child
    while index != NONE:
        node = search.nodes[index]
        mean = node.wins / node.visits
        bound = (mean if is_ours else 1 - mean) + EXPLORATION * math.sqrt(logarithm / node.visits)
        if bound >= best_bound:
            best, best_bound = index, bound
        index = node.next_sibling
    return best


@kernel
def _go_down(search: Uct, parent: int, table: UnitTable, study: Study) -> int:
    """Make the move of a new child if any is left, or else of the most promising."""
    node, position = search.nodes[parent], search.position
    while node.tried < MAX_CHILDREN:
        node.tried += 1
        if descend(position, table, node.tried - 1, study):
            return _add_node(search, parent, node.tried - 1)
    child = _most_promising(search, parent, position.mover == study.seat)
    descend(position, table, search.nodes[child].move, study)
    return child


@kernel
def _traverse(search: Uct, table: UnitTable, root: Fight, study: Study) -> None:
    set_root(search.position, root, study.seat)
    index = ROOT
    while search.nodes[index].visits and not is_over(search.position.fight):
        index = _go_down(search, index, table, study)
    value = playout_value(search.position, table, root, study)
    reward = 1.0 if value > 0 else 0.0 if value < 0 else 0.5
    search.nodes[ROOT].visits += 1
    while index != ROOT:
        node = search.nodes[index]
        node.visits += 1
        node.wins += reward
        index = node.parent


@kernel
def _most_visited_move(search: Uct) -> int:
    move, most, index = 0, (0, 0.0), search.nodes[ROOT].first_child
    while index != NONE:
        node = search.nodes[index]
        if (node.visits, node.wins) >= most:
            move, most = node.move, (node.visits, node.wins)
        index = node.next_sibling
    return move


@entry
def think(
    searches: Sequence[Uct],
    studies: Sequence[Study],
    bouts: Sequence[Bout],
    tables: Sequence[UnitTable],
) -> bool:
    search, study, fight, table = searches[0], studies[0], bouts[0].fight, tables[0]
    if study.is_new:
        search.used = 0
        search.nodes[_add_node(search, ROOT, 0)].visits = 1
    # A traversal adds one node at most.
    while search.nodes[ROOT].visits < MAX_NODES and has_time(study):
        _traverse(search, table, fight, study)
    write_child(fight, table, study.seat, _most_visited_move(search), bouts[0].moves[study.seat])
    return search.nodes[ROOT].visits == MAX_NODES
