"""A fast, whole real-time strategy game for reinforcement learning.

Importing the package registers its environments; the engine loads when one is made.
"""

import pkgutil
from typing import Any

import gymnasium

from rts_gym.errors import InputError

__version__ = "0.2.0.dev0"

# The envs check their own calls and pass Gymnasium's checker, so its wrappers would only cost time.
_NO_WRAPPERS: dict[str, Any] = {"order_enforce": False, "disable_env_checker": True}

gymnasium.register(
    "RTS-Full-v0",
    entry_point="rts_gym.envs.full.env:FullEnv",
    vector_entry_point="rts_gym.envs.full.env:FullVectorEnv",
    **_NO_WRAPPERS,
)
gymnasium.register(
    "RTS-FullUnits-v0",
    entry_point="rts_gym.envs.units.env:UnitsEnv",
    vector_entry_point="rts_gym.envs.units.env:UnitsVectorEnv",
    **_NO_WRAPPERS,
)
gymnasium.register(
    "RTS-Micro-v0",
    entry_point="rts_gym.envs.micro.env:MicroEnv",
    vector_entry_point="rts_gym.envs.micro.env:MicroVectorEnv",
    **_NO_WRAPPERS,
)
gymnasium.register(
    "RTS-Classify-v0",
    entry_point="rts_gym.envs.classify.env:ClassifyEnv",
    vector_entry_point="rts_gym.envs.classify.env:ClassifyVectorEnv",
    **_NO_WRAPPERS,
)

_PARALLEL_ENVS = {
    "RTS-Full-v0": "rts_gym.envs.parallel.players:TwoPlayerEnv",
    "RTS-FullUnits-v0": "rts_gym.envs.parallel.players:TwoPlayerUnitsEnv",
    "RTS-Micro-v0": "rts_gym.envs.parallel.army:ArmyEnv",
}


def parallel_env(env_id: str = "RTS-Full-v0", **options: Any) -> Any:
    """A PettingZoo ParallelEnv: two players in the full game, or an agent a unit in the arena."""
    target = _PARALLEL_ENVS.get(str(env_id).removeprefix("rts_gym:"))
    if target is None:
        raise InputError(f"no parallel env {env_id!r}: give one of {', '.join(_PARALLEL_ENVS)}")
    return pkgutil.resolve_name(target)(**options)
