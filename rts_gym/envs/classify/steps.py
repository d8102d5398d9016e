"""The actions, observation and reward of RTS-Classify-v0."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from rts_gym.compiled import I8, I32, Matrix, Vector, entry, kernel, record
from rts_gym.envs.classify.evidence import (
    TICKS_PER_MINUTE,
    Evidence,
    describe,
    evidence_names,
    gather,
)
from rts_gym.envs.classify.scouts import (
    Errand,
    guide_errand,
    is_on_errand,
    refusal_of_errand,
    start_errand,
)
from rts_gym.envs.classify.styles import STYLES
from rts_gym.envs.report import Fact, settle
from rts_gym.game.commands import Refusal
from rts_gym.game.skills.scouting import send_scout
from rts_gym.game.state import Game, Player
from rts_gym.rules import Rules
from rts_gym.rules.tables import TICKS_PER_SECOND

STEP_TICKS = 5 * TICKS_PER_SECOND
DEADLINE_TICKS = 20 * TICKS_PER_MINUTE
SCOUT_COST = 0.02
UNDECLARED = -1
BOLD_SCOUT, LAST_CALL = -2, -1  # the features after the evidence, counted from the end


class Action(IntEnum):
    WAIT = 0
    SCOUT = 1


class Term(IntEnum):
    OUTCOME = 0
    EARLINESS = 1
    SCOUTING = 2


FIRST_DECLARATION = len(Action)
ACTION_NAMES = (
    *(action.name.lower() for action in Action),
    *(f"declare_{style.replace('-', '_')}" for style in STYLES),
)
TERM_NAMES = tuple(term.name.lower() for term in Term)


@record
class Watch:
    """One episode, beside its game."""

    is_open: bool
    seat: I8  # the host's
    declared: I8  # a style, or UNDECLARED
    refusal: I8
    first_style: I8
    later_style: I8
    changes_at: I32
    routine_ticks: I32  # between the host's own scouts; 0 for none
    illegal_actions: I32
    errands: I32
    errand: Errand
    evidence: Evidence


def observation_names(rules: Rules) -> tuple[str, ...]:
    return (*evidence_names(rules), "bold_scout", "last_call")


@kernel
def label_at(watch: Watch, tick: int) -> int:
    """It serves Python as well."""
    return watch.first_style if tick < watch.changes_at else watch.later_style


@kernel
def _is_last_call(game: Game) -> bool:
    return game.over or game.tick >= DEADLINE_TICKS


@kernel
def _refusal_to_scout(game: Game, host: Player, watch: Watch) -> Refusal:
    return Refusal.UNABLE if _is_last_call(game) else refusal_of_errand(game, host, watch.errand)


@kernel
def _take_action(game: Game, host: Player, watch: Watch, action: int) -> None:
    watch.refusal = Refusal.NONE
    if action == Action.SCOUT:
        watch.refusal = _refusal_to_scout(game, host, watch)
        if watch.refusal == Refusal.NONE:
            watch.errands += 1
            start_errand(game, host, watch.errand)
        else:
            watch.illegal_actions += 1
    if action >= FIRST_DECLARATION:
        watch.declared = action - FIRST_DECLARATION
    if action >= FIRST_DECLARATION or _is_last_call(game):
        watch.is_open, game.over = False, True


@entry
def take_actions(
    games: Sequence[Game], watches: Sequence[Watch], actions: Vector[np.int64]
) -> None:
    """The actions must be in range. One that ends its episode stops the game."""
    for index in range(len(games)):
        game, watch = games[index], watches[index]
        if watch.is_open:
            _take_action(game, game.players[watch.seat], watch, actions[index])


@entry
def guide_scouts(games: Sequence[Game], watches: Sequence[Watch]) -> None:
    """Once a game-second."""
    for index in range(len(games)):
        game, watch = games[index], watches[index]
        if not game.over:
            guide_errand(game, game.players[watch.seat], watch.errand)
            if watch.routine_ticks > 0 and game.tick > 0 and game.tick % watch.routine_ticks == 0:
                send_scout(game, game.players[watch.seat])


@kernel
def _measure(game: Game, watch: Watch, potentials: Vector[np.float64]) -> None:
    is_right = watch.declared == label_at(watch, game.tick)
    potentials[Term.OUTCOME] = 0 if watch.is_open else 1 if is_right else -1
    potentials[Term.EARLINESS] = 1 - game.tick / DEADLINE_TICKS if is_right else 0.0
    potentials[Term.SCOUTING] = -SCOUT_COST * watch.errands


@entry
def fill_rows(
    start: int,
    stop: int,
    games: Sequence[Game],
    watches: Sequence[Watch],
    potentials: Matrix[np.float64],
    observations: Matrix[np.float32],
    masks: Matrix[np.bool_],
    terms: Matrix[np.float64],
    facts: Matrix[np.int64],
    rewards: Vector[np.float64],
) -> int:
    """Bring some rows of a `Report` up to date. Returns how many of their episodes are over."""
    finished = 0
    for index in range(start, stop):
        game, watch = games[index], watches[index]
        host = game.players[watch.seat]
        gather(game, host, watch.evidence)
        features = observations[index]
        describe(game, host, watch.evidence, features)
        features[len(features) + BOLD_SCOUT] = is_on_errand(game, host, watch.errand)
        features[len(features) + LAST_CALL] = _is_last_call(game) and watch.is_open
        masks[index, Action.SCOUT] = _refusal_to_scout(game, host, watch) == Refusal.NONE
        _measure(game, watch, terms[index])
        rewards[index] = settle(terms[index], potentials[index], 1.0)
        facts[index, Fact.TICK], facts[index, Fact.REFUSAL] = game.tick, watch.refusal
        facts[index, Fact.ILLEGAL_ACTIONS] = watch.illegal_actions
        finished += not watch.is_open
    return finished
