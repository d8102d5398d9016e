"""The game tree of alpha-beta and UCT. A turn in which both seats act is two plies, and the first
move is held until the second is chosen."""

from collections.abc import Sequence
from typing import Annotated

from rts_agents.micro.study import Study, charge, evaluate
from rts_gym.arena.lanes import count, groups, load, store
from rts_gym.arena.orders import Direction, Move, Verb, order_to
from rts_gym.arena.scripts import Script, in_range, play_out, script_move, script_order
from rts_gym.arena.state import NEVER, Fight, UnitTable, copy_fight, is_over
from rts_gym.arena.turn import play_turn
from rts_gym.compiled import I8, kernel, record
from rts_gym.compiled.bits import members

MAX_CHILDREN = 20
SCRIPTED_CHILDREN = 2
NO_ORDER = -1


@record
class Position:
    fight: Fight
    moves: Annotated[Sequence[Move], 2]
    mover: I8
    is_second: bool  # the other seat's move is held, or it has no ready unit


@kernel
def _open_turn(position: Position, first: int) -> None:
    armies = position.fight.armies
    position.mover = first if armies[first].ready else 1 - first
    position.is_second = armies[1 - position.mover].ready == 0


@kernel
def set_root(position: Position, fight: Fight, seat: int) -> None:
    copy_fight(fight, position.fight)
    position.moves[0].review_at = position.moves[1].review_at = NEVER
    _open_turn(position, seat)


@kernel
def copy_position(source: Position, copy: Position) -> None:
    copy_fight(source.fight, copy.fight)
    copy.mover, copy.is_second = source.mover, source.is_second
    held = 1 - source.mover
    copy.moves[held].review_at = NEVER
    for first in groups(source.fight.armies[held].slots):
        store(copy.moves[held].orders, first, load(source.moves[held].orders, first))


@kernel
def _other_order(
    fight: Fight, table: UnitTable, seat: int, slot: int, usual: int, number: int
) -> int:
    """One of a unit's choices beside its usual order: its other targets, then four steps."""
    army, enemies = fight.armies[seat], fight.armies[1 - seat]
    kind = table.kinds[army.kind[slot]]
    is_loaded = army.loaded_at[slot] <= fight.frame
    for enemy in members(in_range(kind, army.x[slot], army.y[slot], enemies) if is_loaded else 0):
        if order_to(Verb.ATTACK, enemy) != usual:
            if number == 0:
                return order_to(Verb.ATTACK, enemy)
            number -= 1
    return order_to(Verb.MOVE, number) if kind.stride and number <= Direction.NORTH else NO_ORDER


@kernel
def _kite(fight: Fight, table: UnitTable, seat: int, move: Move) -> bool:
    """Replace a move by kiter-value's. Whether that is another move."""
    differs = False
    for slot in members(fight.armies[seat].ready):
        usual = move.orders[slot]
        move.orders[slot] = script_order(fight, table, seat, slot, Script.KITER_VALUE, move)
        differs |= move.orders[slot] != usual
    return differs


@kernel
def write_child(fight: Fight, table: UnitTable, seat: int, child: int, move: Move) -> bool:
    """Child 0 is no-overkill's move and child 1 kiter-value's. The rest change one unit's order in
    child 0, taking the units in turn. False if there is no such child, though there may be later
    ones."""
    script_move(fight, table, seat, Script.NO_OVERKILL, move)
    if child < SCRIPTED_CHILDREN:
        return child == 0 or _kite(fight, table, seat, move)
    ready = fight.armies[seat].ready
    number, place = divmod(child - SCRIPTED_CHILDREN, count(ready))
    for slot in members(ready):
        if place == 0:
            order = _other_order(fight, table, seat, slot, move.orders[slot], number)
            if order != NO_ORDER:
                move.orders[slot] = order
                return True
        place -= 1
    return False


@kernel
def descend(position: Position, table: UnitTable, child: int, study: Study) -> bool:
    """Make a move, if there is such a child. The seats take turns to choose first."""
    fight, mover = position.fight, position.mover
    study.work += 60 + 50 * count(fight.armies[mover].ready)
    if not write_child(fight, table, mover, child, position.moves[mover]):
        return False
    if position.is_second:
        play_turn(fight, table, position.moves, NEVER)
        _open_turn(position, mover)
    else:
        position.mover, position.is_second = 1 - mover, True
    return True


@kernel
def playout_value(position: Position, table: UnitTable, root: Fight, study: Study) -> float:
    """Play no-overkill for both seats, and evaluate. This uses the position up."""
    fight = position.fight
    if position.is_second and not is_over(fight):
        descend(position, table, 0, study)
    play_out(fight, table, Script.NO_OVERKILL, position.moves, root.frame + study.playout_frames)
    charge(study, root, fight)
    return evaluate(study, fight, table)
