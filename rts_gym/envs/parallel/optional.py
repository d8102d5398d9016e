"""PettingZoo's base classes. Without it, modules that subclass them can still be imported."""

from typing import NoReturn

__all__ = ["BaseParallelWrapper", "ParallelEnv"]


class _NotInstalled:
    def __new__(cls, *_: object, **__: object) -> NoReturn:
        raise ModuleNotFoundError(
            f"{cls.__name__} needs PettingZoo, which is not installed. PettingZoo 1.28 does not "
            "support Python 3.15 or later: install rts-gym under Python 3.14, as `make install` "
            "does.",
            name="pettingzoo",
        )


try:
    from pettingzoo import ParallelEnv
    from pettingzoo.utils import BaseParallelWrapper
except ModuleNotFoundError as error:
    if error.name != "pettingzoo":
        raise
    ParallelEnv = BaseParallelWrapper = _NotInstalled
