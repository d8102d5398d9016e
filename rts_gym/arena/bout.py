"""A fight with its two players: the compiled loop that envs and matches share."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Annotated

from rts_gym.arena.computer import caster_move, computer_move
from rts_gym.arena.deployment import Setup, start_fight
from rts_gym.arena.lanes import count, prefetch
from rts_gym.arena.orders import STOP, Move
from rts_gym.arena.scripts import Script, random_move, script_move
from rts_gym.arena.state import MAX_UNITS, NEVER, Fight, UnitTable, is_over
from rts_gym.arena.turn import play_turn
from rts_gym.compiled import I8, I32, I64, kernel, record
from rts_gym.compiled.random import Generator, random_below

DECISION_FRAMES = 8
EACH_TURN = 0  # as a period: whenever one of the seat's units is ready


class Control(IntEnum):
    ORDERS = 0  # the caller writes standing orders between calls of `advance_bout`
    SCRIPT = 1
    ASKED = 2  # `advance_bout` returns when the player is due, for Python to answer


@record
class Player:
    control: I8
    script: I8
    period: I32  # between questions
    answered_at: I32
    dice: Generator


@record
class Bout:
    fight: Fight
    moves: Annotated[Sequence[Move], 2]
    players: Annotated[Sequence[Player], 2]
    dice: Generator
    unit_frames: I64  # the living units of both sides, summed over time


@kernel
def start_bout(bout: Bout, table: UnitTable, setup: Setup, seed: int, seat: int) -> None:
    """Begin a fight in which `seat` has the first army. The players' controls stay as they are."""
    bout.dice.state = seed
    bout.unit_frames = 0
    for side in range(2):
        player = bout.players[seat ^ side]
        player.answered_at = -1
        player.dice.state = random_below(bout.dice, NEVER) << 31 | random_below(bout.dice, NEVER)
        for slot in range(MAX_UNITS):
            bout.moves[side].orders[slot] = STOP
    start_fight(bout.fight, table, setup, seat, bout.dice)


@kernel
def prefetch_after(bouts: Sequence[Bout], index: int) -> None:
    """Start to load what a turn reads of the next bout. Its first slots lie in many short pieces,
    which the processor would not foresee."""
    bout = bouts[min(index + 1, len(bouts) - 1)]
    for seat in range(2):
        army, move = bout.fight.armies[seat], bout.moves[seat]
        for column in (army.x, army.y, army.hp, army.shields, army.free_at, army.loaded_at):
            prefetch(column, 0)
        for column in (army.domain, move.orders, move.claimed, move.to_x, move.to_y):
            prefetch(column, 0)
        prefetch(army.kind, 0)


@kernel
def is_due(bout: Bout, seat: int) -> bool:
    """Whether the fight waits for this seat's answer."""
    fight, player = bout.fight, bout.players[seat]
    if player.control != Control.ASKED or player.answered_at == fight.frame or is_over(fight):
        return False
    if player.period == EACH_TURN:
        return fight.armies[seat].ready != 0
    return fight.frame % player.period == 0


@kernel
def _prepare_move(bout: Bout, table: UnitTable, seat: int, until: int) -> None:
    fight, player, move = bout.fight, bout.players[seat], bout.moves[seat]
    if player.control == Control.ORDERS:
        move.review_at = until
    elif player.control == Control.ASKED:
        period = player.period
        move.review_at = NEVER if period == EACH_TURN else (fight.frame // period + 1) * period
    elif player.script < Script.RANDOM:
        script_move(fight, table, seat, player.script, move)
    elif player.script == Script.RANDOM:
        random_move(fight, table, seat, player.dice, move)
    elif player.script == Script.NO_OVERKILL_CASTER:
        caster_move(fight, table, seat, move)
    else:
        computer_move(fight, table, seat, move)


@kernel
def advance_bout(bout: Bout, table: UnitTable, until: int) -> bool:
    """Play to the frame `until` or to the end. True if it stops short because a seat is due."""
    fight = bout.fight
    while not is_over(fight) and fight.frame < until:
        if is_due(bout, 0) or is_due(bout, 1):
            return True
        latest, began, living = until, fight.frame, 0
        for seat in range(2):
            _prepare_move(bout, table, seat, until)
            latest = min(latest, bout.moves[seat].review_at)
            living += count(fight.armies[seat].alive)
        play_turn(fight, table, bout.moves, latest)
        bout.unit_frames += living * (fight.frame - began)
    return False
