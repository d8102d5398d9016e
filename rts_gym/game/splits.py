"""Seeds for training, tuning and reporting that cannot overlap."""

from typing import Literal, get_args

from rts_gym.errors import InputError

Split = Literal["train", "validation", "test"]
SPLITS: tuple[Split, ...] = get_args(Split)
GAMES_PER_SPLIT = 2**60


def game_seed(split: Split, number: int) -> int:
    """The seed of a split's game. The map, the dice and the agents all draw from it."""
    if split not in SPLITS:
        raise InputError(f"split must be one of {', '.join(SPLITS)}, not {split!r}")
    if not 0 <= number < GAMES_PER_SPLIT:
        raise InputError(f"a game's number must be from 0 to 2**60 - 1, not {number}")
    return len(SPLITS) * number + SPLITS.index(split)


def split_of(seed: int) -> Split:
    return SPLITS[seed % len(SPLITS)]
