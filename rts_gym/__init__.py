"""A fast, whole real-time strategy game for reinforcement learning.

Importing the package registers its environments; the engine loads when one is made.
"""

import gymnasium

gymnasium.register(
    "RTS-Full-v0",
    entry_point="rts_gym.envs.single:FullEnv",
    vector_entry_point="rts_gym.envs.vector:FullVectorEnv",
)
gymnasium.register(
    "RTS-Micro-v0",
    entry_point="rts_gym.envs.micro.env:MicroEnv",
    vector_entry_point="rts_gym.envs.micro.env:MicroVectorEnv",
)
gymnasium.register(
    "RTS-Classify-v0",
    entry_point="rts_gym.envs.classify.env:ClassifyEnv",
    vector_entry_point="rts_gym.envs.classify.env:ClassifyVectorEnv",
)
