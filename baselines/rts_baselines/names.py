"""Look up what a user has named."""

from collections.abc import Mapping
from typing import TypeVar

Value = TypeVar("Value")


def named(kind: str, name: str, known: Mapping[str, Value]) -> Value:
    if name not in known:
        raise ValueError(f"unknown {kind} {name!r}; choose from {', '.join(known)}")
    return known[name]
