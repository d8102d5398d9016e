"""The macro actions of RTS-Full-v0: a few for the army and the workers, then one per product."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from rts_gym.compiled import Vector, entry, kernel
from rts_gym.game.agents import DECISION_TICKS, is_due
from rts_gym.game.commands import Refusal
from rts_gym.game.grid import NOWHERE
from rts_gym.game.lookup import is_alive
from rts_gym.game.skills.making import available_kinds, make, refusal_to_make
from rts_gym.game.skills.scouting import best_scout, send_scout
from rts_gym.game.skills.sites import next_mine
from rts_gym.game.skills.squads import order_squad
from rts_gym.game.state import ARMY, NOBODY, Game, Player, Stance
from rts_gym.rules import Rules

RATIO_STEP_PERCENT = 10


class Action(IntEnum):
    WAIT = 0
    MORE_GOLD = 1
    MORE_WOOD = 2
    SCOUT = 3
    GATHER = 4
    DEFEND = 5
    ATTACK = 6
    RETREAT = 7


FIRST_PRODUCT = len(Action)
_STANCE_OFFSET = Stance.GATHER - Action.GATHER  # the four stances are in the same order


def action_names(rules: Rules) -> tuple[str, ...]:
    spec = rules.spec
    buildings = (
        "expand" if name == "hall" else f"{'upgrade_to' if building.upgrades else 'build'}_{name}"
        for name, building in spec.buildings.items()
    )
    return (
        *(action.name.lower() for action in Action),
        *(f"train_{name}" for name in spec.units),
        *buildings,
        *(f"research_{name}" for name in spec.upgrades),
    )


@kernel
def _gold_percent_after(player: Player, action: int) -> int:
    step = RATIO_STEP_PERCENT if action == Action.MORE_GOLD else -RATIO_STEP_PERCENT
    return min(max(player.habits.gold_percent + step, 0), 100)


@kernel
def action_towards(gold_percent: int, wanted: int) -> int:
    """The action that brings the ratio nearer to the wanted one, or WAIT."""
    if 2 * abs(wanted - gold_percent) <= RATIO_STEP_PERCENT:
        return Action.WAIT
    return Action.MORE_GOLD if wanted > gold_percent else Action.MORE_WOOD


@kernel
def _refusal_of_product(game: Game, player: Player, product: int, available: int) -> Refusal:
    """Looking for a site is too slow for a mask, but looking for a mine to expand to is not."""
    refusal = refusal_to_make(player, product, available)
    is_expansion = refusal == Refusal.NONE and product == game.constants.hall
    return Refusal.BAD_PLACE if is_expansion and next_mine(game, player) == NOWHERE else refusal


@kernel
def _refusal(game: Game, player: Player, action: int, available: int) -> Refusal:
    if action >= FIRST_PRODUCT:
        return _refusal_of_product(game, player, action - FIRST_PRODUCT, available)
    if action >= Action.GATHER:
        if player.squads[ARMY].stance == action + _STANCE_OFFSET:
            return Refusal.NO_CHANGE
        return Refusal.NONE if player.squads[ARMY].members > 0 else Refusal.NO_SUCH_UNIT
    if action == Action.SCOUT:
        if is_alive(game, player.habits.scout):
            return Refusal.NO_CHANGE
        return Refusal.NEEDS_MAKER if best_scout(game, player).id == NOBODY else Refusal.NONE
    if action != Action.WAIT and _gold_percent_after(player, action) == player.habits.gold_percent:
        return Refusal.NO_CHANGE
    return Refusal.NONE


@kernel
def fill_mask(game: Game, player: Player, mask: Vector[np.bool_]) -> None:
    available = available_kinds(player)
    for action in range(len(mask)):
        mask[action] = _refusal(game, player, action, available) == Refusal.NONE


@kernel
def take_action(game: Game, player: Player, action: int) -> Refusal:
    """A masked action does nothing, and is counted."""
    if action == Action.WAIT:
        return Refusal.NONE
    refusal = _refusal(game, player, action, available_kinds(player))
    if refusal != Refusal.NONE:
        player.tally.illegal_actions += 1
    elif action >= FIRST_PRODUCT:
        refusal = make(game, player, action - FIRST_PRODUCT, NOWHERE)
    elif action == Action.SCOUT:
        refusal = send_scout(game, player)
    elif action >= Action.GATHER:
        place = NOWHERE if action == Action.ATTACK else player.rally
        order_squad(game, player, ARMY, action + _STANCE_OFFSET, place)  # type: ignore[arg-type]
    else:
        player.habits.gold_percent = _gold_percent_after(player, action)
    return refusal


@entry
def take_actions(games: Sequence[Game], seats: Vector[np.int64], actions: Vector[np.int64]) -> None:
    """The actions must be in range."""
    for index in range(len(games)):
        if is_due(games[index], seats[index], DECISION_TICKS):
            player = games[index].players[seats[index]]
            player.tally.refusal = take_action(games[index], player, actions[index])
