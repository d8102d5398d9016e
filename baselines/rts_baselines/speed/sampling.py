"""Random legal actions. With NumPy, drawing them would cost a third as much as a step of fights."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from rts_gym.compiled import Matrix, Vector, entry, new_records
from rts_gym.compiled.random import Generator, random_below

Policy = Callable[[Any, Any], Any]  # from rows of observations and masks to actions


def random_legal_actions(space: Any) -> Policy:
    """A uniform choice in each head of a Discrete or a MultiDiscrete."""
    sizes = np.atleast_1d(space.nvec if space.shape else space.n).astype(np.int64)
    dice, legal, width = new_records(Generator, 1), np.zeros(sizes.max(), np.int64), sizes.sum()

    def choose(observations: Any, masks: Any) -> Any:
        actions = np.empty((len(masks), len(sizes)), np.int64)
        _draw(masks.reshape(len(masks), width), sizes, dice, legal, actions)
        return actions if space.shape else actions[:, 0]

    return choose


@entry
def _draw(
    masks: Matrix[np.bool_],
    sizes: Vector[np.int64],
    dice: Sequence[Generator],
    legal: Vector[np.int64],
    actions: Matrix[np.int64],
) -> None:
    """`legal` is working space."""
    for row in range(len(masks)):
        place = 0
        for head in range(len(sizes)):
            found = 0
            for choice in range(sizes[head]):
                legal[found] = choice
                found += masks[row, place]
                place += 1
            actions[row, head] = legal[random_below(dice[0], found)]
