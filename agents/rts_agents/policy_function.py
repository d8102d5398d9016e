"""How a policy is called: with observations and masks, and with the games' seeds if it samples."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rts_gym.errors import running_user_code

PolicyFunction = Callable[[NDArray[np.float32], NDArray[np.bool_]], Any]


class SeededPolicy(ABC):
    """A policy function that takes a `sampling_seed` for each row, in place of a generator."""

    @abstractmethod
    def __call__(
        self,
        observations: NDArray[np.float32],
        masks: NDArray[np.bool_],
        seeds: Sequence[int] | None = None,
    ) -> Any: ...


def sampling_seed(game_seed: int, seat: int) -> int:
    """It differs by seat, or a policy that plays itself would mirror its own actions."""
    return 2 * int(game_seed) + int(seat)


def call_policy(
    policy: PolicyFunction,
    observations: NDArray[np.float32],
    masks: NDArray[np.bool_],
    seeds: Sequence[int],
) -> Any:
    with running_user_code():
        if isinstance(policy, SeededPolicy):
            return policy(observations, masks, seeds)
        return policy(observations, masks)
