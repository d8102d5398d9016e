"""Look up what a user has named, and tell apart what has the same name."""

import os
from collections.abc import Iterable, Mapping

from rts_gym.errors import InputError


def named[Value](kind: str, name: str, known: Mapping[str, Value]) -> Value:
    if name not in known:
        raise InputError(f"unknown {kind} {name!r}; choose from {', '.join(known)}")
    return known[name]


def numbered(names: Iterable[str], choices: Iterable[object]) -> list[str]:
    """Each choice's name. The second choice that has a name becomes `NAME (2)`, and so on."""
    numbers: dict[str, dict[object, int]] = {}  # by name and choice
    distinct = []
    for name, choice in zip(names, choices, strict=True):
        namesakes = numbers.setdefault(name, {})
        key = os.fspath(choice) if isinstance(choice, str | os.PathLike) else id(choice)
        number = namesakes.setdefault(key, len(namesakes) + 1)
        distinct.append(f"{name} ({number})" if number > 1 else name)
    return distinct
