"""Libraries that come only with an extra."""

import importlib.util


def require_extra(extra: str, module: str, task: str) -> None:
    """Raise a ValueError that says what to install, unless `module` is there."""
    if not importlib.util.find_spec(module):
        raise ValueError(f'{task} needs the {extra} extra: pip install ".[{extra}]" in a clone')
