"""Print MicroRTS-Py's steps a second. peers.py runs this with the peer's own Python.

time_microrts.py SIZE ENVS SECONDS

It is the shared-memory vector env, the peer's fastest, against its light rush. A step is one tick,
with observations, masks and resets. Random legal actions are chosen off the clock, as ours are.
"""

import os
import sys
import time

import numpy as np
from gym_microrts.envs.vec_env import MicroRTSGridModeSharedMemVecEnv
from gym_microrts.microrts_ai import lightRushAI

MAP_FILES = {
    "16x16": "16x16/basesWorkers16x16.xml",
    "64x64": "BroodWar/(4)BloodBath.scmB.xml",
    "128x128": "BroodWar/(4)Andromeda.scxA.xml",
}
TICKS_PER_TILE_OF_SIDE = 125  # a game's limit: the peer's usual 2,000 ticks on 16 x 16
WARMING_SECONDS = 8  # for Java's compiler


class RandomPlayer:
    def __init__(self, envs):
        self.envs, self.dice = envs, np.random.default_rng(0)
        self.head_sizes = np.array(envs.action_plane_space.nvec)
        cells = envs.width * envs.height
        self.actions = np.zeros((envs.num_envs, cells, len(self.head_sizes)), np.int32)

    def choose(self, masks):
        can_act = masks[..., 0] != 0  # doing nothing is legal for every unit that is ready
        legal = masks[can_act]
        heads = np.split(legal + self.dice.random(legal.shape), self.head_sizes.cumsum()[:-1], 1)
        self.actions[can_act] = np.column_stack([head.argmax(axis=1) for head in heads])

    def play(self, seconds):
        """Returns steps a second."""
        laps, deadline = [], time.monotonic() + seconds
        while time.monotonic() < deadline:
            began = time.perf_counter()
            masks = self.envs.get_action_mask()
            masking = time.perf_counter() - began
            self.choose(masks)
            began = time.perf_counter()
            self.envs.step(self.actions)
            laps.append(masking + time.perf_counter() - began)
        return self.envs.num_envs / np.mean(laps)


def main(size, count, seconds):
    envs = MicroRTSGridModeSharedMemVecEnv(
        num_selfplay_envs=0,
        num_bot_envs=count,
        ai2s=count * [lightRushAI],
        map_paths=[f"maps/{MAP_FILES[size]}"],
        max_steps=TICKS_PER_TILE_OF_SIDE * int(size.partition("x")[0]),
    )
    envs.reset()
    player = RandomPlayer(envs)
    player.play(WARMING_SECONDS)
    print(player.play(seconds), flush=True)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), float(sys.argv[3]))
    os._exit(0)  # Python would wait for Java's threads
