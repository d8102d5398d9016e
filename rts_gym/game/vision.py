"""Fog of war: what each player sees now, and what it remembers.

Vision is worked out every VISION_TICKS, so that reading it never changes a game.
"""

import math

import numpy as np

from rts_gym.compiled import Vector, kernel
from rts_gym.game.board import bands_between, bits_from, has_bit, lowest_bit
from rts_gym.game.grid import STRIDE, tile_at, x_of, y_of
from rts_gym.game.lookup import SLOT_MASK, each, enemy_of, is_alive, kind_of
from rts_gym.game.state import BAND_WORDS, MAX_SIGHTINGS, Game, Player, Sighting, Unit
from rts_gym.game.terrain import MINE_SIDE, START_SIDE
from rts_gym.rules.tables import MAX_SIGHT, Role

VISION_TICKS = 15


def _circle(side: int, sight: int) -> list[int]:
    """By row, a bit for each tile that a square sees, from `sight` tiles above and left of it."""
    rows = [0] * (2 * MAX_SIGHT + START_SIDE)
    for row in range(2 * sight + side):
        away = max(sight - row, row - (sight + side - 1), 0)
        half_width = math.isqrt((sight + 1) ** 2 - 1 - away**2)
        rows[row] = (1 << (2 * half_width + side)) - 1 << (sight - half_width)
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
def is_current(game: Game, sighting: Sighting) -> bool:
    return sighting.tick >= game.tick - game.tick % VISION_TICKS


@kernel
def _sighting_index(player: Player, enemy: Unit) -> int:
    """Where the player remembers this enemy, or -1."""
    index = player.sighting_of[enemy.id & SLOT_MASK]
    known = index < player.sighting_count and player.sightings[index].unit == enemy.id
    return index if known else -1


@kernel
def can_see(game: Game, player: Player, enemy: Unit) -> bool:
    if enemy.inside:
        return False
    if sees_square(player, enemy.tile, enemy.side):
        return True
    index = _sighting_index(player, enemy)
    return index >= 0 and is_current(game, player.sightings[index])


@kernel
def _drop_sighting(player: Player, index: int) -> None:
    player.sighting_count -= 1
    last = player.sightings[player.sighting_count]
    if player.sighting_of[last.unit & SLOT_MASK] == player.sighting_count:
        player.sighting_of[last.unit & SLOT_MASK] = index
    player.sightings[index] = last  # type: ignore[index]


@kernel
def _stalest_sighting(player: Player) -> int:
    """The oldest of a unit. Buildings stay where they were seen, so they are forgotten last."""
    stalest, lowest = 0, 1 << 40
    for index in range(player.sighting_count):
        sighting = player.sightings[index]
        value = sighting.tick + ((player.kinds[sighting.kind].role == Role.BUILDING) << 32)
        if value < lowest:
            stalest, lowest = index, value
    return stalest


@kernel
def _new_sighting(player: Player, enemy: Unit) -> int:
    if player.sighting_count == MAX_SIGHTINGS:
        _drop_sighting(player, _stalest_sighting(player))
    index = player.sighting_count
    player.sighting_count += 1
    player.labels_given += 1
    player.sighting_of[enemy.id & SLOT_MASK] = index
    player.sightings[index].unit, player.sightings[index].label = enemy.id, player.labels_given
    return index


@kernel
def notice(game: Game, player: Player, enemy: Unit) -> None:
    index = _sighting_index(player, enemy)
    sighting = player.sightings[index if index >= 0 else _new_sighting(player, enemy)]
    sighting.tick, sighting.tile = game.tick, enemy.tile
    sighting.hp, sighting.kind = enemy.hp, enemy.kind


@kernel
def forget(player: Player, enemy: Unit) -> None:
    index = _sighting_index(player, enemy)
    if index >= 0:
        _drop_sighting(player, index)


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
    for word in range(len(player.lit_by_buildings)):
        player.lit_by_buildings[word] = 0
    for unit in each(player, Role.BUILDING):
        player.building_bands |= _light_circle(game, unit, player.lit_by_buildings)


@kernel
def _light_map(game: Game, player: Player) -> None:
    if player.buildings_changed:
        _light_buildings(game, player)
    bands = player.visible_bands | player.building_bands
    while bands != 0:
        band, bands = lowest_bit(bands)
        for word in range(band * BAND_WORDS, (band + 1) * BAND_WORDS):
            player.visible[word] = player.lit_by_buildings[word]
    player.visible_bands = player.building_bands
    for role in range(Role.WORKER, Role.BUILDING):
        for unit in each(player, role):
            if not unit.inside:
                player.visible_bands |= _light_circle(game, unit, player.visible)


@kernel
def _explore(player: Player) -> None:
    bands = player.visible_bands
    while bands != 0:
        band, bands = lowest_bit(bands)
        for word in range(band * BAND_WORDS, (band + 1) * BAND_WORDS):
            player.explored[word] |= player.visible[word]
            player.swept[word] |= player.visible[word]


@kernel
def _update_chart(game: Game, player: Player) -> None:
    bands = player.visible_bands & player.outdated_bands
    while bands != 0:
        band, bands = lowest_bit(bands)
        unseen = 0
        for word in range(band * BAND_WORDS, (band + 1) * BAND_WORDS):
            news = player.visible[word] & player.outdated[word]
            while news != 0:
                bit, news = lowest_bit(news)
                player.outdated[word] ^= 1 << bit
                player.chart[64 * word + bit] = game.terrain[64 * word + bit]
            unseen |= player.outdated[word]
        player.outdated_bands ^= (unseen == 0) << band


@kernel
def _notice_each(game: Game, player: Player, role: int) -> None:
    for unit in each(enemy_of(game, player), role):
        is_seen = sees_square(player, unit.tile, unit.side if role == Role.BUILDING else 1)
        if (is_seen | (game.tick < unit.exposed_until)) & (not unit.inside):
            notice(game, player, unit)


@kernel
def _forget_ruins(game: Game, player: Player) -> None:
    """Drop the remembered buildings whose places are in sight, and empty."""
    player.recalls_ruins = False
    for index in range(player.sighting_count - 1, -1, -1):
        sighting = player.sightings[index]
        kind = player.kinds[sighting.kind]
        if kind.role == Role.BUILDING and not is_alive(game, sighting.unit):
            if sees_square(player, sighting.tile, kind.side):
                _drop_sighting(player, index)
            else:
                player.recalls_ruins = True


@kernel
def update_vision(game: Game, player: Player) -> None:
    if not player.sees_all:
        _light_map(game, player)
        _explore(player)
    _update_chart(game, player)
    for role in range(Role.WORKER, Role.BUILDING + 1):
        _notice_each(game, player, role)
    if player.recalls_ruins:
        _forget_ruins(game, player)
    for index in range(game.mine_count):
        mine = game.mines[index]
        if player.known_gold[index] != mine.gold and sees_square(player, mine.tile, MINE_SIDE):
            player.known_gold[index] = mine.gold
