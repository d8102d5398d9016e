"""Sets of tiles, as a bit for each."""

import numpy as np

from rts_gym.compiled import Vector, kernel
from rts_gym.game.state import BAND_TILES


@kernel
def has_bit(bitboard: Vector[np.int64], tile: int) -> bool:
    return (bitboard[tile >> 6] >> (tile & 63)) & 1 == 1


@kernel
def set_bit(bitboard: Vector[np.int64], tile: int) -> None:
    bitboard[tile >> 6] |= 1 << (tile & 63)


@kernel
def empty(bitboard: Vector[np.int64]) -> None:
    for word in range(len(bitboard)):
        bitboard[word] = 0


@kernel
def bits_from(bitboard: Vector[np.int64], tile: int) -> int:
    """The bits of a tile and of those to its right, the tile's lowest."""
    word, shift = tile >> 6, tile & 63
    low = np.int64(np.uint64(bitboard[word]) >> np.uint64(shift))
    return low | (bitboard[word + 1] << 1) << (63 - shift)


@kernel
def bands_between(first_tile: int, last_tile: int) -> int:
    return (2 << (last_tile // BAND_TILES)) - (1 << (first_tile // BAND_TILES))
