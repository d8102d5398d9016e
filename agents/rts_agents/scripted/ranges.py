"""Numbers that are drawn for each game, from a part of their range that only its split uses."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rts_gym.compiled import Vector, entry, new_records
from rts_gym.compiled.random import Generator, random_below
from rts_gym.errors import InputError
from rts_gym.game.splits import SPLITS, split_of


class Range(NamedTuple):
    """Both ends are included. A fixed number is both."""

    low: int
    high: int


def checked_range(value: Any, highest: int, lowest: int = 0) -> Range:
    """From a number, or from `[low, high]`."""
    is_pair = isinstance(value, list | tuple)
    ends = list(value) if is_pair else [value, value]
    if len(ends) != 2 or not all(type(end) is int and lowest <= end <= highest for end in ends):
        raise InputError(f"give an integer from {lowest} to {highest}, or two as [low, high]")
    if is_pair and ends[1] - ends[0] + 1 < len(SPLITS):
        raise InputError(f"{ends} must rise, and hold a number for each of {', '.join(SPLITS)}")
    return Range(*ends)


class Lottery:
    """Cuts each range into thirds, and deals one to each split.

    The deal moves on by one with each range, so that no split gets all the low numbers.
    """

    def __init__(self, ranges: Sequence[Range], salt: int) -> None:
        """Lotteries with different salts draw independently in the same game."""
        self._salt = salt
        low, high = np.array(ranges).T
        is_drawn, parts = low < high, len(SPLITS)
        part = (np.cumsum(is_drawn) + np.arange(parts)[:, None]) % parts  # [split, range]
        self._starts, self._stops = (
            np.where(is_drawn, low + ((high + 1 - low) * (part + end) + 1) // parts, low + end)
            for end in (0, 1)
        )

    def draw(self, seed: int) -> NDArray[np.int64]:
        """A number for each range."""
        split = SPLITS.index(split_of(seed))
        numbers = np.empty(self._starts.shape[1], np.int64)
        generators = new_records(Generator, 1)
        _draw(generators, self._salt, seed, self._starts[split], self._stops[split], numbers)
        return numbers


@entry
def _draw(
    generators: Sequence[Generator],
    salt: int,
    seed: int,
    starts: Vector[np.int64],
    stops: Vector[np.int64],
    numbers: Vector[np.int64],
) -> None:
    """NumPy takes longer to seed a generator than the engine takes for several steps."""
    generator = generators[0]
    generator.state = salt
    generator.state = seed ^ random_below(generator, 1 << 31) << 32  # unlike the map's and game's
    for index in range(len(numbers)):
        numbers[index] = starts[index] + random_below(generator, stops[index] - starts[index])
