"""A fingerprint of a game, for telling whether two runs are the same."""

import hashlib
from typing import Any

import numpy as np


def state_hash(game: Any) -> str:
    """Equal for games that are equal in all but scratch memory and the padding between fields."""
    digest = hashlib.sha256()
    for name in game.dtype.names:
        if name != "scratch":
            _absorb(digest, np.asarray(game[name]))
    return digest.hexdigest()[:16]


def _absorb(digest: Any, values: Any) -> None:
    if values.dtype.names is None:
        digest.update(values.tobytes())
    for name in values.dtype.names or ():
        _absorb(digest, values[name])
