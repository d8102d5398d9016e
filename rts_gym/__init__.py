"""A fast, whole real-time strategy game for reinforcement learning.

Importing the package registers its environments; the engine loads when one is made.
"""

from typing import Any

import gymnasium

# The envs check their own calls and pass Gymnasium's checker, so its wrappers would only cost time.
_NO_WRAPPERS: dict[str, Any] = {"order_enforce": False, "disable_env_checker": True}

gymnasium.register(
    "RTS-Full-v0",
    entry_point="rts_gym.envs.single:FullEnv",
    vector_entry_point="rts_gym.envs.vector:FullVectorEnv",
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
)
