"""A build order as advice in macro actions.

A learner has one army, so the home force and the wave are only counts within it. When a wave is
full the whole army attacks, and when no sent soldier is left it defends.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from rts_agents.advice import Adviser
from rts_agents.scripted.interpreter import (
    Instruction,
    Operation,
    PerKind,
    Script,
    _follow,
    _is_full,
    _shortfall,
)
from rts_gym.compiled import Vector, entry, kernel, new_records, record
from rts_gym.envs.actions import FIRST_PRODUCT, Action
from rts_gym.game.state import Game, Player
from rts_gym.rules import Rules
from rts_gym.rules.tables import MAX_KINDS


@record
class Advice:
    script: Script
    sent: PerKind
    last_owned: PerKind


class ScriptAdviser(Adviser):
    def __init__(self, program: Any) -> None:
        self.program = program
        self.state = new_records(Advice, 1)

    def advise(
        self, games: Any, index: int, seat: int, rules: Rules, seed: int, mask: Vector[np.bool_]
    ) -> int:
        return _advise(games, index, seat, self.state, self.program, mask)


@kernel
def _count_forces(game: Game, player: Player, advice: Advice) -> bool:
    """Losses are taken to be among the sent. Returns whether any of those is left."""
    home, wave, is_out = advice.script.home, advice.script.wave, False
    for kind in range(game.constants.kind_count):
        owned = player.owned[kind]
        lost = max(advice.last_owned[kind] - owned, 0)
        advice.last_owned[kind], advice.sent[kind] = owned, max(advice.sent[kind] - lost, 0)
        home.present[kind] = min(owned - advice.sent[kind], home.wanted[kind])
        wave.present[kind] = min(owned - advice.sent[kind] - home.present[kind], wave.wanted[kind])
        is_out |= advice.sent[kind] > 0
    return is_out


@kernel
def _purchase(game: Game, player: Player, script: Script, mask: Vector[np.bool_]) -> int:
    farm = game.constants.farm
    is_hungry = script.request_count > 0 and player.food_used >= player.food_made
    if is_hungry and player.coming[farm] == 0 and mask[FIRST_PRODUCT + farm]:
        return FIRST_PRODUCT + farm
    for kind in script.requests[: script.request_count]:
        if _shortfall(game, player, script, kind) > 0 and mask[FIRST_PRODUCT + kind]:
            return FIRST_PRODUCT + kind
    return Action.WAIT


@entry
def _advise(
    games: Sequence[Game],
    index: int,
    seat: int,
    states: Sequence[Advice],
    program: Sequence[Instruction],
    mask: Vector[np.bool_],
) -> int:
    game, advice = games[index], states[0]
    player, script = game.players[seat], advice.script
    if game.tick == 0:
        script.gold_percent = 50
    if program[script.position].operation == Operation.SEND_WAVE and _is_full(script.wave):
        for kind in range(MAX_KINDS):
            advice.sent[kind] += script.wave.present[kind]
    _follow(game, player, script, program)
    stance = Action.ATTACK if _count_forces(game, player, advice) else Action.DEFEND
    if mask[stance]:
        return stance
    return _purchase(game, player, script, mask)
