"""Check a user's actions before compiled code uses them as indexes."""

import numpy as np

from rts_gym.compiled import Vector
from rts_gym.errors import InputError


def checked_actions(actions: object, shape: tuple[int, ...], count: int) -> Vector[np.int64]:
    """Actions as a flat array that is safe for `take_actions`, or an InputError."""
    if type(actions) in (int, np.int64) and not shape and 0 <= actions < count:  # type: ignore[operator]
        return np.array((actions,))  # the usual case, in which NumPy's checks would cost the most
    flat = flat_integers(actions, shape)
    # Read without sign, a negative action is the largest. `max` takes five times as long.
    worst = flat.item(flat.view(np.uint64).argmax()) if flat.size else 0
    if not 0 <= worst < count:
        raise InputError(f"an action must be from 0 to {count - 1}, not {worst}")
    return flat


def flat_integers(actions: object, shape: tuple[int, ...]) -> Vector[np.int64]:
    try:
        array = np.asarray(actions)
    except ValueError as error:  # such as the pair that Stable-Baselines3's `predict` returns
        raise InputError(f"actions must be integers of shape {shape}, not {actions!r}") from error
    if array.shape != shape or array.dtype.kind not in "iu":
        raise InputError(
            f"actions must be integers of shape {shape}, not {array.dtype} of shape {array.shape}"
        )
    return array.astype(np.int64).reshape(-1)
