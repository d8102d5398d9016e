"""Questions about squares and walks on a grid of tiles. Arrays are indexed [y, x]."""

from typing import NamedTuple

import numpy as np
import scipy  # loads its parts on first use, so generated maps never wait for them

from rts_gym.compiled import Matrix

type Mask = Matrix[np.bool_]


class Square(NamedTuple):
    """A building's place, by its top left tile."""

    x: int
    y: int
    side: int

    def tiles(self, margin: int = 0) -> tuple[slice, slice]:
        """An index of the square and a margin round it, as far as they are on the map."""
        end = self.side + margin
        return (
            slice(max(self.y - margin, 0), self.y + end),
            slice(max(self.x - margin, 0), self.x + end),
        )

    def is_inside(self, shape: tuple[int, int], margin: int = 0) -> bool:
        last_y, last_x = (length - self.side - margin for length in shape)
        return margin <= self.x <= last_x and margin <= self.y <= last_y


def places_for(side: int, free: Mask) -> Mask:
    """The top left tiles at which a square of this side, and a ring round it, are free."""
    span = side + 2
    return scipy.ndimage.minimum_filter(free, span, mode="constant", origin=1 - span // 2)


def gaps_to(square: Square, side: int, shape: tuple[int, int]) -> Matrix[np.int64]:
    """The tiles between `square` and one of this side at each top left tile; negative: overlap."""
    y, x = np.indices(shape)
    across = np.maximum(x - square.x - square.side, square.x - x - side)
    down = np.maximum(y - square.y - square.side, square.y - y - side)
    return np.maximum(across, down)


def regions_of(free: Mask) -> Matrix[np.int32]:
    """A number from 1 for each region, 0 elsewhere. Units cut no corners, so only sides join."""
    return scipy.ndimage.label(free)[0]


def steps_from(square: Square, free: Mask) -> Matrix[np.float64]:
    """The straight steps over free tiles from the square's corner; infinite where none lead."""
    tile = np.arange(free.size).reshape(free.shape)
    lefts = tile[:, :-1][free[:, :-1] & free[:, 1:]]
    tops = tile[:-1][free[:-1] & free[1:]]
    ends = np.concatenate([lefts, tops]), np.concatenate([lefts + 1, tops + free.shape[1]])
    graph = scipy.sparse.csr_matrix((np.ones(len(ends[0])), ends), (free.size, free.size))
    steps = scipy.sparse.csgraph.dijkstra(graph, directed=False, indices=tile[square.y, square.x])
    return steps.reshape(free.shape)
