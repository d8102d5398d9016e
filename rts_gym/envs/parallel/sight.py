"""What each unit of an army sees of a fight: the part of the whole observation that is near it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from rts_gym.arena.state import facing
from rts_gym.arena.units import Units
from rts_gym.envs.micro.actions import FIRST_ATTACK
from rts_gym.envs.micro.capacity import Capacity, Charm
from rts_gym.envs.micro.observations import OFFSET_SCALE

# The traits of the whole observation that tell nothing of any other unit.
BODY_TRAITS = ("health", "shields", "reload", "busy")
RELATIONS = ("seen", "dx", "dy", "in_range")


class Sight:
    def __init__(self, capacity: Capacity, units: Units, pixels: int) -> None:
        self._own = capacity.own
        self._radii = np.maximum(units.table["kinds"]["reach"][0], pixels).astype(float)  # by kind
        own = [f"own_{slot}" for slot in range(capacity.own)]
        enemies = [f"enemy_{slot}" for slot in range(capacity.enemies)]
        traits = [*BODY_TRAITS, *(f"is_{kind}" for kind in capacity.kinds)]
        traits += [charm.name.lower() for charm in Charm if capacity.has_magic]
        self.names = (
            "clock",
            *(f"self_{trait}" for trait in ("x", "y", *traits)),
            *(f"{unit}_{trait}" for unit in own + enemies for trait in (*RELATIONS, *traits)),
        )
        # Where the parts are in the whole observation.
        place = {name: number for number, name in enumerate(capacity.observation_names())}
        self._selves = np.array(
            [[place["clock"], *(place[f"{u}_{t}"] for t in ("x", "y", *traits))] for u in own]
        )
        self._traits = np.array([[place[f"{u}_{t}"] for t in traits] for u in own + enemies])
        self._reaches = np.array(
            [[place[f"{u}_reaches_{slot}"] for slot in range(capacity.enemies)] for u in own]
        )
        # The unit that each action from the first attack on is aimed at; drinking comes after them.
        at_enemies = list(range(capacity.own, capacity.own + capacity.enemies))
        self._aims = at_enemies + (at_enemies + list(range(capacity.own))) * capacity.has_magic

    def look(
        self, armies: Any, seat: int, whole: NDArray[np.float32], masks: NDArray[np.bool_]
    ) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        """A row of observation and of mask for each own slot, from those of the whole army."""
        own, count = self._own, len(self._traits)

        def column(field: str) -> NDArray[Any]:
            values = armies[field]
            return np.concatenate([values[seat, :own], values[1 - seat, : count - own]])

        x, y, is_alive = column("x"), column("y"), column("hp") > 0
        offsets = facing(seat) * np.stack([x - x[:own, None], y - y[:own, None]], axis=-1)
        is_near = (
            np.hypot(offsets[..., 0], offsets[..., 1]) <= self._radii[column("kind")[:own, None]]
        )
        is_seen = is_near & is_alive & is_alive[:own, None]
        blocks = np.zeros((own, count, len(RELATIONS) + self._traits.shape[1]), np.float32)
        blocks[..., 0] = 1
        blocks[..., 1:3] = 0.5 + 0.5 * offsets / (np.abs(offsets) + OFFSET_SCALE)
        blocks[:, own:, 3] = whole[self._reaches]
        blocks[..., len(RELATIONS) :] = whole[self._traits]
        blocks *= is_seen[..., None]
        masks = masks.reshape(own, -1).copy()
        masks[:, FIRST_ATTACK : FIRST_ATTACK + len(self._aims)] &= is_seen[:, self._aims]
        selves = whole[self._selves] * is_alive[:own, None]
        return np.concatenate([selves, blocks.reshape(own, -1)], axis=1), masks
