"""Look up what a user has named."""

from collections.abc import Mapping

from rts_gym.errors import InputError


def named[Value](kind: str, name: str, known: Mapping[str, Value]) -> Value:
    if name not in known:
        raise InputError(f"unknown {kind} {name!r}; choose from {', '.join(known)}")
    return known[name]
