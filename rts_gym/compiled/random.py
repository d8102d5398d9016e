"""Random numbers whose whole state is one integer in a record, so that copies continue alike."""

import numpy as np

from rts_gym.compiled.kernels import kernel
from rts_gym.compiled.records import I64, record


@record
class Generator:
    state: I64  # any value is a good seed


@kernel
def random_below(generator: Generator, limit: int) -> int:
    """A uniform integer in `0 .. limit - 1`, by SplitMix64 (Steele, Lea and Flood 2014)."""
    bits = np.uint64(generator.state) + np.uint64(0x9E3779B97F4A7C15)
    generator.state = int(np.int64(bits))
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return int(np.int64(((bits >> np.uint64(32)) * np.uint64(limit)) >> np.uint64(32)))
