"""The commands and skills as Python calls them. Each takes a game and a seat by number.

Enums arrive as plain integers, which Numba takes from Python several times faster.
"""

from collections.abc import Sequence

from rts_gym.compiled import entry, kernel
from rts_gym.game.commands import Refusal, command
from rts_gym.game.lookup import SLOT_MASK, is_alive, unit_of
from rts_gym.game.skills.forces import forces_near, nearest_threat
from rts_gym.game.skills.formation import along_road
from rts_gym.game.skills.income import gold_by_depots, gold_percent_for
from rts_gym.game.skills.making import (
    Request,
    available_kinds,
    first_affordable,
    make,
    make_in_order,
    refusal_to_make,
)
from rts_gym.game.skills.scouting import send_scout
from rts_gym.game.skills.sites import next_mine
from rts_gym.game.skills.squads import order_squad
from rts_gym.game.state import NO_SQUAD, NOBODY, SLOTS, Game, Order, Player
from rts_gym.rules.tables import Role


@kernel
def _is_own(game: Game, seat: int, unit_id: int) -> bool:
    is_id = unit_id & SLOT_MASK < SLOTS and is_alive(game, unit_id)
    return is_id and unit_of(game, unit_id).seat == seat


@kernel
def _labelled(player: Player, label: int) -> int:
    for sighting in player.sightings[: player.sighting_count]:
        if sighting.label == label:
            return sighting.unit
    return NOBODY


@entry
def call_command(
    games: Sequence[Game],
    index: int,
    seat: int,
    unit_id: int,
    order: int,
    tile: int,
    subject: int,
) -> Refusal:
    """Enemies are named by label. A soldier that obeys leaves its squad, and a scout its round."""
    game = games[index]
    if not _is_own(game, seat, unit_id):
        return Refusal.NO_SUCH_UNIT
    if order == Order.ATTACK:
        subject = _labelled(game.players[seat], subject)
    elif order != Order.BUILD and order != Order.PRODUCE and not _is_own(game, seat, subject):
        subject = NOBODY
    unit = unit_of(game, unit_id)
    refusal = command(game, unit, order, tile or unit.tile, subject)  # type: ignore[arg-type]
    if refusal == Refusal.NONE:
        unit.squad = NO_SQUAD
        if game.players[seat].habits.scout == unit_id:
            game.players[seat].habits.scout = NOBODY
    return refusal


@entry
def call_make(games: Sequence[Game], index: int, seat: int, product: int, place: int) -> Refusal:
    return make(games[index], games[index].players[seat], product, place)


@entry
def call_refusal_to_make(games: Sequence[Game], index: int, seat: int, product: int) -> Refusal:
    player = games[index].players[seat]
    return refusal_to_make(player, product, available_kinds(player))


@entry
def call_send_scout(games: Sequence[Game], index: int, seat: int) -> Refusal:
    return send_scout(games[index], games[index].players[seat])


@entry
def call_order_squad(
    games: Sequence[Game], index: int, seat: int, squad: int, stance: int, place: int
) -> None:
    order_squad(games[index], games[index].players[seat], squad, stance, place)  # type: ignore[arg-type]


@entry
def call_assign(games: Sequence[Game], index: int, seat: int, unit_id: int, squad: int) -> Refusal:
    game = games[index]
    if not _is_own(game, seat, unit_id):
        return Refusal.NO_SUCH_UNIT
    if unit_of(game, unit_id).role != Role.SOLDIER:
        return Refusal.UNABLE
    unit_of(game, unit_id).squad = squad
    return Refusal.NONE


@entry
def call_forces_near(
    games: Sequence[Game], index: int, seat: int, tile: int, distance: int
) -> tuple[float, float]:
    return forces_near(games[index], games[index].players[seat], tile, distance)


@entry
def call_nearest_threat(games: Sequence[Game], index: int, seat: int) -> tuple[float, int, int]:
    player = games[index].players[seat]
    strength, tile = nearest_threat(games[index], player)
    return strength, tile, player.from_home[tile]


@entry
def call_gold_by_depots(games: Sequence[Game], index: int, seat: int) -> int:
    return gold_by_depots(games[index], games[index].players[seat])


@entry
def call_make_in_order(
    games: Sequence[Game], index: int, seat: int, requests: Sequence[Request]
) -> None:
    make_in_order(games[index], games[index].players[seat], requests)


@entry
def call_first_affordable(
    games: Sequence[Game], index: int, seat: int, requests: Sequence[Request], skipped: int
) -> int:
    return first_affordable(games[index].players[seat], requests, skipped)


@entry
def call_gold_percent_for(
    games: Sequence[Game], index: int, seat: int, requests: Sequence[Request], usual: int
) -> int:
    return gold_percent_for(games[index], games[index].players[seat], requests, usual)


@entry
def call_along_road(games: Sequence[Game], index: int, seat: int, tiles: int) -> int:
    player = games[index].players[seat]
    return along_road(games[index], player, player.rally, tiles)


@entry
def call_next_mine(games: Sequence[Game], index: int, seat: int) -> int:
    return next_mine(games[index], games[index].players[seat])
