"""Which tiles a player sees, and what that teaches it of the ground."""

import math

import numpy as np

from rts_gym.compiled import Vector, kernel
from rts_gym.compiled.bits import members
from rts_gym.game.bitboards import bands_between, bits_from, empty, has_bit
from rts_gym.game.grid import STRIDE, tile_at, x_of, y_of
from rts_gym.game.lookup import each, kind_of
from rts_gym.game.state import BAND_WORDS, Game, Player, Unit
from rts_gym.game.terrain import START_SIDE
from rts_gym.rules.tables import MAX_SIGHT, Role


def _circle(side: int, sight: int) -> list[int]:
    """By row, a bit for each tile that a square sees, from `sight` tiles above and left of it."""
    rows = [0] * (2 * MAX_SIGHT + START_SIDE)
    for row in range(2 * sight + side):
        away = max(sight - row, row - (sight + side - 1), 0)
        half_width = math.isqrt((sight + 1) ** 2 - 1 - away**2)
        rows[row] = ((1 << (2 * half_width + side)) - 1) << (sight - half_width)
    return rows


_CIRCLES = np.array(
    [[_circle(side, sight) for sight in range(MAX_SIGHT + 1)] for side in range(1, START_SIDE + 1)]
)


@kernel
def sees_square(player: Player, square: int, side: int) -> bool:
    if player.sees_all:
        return True
    if side == 1:
        return has_bit(player.visible, square)
    bits = 0
    for row in range(START_SIDE):  # the largest side: a loop of fixed length has no branch
        bits |= bits_from(player.visible, square + min(row, side - 1) * STRIDE)
    return bits & ((1 << side) - 1) != 0


@kernel
def _light_circle(game: Game, unit: Unit, lit: Vector[np.int64]) -> int:
    """Returns the bands that it touches."""
    sight = kind_of(game, unit).sight
    left, top, span = x_of(unit.tile) - sight, y_of(unit.tile) - sight, 2 * sight + unit.side
    columns = (1 << min(span, game.width - left)) - (1 << max(-left, 0))  # those on the map
    first_row, end_row = max(-top, 0), min(span, game.height - top)
    circle, corner = _CIRCLES[unit.side - 1, sight], tile_at(left, top)
    for row in range(first_row, end_row):
        bits, first = circle[row] & columns, corner + row * STRIDE
        lit[first >> 6] |= bits << (first & 63)
        lit[(first >> 6) + 1] |= (bits >> 1) >> (63 - (first & 63))
    return bands_between(corner + first_row * STRIDE, corner + (end_row - 1) * STRIDE + span)


@kernel
def _light_buildings(game: Game, player: Player) -> None:
    player.buildings_changed, player.building_bands = False, 0
    empty(player.lit_by_buildings)
    for unit in each(player, Role.BUILDING):
        player.building_bands |= _light_circle(game, unit, player.lit_by_buildings)


@kernel
def light_map(game: Game, player: Player) -> None:
    if player.buildings_changed:
        _light_buildings(game, player)
    for band in members(player.visible_bands | player.building_bands):
        for word in range(band * BAND_WORDS, (band + 1) * BAND_WORDS):
            player.visible[word] = player.lit_by_buildings[word]
    player.visible_bands = player.building_bands
    for role in range(Role.WORKER, Role.BUILDING):
        for unit in each(player, role):
            if not unit.inside:
                player.visible_bands |= _light_circle(game, unit, player.visible)


@kernel
def explore(player: Player) -> None:
    for band in members(player.visible_bands):
        for word in range(band * BAND_WORDS, (band + 1) * BAND_WORDS):
            player.explored[word] |= player.visible[word]
            player.swept[word] |= player.visible[word]


@kernel
def update_chart(game: Game, player: Player) -> None:
    for band in members(player.visible_bands & player.outdated_bands):
        unseen = 0
        for word in range(band * BAND_WORDS, (band + 1) * BAND_WORDS):
            for bit in members(player.visible[word] & player.outdated[word]):
                player.outdated[word] ^= 1 << bit
                player.chart[64 * word + bit] = game.terrain[64 * word + bit]
            unseen |= player.outdated[word]
        player.outdated_bands ^= (unseen == 0) << band
