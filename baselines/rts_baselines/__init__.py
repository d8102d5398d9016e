"""Training, evaluation and the command line."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rts_baselines.evaluation import evaluate
    from rts_baselines.vec_env import make_vec_env

__all__ = ["evaluate", "make_vec_env"]

# Imported on first use: make_vec_env needs torch, and the command line must start quickly.
_MODULES = {"evaluate": "evaluation", "make_vec_env": "vec_env"}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)
