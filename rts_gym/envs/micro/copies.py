"""A batch of fights that can be copied and pickled together with its agents' memory."""

import io
import pickle
from typing import Any

import cloudpickle  # type: ignore[import-untyped]
import numpy as np

from rts_gym.arena.batch import Batch


class CopyableBatch(Batch):
    """An agent's mind may be a closure, which deepcopy would share and pickle refuse. It also holds
    views, of `bouts` and of its own arrays, which either would cut loose from what they show."""

    def __getstate__(self) -> bytes:
        state = io.BytesIO()
        _ViewPickler(state, protocol=4).dump(vars(self))  # 5 would turn arrays into views
        return state.getvalue()

    def __setstate__(self, state: bytes) -> None:
        vars(self).update(pickle.loads(state))


class _ViewPickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, thing: object) -> Any:
        if type(thing) is np.ndarray and isinstance(thing.base, np.ndarray):
            base = thing.base
            if base.flags.c_contiguous and thing.size and not base.dtype.hasobject:
                offset = thing.ctypes.data - base.ctypes.data
                return np.ndarray, (thing.shape, thing.dtype, base, offset, thing.strides)
        return super().reducer_override(thing)
