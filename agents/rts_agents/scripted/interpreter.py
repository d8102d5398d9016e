"""Plays build orders, with the habits of the Stratagus engine's computer player."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Annotated

import numpy as np

from rts_gym.compiled import I8, I16, I32, Vector, entry, kernel, record
from rts_gym.game.agents import is_due
from rts_gym.game.commands import Refusal, command
from rts_gym.game.grid import NOWHERE
from rts_gym.game.lookup import each, enemy_of
from rts_gym.game.skills.making import available_kinds, make, refusal_to_make
from rts_gym.game.skills.squads import order_squad
from rts_gym.game.state import ARMY, MAX_UNITS, NOBODY, Game, Order, Player, Stance
from rts_gym.rules.tables import MAX_KINDS, TICKS_PER_SECOND, Role, contains

PERIOD = TICKS_PER_SECOND
START_GOLD_PERCENT = 50
EXTRA_REACTION_TILES = 2
SITE_RETRY_TICKS = 10 * TICKS_PER_SECOND
# Soldiers wait in ARMY until a force lacks them.
HOME, WAVE, SENT = ARMY + 1, ARMY + 2, ARMY + 3

PerKind = Annotated[Vector[np.int16], MAX_KINDS]


class Operation(IntEnum):
    WANT = 0
    WAIT = 1
    DISBAND_HOME = 2
    HOME = 3
    WAVE = 4
    SEND_WAVE = 5
    PAUSE = 6
    GOLD_PERCENT = 7
    ADD = 8
    JUMP = 9
    NOT_BEFORE = 10
    SKIP_UNLESS = 11  # its kind is a Condition, and its amount a number of instructions
    GUARDS_RETURN = 12


class Condition(IntEnum):
    SHORE = 0
    NO_SHORE = 1
    ENEMY_HAS_NO_HALL = 2


@record
class Instruction:
    operation: I8
    kind: I8
    amount: I32


@record
class Force:
    wanted: PerKind
    present: PerKind


@record
class Script:
    """One game's place in a build order, and its standing wishes."""

    workers_fight: bool
    guards_return: bool
    lacked_food: bool  # a second ago, as it may for a big eater with food to spare
    gold_percent: I16  # before a shortage shifts it
    program: I32  # where its instructions begin, among those of the whole batch
    next_program: I32
    change_at: I32  # the tick at which the next program takes over; 0 for never
    position: I32  # in the program
    paused_until: I32
    request_count: I16
    requests: PerKind  # kinds, in the order in which they were first asked for
    wanted: PerKind
    retry_at: Annotated[Vector[np.int32], MAX_KINDS]
    home: Force
    wave: Force


@kernel
def _take_seat(game: Game, player: Player, script: Script) -> None:
    script.gold_percent = START_GOLD_PERCENT
    player.habits.guards_workers = script.workers_fight
    for kind in player.kinds:
        kind.reaction += EXTRA_REACTION_TILES if kind.role == Role.SOLDIER else 0
    for squad in player.squads:
        squad.drilled = False
    order_squad(game, player, ARMY, Stance.FREE, NOWHERE)
    order_squad(game, player, HOME, Stance.DEFEND, NOWHERE)
    order_squad(game, player, WAVE, Stance.DEFEND, NOWHERE)
    order_squad(game, player, SENT, Stance.HUNT, NOWHERE)


@kernel
def _request(script: Script, kind: int) -> None:
    for place in range(script.request_count):
        if script.requests[place] == kind:
            return
    script.requests[script.request_count] = kind
    script.request_count += 1


@kernel
def _enlist(player: Player, force: Force, squad: int) -> None:
    """Count a force's members, and fill its gaps from the soldiers that wait."""
    for kind in range(MAX_KINDS):
        force.present[kind] = 0
    for unit in each(player, Role.SOLDIER):
        force.present[unit.kind] += unit.squad == squad
    for unit in each(player, Role.SOLDIER):
        if unit.squad == ARMY and force.present[unit.kind] < force.wanted[unit.kind]:
            unit.squad = squad
            force.present[unit.kind] += 1


@kernel
def _dissolve(game: Game, player: Player, force: Force, squad: int, into: int) -> None:
    for kind in range(MAX_KINDS):
        force.wanted[kind] = force.present[kind] = 0
    for unit in each(player, Role.SOLDIER):
        if unit.squad == squad:
            unit.squad = into
            if into == SENT:
                command(game, unit, Order.STOP, unit.tile, NOBODY)


@kernel
def is_full(force: Force) -> bool:
    for kind in range(MAX_KINDS):
        if force.present[kind] < force.wanted[kind]:
            return False
    return True


@kernel
def _change_program(game: Game, player: Player, script: Script) -> None:
    """Forget every wish. Waves that have been sent fight on."""
    _dissolve(game, player, script.home, HOME, ARMY)
    _dissolve(game, player, script.wave, WAVE, ARMY)
    order_squad(game, player, ARMY, Stance.DEFEND, player.rally)
    for kind in range(MAX_KINDS):
        script.wanted[kind] = 0
    script.program, script.gold_percent = script.next_program, START_GOLD_PERCENT
    script.position = script.paused_until = script.request_count = 0
    script.guards_return = False


