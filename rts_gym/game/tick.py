"""The tick: the order in which everything happens."""

from collections.abc import Sequence

from rts_gym.compiled import entry, kernel
from rts_gym.compiled.random import random_below
from rts_gym.game.lookup import is_alive
from rts_gym.game.schedule import may_be_due, next_due
from rts_gym.game.shots import land_shots
from rts_gym.game.skills.defence import defend_base
from rts_gym.game.skills.income import REVIEW_TICKS, employ_workers, send_helpers, send_repairer
from rts_gym.game.skills.lookout import guide_lookout
from rts_gym.game.skills.reflexes import react
from rts_gym.game.skills.scouting import guide_scout
from rts_gym.game.skills.squads import steer_squads
from rts_gym.game.state import NOBODY, Game, Player
from rts_gym.game.turns import take_turn
from rts_gym.game.vision import VISION_TICKS, update_vision
from rts_gym.rules.tables import TICKS_PER_SECOND


@kernel
def _run_standing_skills(game: Game, player: Player) -> None:
    habits = player.habits
    defend_base(game, player)
    if is_alive(game, habits.scout):
        if habits.scout_stays:
            guide_lookout(game, player)
        else:
            guide_scout(game, player)
    if habits.employs_workers:
        employ_workers(game, player)
    if habits.repairs and game.tick % REVIEW_TICKS == 0:
        send_repairer(game, player)
    if habits.site_helpers > 0:
        send_helpers(game, player)
    steer_squads(game, player)


@kernel
def _give_turns(game: Game) -> None:
    # When two units want one tile the first gets it, so a coin decides whose units go first.
    coin = random_below(game.generator, 2)
    # A seat with nobody due may as well go last, which the processor predicts better.
    first_seat = coin | (not may_be_due(game, game.players[0]))
    first_seat &= may_be_due(game, game.players[1])
    for turn in range(2):
        player = game.players[first_seat ^ turn]
        unit = next_due(game, player)
        while unit.id != NOBODY:
            if not react(game, unit):
                take_turn(game, unit)
            unit = next_due(game, player)


@kernel
def _tick(game: Game) -> None:
    # Skills go first, so that a squad obeys in the tick after its decider has spoken.
    if game.tick % TICKS_PER_SECOND == 0:
        for player in game.players:
            _run_standing_skills(game, player)
            game.unit_seconds += player.mobiles + player.buildings
    game.tick += 1
    _give_turns(game)
    if game.tick >= game.next_shot_at:
        land_shots(game)
    if game.tick % VISION_TICKS == 0:
        for player in game.players:
            update_vision(game, player)
    has_loser = game.players[0].buildings == 0 or game.players[1].buildings == 0
    game.over = has_loser or game.tick >= game.constants.time_limit


@entry
def advance(games: Sequence[Game], ticks: int) -> int:
    """Play `ticks` in each game that is not over. Returns how many games are then over."""
    finished = 0
    for game in games:
        for _ in range(ticks):
            if game.over:
                break
            _tick(game)
        finished += game.over
    return finished
