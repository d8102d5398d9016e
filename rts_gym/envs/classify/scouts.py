"""The host's two ways to scout.

A routine scout is the game's own skill, and turns back at the first blow. A bold one, which the
learner sends, goes all the way round the enemy's base whatever hits it.
"""

from rts_gym.compiled import I8, I32, kernel, record
from rts_gym.game.commands import Refusal, command
from rts_gym.game.grid import near, x_of, y_of
from rts_gym.game.lookup import clamped_tile, enemy_of, is_alive, unit_of
from rts_gym.game.skills.scouting import LEGS, best_scout, send_scout
from rts_gym.game.state import NOBODY, Game, Order, Player

# Tiles from the enemy's first hall.
ROUND_X = (7, 0, -7, 0)
ROUND_Y = (0, 7, 0, -7)
ARRIVAL_TILES = 2


@record
class Errand:
    """The latest bold scout's."""

    scout: I32
    leg: I8


@kernel
def is_on_errand(game: Game, player: Player, errand: Errand) -> bool:
    return is_alive(game, errand.scout) and errand.scout == player.habits.scout


@kernel
def refusal_of_errand(game: Game, player: Player, errand: Errand) -> Refusal:
    if is_on_errand(game, player, errand):
        return Refusal.NO_CHANGE
    if is_alive(game, player.habits.scout) or best_scout(game, player).id != NOBODY:
        return Refusal.NONE
    return Refusal.NEEDS_MAKER


@kernel
def _go_on(game: Game, player: Player, errand: Errand) -> None:
    """The errand ends with the round: on its way home the scout can be sent round again."""
    scout, base, tile = unit_of(game, errand.scout), enemy_of(game, player).start, player.rally
    if errand.leg < len(ROUND_X):
        across, down = ROUND_X[errand.leg] * player.facing, ROUND_Y[errand.leg] * player.facing
        tile = clamped_tile(game, x_of(base) + across, y_of(base) + down)
    else:
        errand.scout = NOBODY
    command(game, scout, Order.MOVE, tile, NOBODY)


@kernel
def start_errand(game: Game, player: Player, errand: Errand) -> None:
    """A routine scout that is out becomes the bold one."""
    send_scout(game, player)
    # On its last leg the skill ignores blows, and only dismisses a scout that has arrived.
    player.habits.scout_leg = LEGS
    errand.scout, errand.leg = player.habits.scout, 0
    _go_on(game, player, errand)


@kernel
def guide_errand(game: Game, player: Player, errand: Errand) -> None:
    """Call it each second, before the standing skills can dismiss the scout."""
    if not is_on_errand(game, player, errand):
        errand.scout = NOBODY
        return
    scout = unit_of(game, errand.scout)
    has_arrived = scout.order == Order.STOP or near(scout.tile, scout.goal, ARRIVAL_TILES)
    if has_arrived:
        errand.leg += 1
        _go_on(game, player, errand)
