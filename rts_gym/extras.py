"""Libraries that come only with an extra."""

import importlib.util

from rts_gym.errors import InputError


def require_extra(extra: str, module: str, task: str) -> None:
    """Raise an InputError that says what to install, unless `module` is there."""
    if not importlib.util.find_spec(module):
        raise InputError(f'{task} needs the {extra} extra: pip install ".[{extra}]" in a clone')
