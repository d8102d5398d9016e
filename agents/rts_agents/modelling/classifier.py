"""The supervised model: a network with one hidden layer, from evidence to confidences."""

import functools
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rts_agents.learned import Policy, read_policy
from rts_gym.compiled import Matrix, Vector, entry, kernel
from rts_gym.envs.classify.styles import STYLES
from rts_gym.errors import InputError
from rts_gym.files import FilePath, blaming

SHIPPED_FOLDER = Path(__file__).with_name("shipped")


class Classifier:
    """It is stored as a policy whose actions are the styles. `names` are those of the features."""

    def __init__(self, policy: Policy, names: Sequence[str]) -> None:
        spec = policy.spec
        shape = spec.action_names, spec.heads or 1, len(spec.hidden_sizes), spec.activation
        if shape != (STYLES, 1, 1, "relu"):
            raise InputError(f"{spec.name} is no model of styles; `rts-gym learn-styles` makes one")
        if missing := [name for name in spec.inputs if name not in names]:
            raise InputError(f"{spec.name} reads features that the game lacks: {missing}")
        self._feature_count, self._hidden_size = len(names), spec.hidden_sizes[0]
        columns = np.array([names.index(name) for name in spec.inputs])
        first, last = policy.layers
        self._network: Any = columns, *map(np.ascontiguousarray, (*first, *last))

    def confidences(self, features: NDArray[np.float32]) -> NDArray[np.float32]:
        """From [..., feature] to [..., style]."""
        if features.shape[-1:] != (self._feature_count,):
            raise InputError(f"expected {self._feature_count} features, not shape {features.shape}")
        rows = np.ascontiguousarray(features, np.float32).reshape(-1, self._feature_count)
        out = np.empty((len(rows), len(STYLES)), np.float32)
        _classify(rows, out, np.empty(self._hidden_size, np.float32), *self._network)
        return out.reshape(*features.shape[:-1], len(STYLES))


def load_classifier(names: Sequence[str], folder: FilePath | None = None) -> Classifier:
    """The shipped model, or the one that `rts-gym learn-styles` has put in `folder`."""
    policy = _shipped() if folder is None else read_policy(folder)
    with blaming(folder or SHIPPED_FOLDER):
        return Classifier(policy, names)


@functools.cache
def _shipped() -> Policy:
    return read_policy(SHIPPED_FOLDER)


@kernel
def _add_row(sums: Vector[np.float32], weights: Vector[np.float32], value: float) -> None:
    """Most features and half of the hidden units are 0, and cost nothing. It is the ReLU too."""
    if value > 0:
        for column in range(len(sums)):
            sums[column] += np.float32(value) * weights[column]


@kernel
def _softmax(scores: Vector[np.float32]) -> None:
    highest, total = scores[0], 0.0
    for score in scores:
        highest = max(highest, score)
    for place in range(len(scores)):
        scores[place] = math.exp(scores[place] - highest)
        total += scores[place]
    for place in range(len(scores)):
        scores[place] /= total


@entry
def _classify(
    features: Matrix[np.float32],
    out: Matrix[np.float32],
    hidden: Vector[np.float32],
    columns: Vector[np.int64],
    first_weights: Matrix[np.float32],
    first_biases: Vector[np.float32],
    last_weights: Matrix[np.float32],
    last_biases: Vector[np.float32],
) -> None:
    for row in range(len(features)):
        for unit in range(len(hidden)):
            hidden[unit] = first_biases[unit]
        for place in range(len(columns)):
            _add_row(hidden, first_weights[place], features[row, columns[place]])
        for style in range(len(last_biases)):
            out[row, style] = last_biases[style]
        for unit in range(len(hidden)):
            _add_row(out[row], last_weights[unit], hidden[unit])
        _softmax(out[row])
