"""A build order as advice in macro actions.

A learner has one army, so the home force and the wave are only counts within it. When a wave is
full the whole army attacks, and when no sent soldier is left it defends.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from rts_agents.advice import Adviser
from rts_agents.scripted.build_order import Program
from rts_agents.scripted.interpreter import (
    START_GOLD_PERCENT,
    Instruction,
    Operation,
    PerKind,
    Script,
    follow,
    heed_refusals,
    is_full,
    shortfall,
    wants_farm,
)
from rts_gym.compiled import Vector, entry, kernel, new_records, record
from rts_gym.envs.full.actions import FIRST_PRODUCT, Action, action_towards
from rts_gym.game.skills.making import available_kinds, refusal_to_make
from rts_gym.game.state import Game, Player
from rts_gym.rules import Rules
from rts_gym.rules.tables import MAX_KINDS


@record
class Advice:
    script: Script
    sent: PerKind
    last_owned: PerKind


class ScriptAdviser(Adviser):
    def __init__(self, program: Program) -> None:
        self.program = program
        self.instructions: Any = None  # drawn when the game is known
        self.state = new_records(Advice, 1)

    def advise(
        self, games: Any, index: int, seat: int, rules: Rules, seed: int, mask: Vector[np.bool_]
    ) -> int:
        if self.instructions is None:
            self.instructions = self.program.draw(seed)
        return _advise(games, index, seat, self.state, self.instructions, mask)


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
def _economic_action(game: Game, player: Player, script: Script, mask: Vector[np.bool_]) -> int:
    """The first request that can be paid, or else a step towards the script's ratio."""
    farm, available, refusals = game.constants.farm, available_kinds(player), 0
    if wants_farm(game, player, script):
        if mask[FIRST_PRODUCT + farm]:
            return FIRST_PRODUCT + farm
        refusals |= 1 << refusal_to_make(player, farm, available)
    for kind in script.requests[: script.request_count]:
        if shortfall(game, player, script, kind) > 0:
            if mask[FIRST_PRODUCT + kind]:
                return FIRST_PRODUCT + kind
            refusals |= 1 << refusal_to_make(player, kind, available)
    return action_towards(player.habits.gold_percent, heed_refusals(script, refusals))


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
        script.gold_percent = START_GOLD_PERCENT
    if program[script.position].operation == Operation.SEND_WAVE and is_full(script.wave):
        for kind in range(MAX_KINDS):
            advice.sent[kind] += script.wave.present[kind]
    follow(game, player, script, program)
    stance = Action.ATTACK if _count_forces(game, player, advice) else Action.DEFEND
    if mask[stance]:
        return stance
    return _economic_action(game, player, script, mask)
