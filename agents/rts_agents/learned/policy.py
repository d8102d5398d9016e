"""A feed-forward policy in NumPy."""

import hashlib
import itertools
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple, Self

import numpy as np
import pydantic
from numpy.typing import NDArray

from rts_agents.learned.arrays import Arrays, check_arrays
from rts_agents.policy_function import SeededPolicy
from rts_gym.errors import InputError
from rts_gym.files import Strict

Floats = NDArray[np.float32]
Activation = Literal["relu", "tanh"]
Role = Literal["strategy", "income", "tactics"]

_ACTIVATIONS: dict[Activation, Callable[[Floats], Floats]] = {
    "relu": lambda values: np.maximum(values, 0),
    "tanh": np.tanh,
}


class PolicySpec(Strict):
    """Everything about a policy but its weights."""

    format_version: Literal[1] = 1
    name: str
    observation_names: tuple[str, ...]
    action_names: tuple[str, ...] = pydantic.Field(min_length=1)
    inputs: tuple[str, ...] = pydantic.Field(min_length=1)  # what the network reads, in its order
    hidden_sizes: tuple[pydantic.PositiveInt, ...]
    activation: Activation
    masked: bool  # whether it keeps to legal actions; one trained without masks plays without
    sampled: bool  # whether it draws from the softmax of its scores, or takes the best
    heads: pydantic.PositiveInt | None = None  # of a MultiDiscrete, each with all the actions
    role: Role | None = None  # the manager that it stands in for, under ManagerAssist

    @pydantic.model_validator(mode="after")
    def _inputs_are_observed(self) -> Self:
        if unknown := sorted(set(self.inputs) - set(self.observation_names)):
            raise InputError(f"the inputs {unknown[:10]} are not among the observation names")
        return self

    @property
    def widths(self) -> list[int]:
        return [len(self.inputs), *self.hidden_sizes, (self.heads or 1) * len(self.action_names)]

    @property
    def arrays(self) -> dict[str, tuple[type, tuple[int, ...]]]:
        """The type and shape of each of its `layer_arrays`, in their order."""
        return {
            f"{part}_{index}": (np.float32, shape)
            for index, sides in enumerate(itertools.pairwise(self.widths))
            for part, shape in zip(Layer._fields, (sides, sides[1:]), strict=True)
        }


class Layer(NamedTuple):
    weights: Floats  # [inputs, outputs]
    biases: Floats  # [outputs]


class Policy(SeededPolicy):
    """Maps observations and masks to actions. It has no state, and rows never affect each other."""

    def __init__(self, spec: PolicySpec, layers: Sequence[Layer]) -> None:
        check_arrays(layer_arrays(layers), spec.arrays)
        self.spec = spec
        self.layers = list(layers)
        places = {name: place for place, name in enumerate(spec.observation_names)}
        self._columns = [places[name] for name in spec.inputs]

    def __call__(
        self, observations: Floats, masks: NDArray[np.bool_], seeds: Sequence[int] | None = None
    ) -> NDArray[np.intp]:
        """`seeds` has a number below 2**64 for each row's game. Without them, games that look
        alike are played alike."""
        scores = self.scores(observations)
        if self.spec.masked:
            scores = np.where(masks, scores, -np.inf)
        scores = scores.reshape(len(scores), self.spec.heads or 1, len(self.spec.action_names))
        if self.spec.sampled:
            actions = _sample(scores, observations, [0] * len(scores) if seeds is None else seeds)
        else:
            actions = scores.argmax(axis=2)
        return actions if self.spec.heads else actions[:, 0]

    def renamed(self, name: str) -> Policy:
        return Policy(self.spec.model_copy(update={"name": name}), self.layers)

    def scores(self, observations: Floats) -> Floats:
        """Logits or action values: [games, actions], with one head after another."""
        # A product per row, because one product over the batch rounds differently for each batch
        # size, and a game would then depend on its neighbours.
        values = observations.take(self._columns, axis=1)[:, None, :]
        *hidden, last = self.layers
        for layer in hidden:
            values = _ACTIVATIONS[self.spec.activation](values @ layer.weights + layer.biases)
        return (values @ last.weights + last.biases)[:, 0]


def _sample(logits: Floats, observations: Floats, seeds: Sequence[int]) -> NDArray[np.intp]:
    """A draw from each softmax of [games, heads, actions].

    The random numbers are a hash of the game's seed and the observation, which the clock changes
    at every step. A generator's stream would differ with the number of games in the batch.
    """
    games, heads, _ = logits.shape
    hashes = b"".join(
        hashlib.shake_128(int(seed).to_bytes(8) + row.tobytes()).digest(4 * heads)
        for seed, row in zip(seeds, observations, strict=True)
    )
    draws = np.frombuffer(hashes, "<u4").reshape(games, heads, 1) / 2**32
    cumulative = np.exp(logits - logits.max(axis=2, keepdims=True)).cumsum(axis=2)
    return (cumulative > draws * cumulative[..., -1:]).argmax(axis=2)


def layer_arrays(layers: Sequence[Layer]) -> Arrays:
    """By the names that they have in a file."""
    return {
        f"{part}_{index}": array
        for index, layer in enumerate(layers)
        for part, array in layer._asdict().items()
    }