@kernel
def _holds(game: Game, player: Player, condition: int) -> bool:
    if condition == Condition.ENEMY_HAS_NO_HALL:
        return enemy_of(game, player).owned[game.constants.hall] == 0
    return player.has_shore == (condition == Condition.SHORE)


@kernel
def _execute(game: Game, player: Player, script: Script, instruction: Instruction) -> bool:
    """Returns whether the instruction is done with."""
    operation, kind, amount = instruction.operation, instruction.kind, instruction.amount
    if operation == Operation.WAIT:
        return player.owned[kind] >= amount
    if operation == Operation.NOT_BEFORE:
        return game.tick >= amount
    if operation == Operation.SEND_WAVE:
        if not is_full(script.wave):
            return False
        _dissolve(game, player, script.wave, WAVE, SENT)
    elif operation == Operation.DISBAND_HOME:
        _dissolve(game, player, script.home, HOME, ARMY)
    elif operation == Operation.SKIP_UNLESS:
        script.position += 0 if _holds(game, player, kind) else amount
    elif operation == Operation.GUARDS_RETURN:
        script.guards_return = True
    elif operation == Operation.PAUSE:
        script.paused_until = game.tick + amount
    elif operation == Operation.GOLD_PERCENT:
        script.gold_percent = amount
    else:
        _request(script, kind)
        if operation == Operation.WANT:
            script.wanted[kind] = amount
        elif operation == Operation.ADD:
            script.wanted[kind] = min(script.wanted[kind] + amount, MAX_UNITS)
        else:
            (script.home if operation == Operation.HOME else script.wave).wanted[kind] = amount
    return True


@kernel
def follow(game: Game, player: Player, script: Script, program: Sequence[Instruction]) -> None:
    while game.tick >= script.paused_until:
        instruction = program[script.position]
        if instruction.operation == Operation.JUMP:
            script.position = instruction.amount
            return  # a loop that never waits goes round once a second
        if not _execute(game, player, script, instruction):
            return
        script.position += 1


@kernel
def shortfall(game: Game, player: Player, script: Script, kind: int) -> int:
    home, wave = script.home, script.wave
    gaps = home.wanted[kind] - home.present[kind] + wave.wanted[kind] - wave.present[kind]
    return max(gaps, script.wanted[kind] - player.owned[kind]) - player.coming[kind]


@kernel
def _try_to_make(game: Game, player: Player, script: Script, kind: int, available: int) -> Refusal:
    refusal = refusal_to_make(player, kind, available)
    if refusal == Refusal.NONE and game.tick >= script.retry_at[kind]:
        refusal = make(game, player, kind, NOWHERE)
        if refusal == Refusal.BAD_PLACE:
            script.retry_at[kind] = game.tick + SITE_RETRY_TICKS
    return refusal


@kernel
def wants_farm(game: Game, player: Player, script: Script) -> bool:
    is_hungry = script.request_count > 0 and player.food_used >= player.food_made
    return (is_hungry or script.lacked_food) and player.coming[game.constants.farm] == 0


@kernel
def heed_refusals(script: Script, refusals: int) -> int:
    """Returns the share of miners: a resource that blocks a request has its weight doubled."""
    script.lacked_food = contains(refusals, Refusal.NEEDS_FOOD)
    gold = script.gold_percent * (2 if contains(refusals, Refusal.NEEDS_GOLD) else 1)
    wood = (100 - script.gold_percent) * (2 if contains(refusals, Refusal.NEEDS_WOOD) else 1)
    return (100 * gold + (gold + wood) // 2) // (gold + wood)


@kernel
def _spend(game: Game, player: Player, script: Script) -> None:
    """Try each request in turn. One that cannot be paid is skipped, so cheaper ones overtake it."""
    available = available_kinds(player)
    refusals = 0  # a bit for each reason
    if wants_farm(game, player, script):
        refusals |= 1 << _try_to_make(game, player, script, game.constants.farm, available)
    for kind in script.requests[: script.request_count]:
        if shortfall(game, player, script, kind) > 0:
            refusals |= 1 << _try_to_make(game, player, script, kind, available)
    player.habits.gold_percent = heed_refusals(script, refusals)


@entry
def run_scripts(
    games: Sequence[Game],
    seats: Vector[np.int64],
    scripts: Sequence[Script],
    instructions: Sequence[Instruction],
) -> None:
    for index in range(len(games)):
        game, script = games[index], scripts[index]
        if is_due(game, seats[index], PERIOD):
            player = game.players[seats[index]]
            if game.tick == 0:
                _take_seat(game, player, script)
            elif game.tick == script.change_at:
                _change_program(game, player, script)
            follow(game, player, script, instructions[script.program :])
            _enlist(player, script.home, HOME)  # home fills first
            _enlist(player, script.wave, WAVE)
            post = player.rally if script.guards_return else NOWHERE
            player.squads[HOME].post = player.squads[WAVE].post = post
            _spend(game, player, script)
