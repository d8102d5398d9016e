"""Seeded random play in each env, written down as a few lines of hashes."""

import zlib
from typing import Any

import numpy as np
from reliability.drivers import VectorDriver

from rts_gym.envs.classify.styles import STYLES
from rts_gym.game.digest import state_hash

SEED = 1
# By id: the steps of a line, and the options. Each takes in several games.
SETTINGS: dict[str, tuple[int, dict[str, Any]]] = {
    "RTS-Full-v0": (
        300,
        {"opponent": ["soldiers-rush", "manager", "aggressive-air"], "map": ["small", "coast"]},
    ),
    "RTS-FullUnits-v0": (300, {"opponent": "soldiers-rush", "ticks_per_step": 45}),
    "RTS-Micro-v0": (
        150,
        {"opponent": ["computer", "kiter"], "scenario": ["protoss-5", "heroes-5", "marines-10v11"]},
    ),
    "RTS-Classify-v0": (80, {"opponent": list(STYLES)}),
}
LINES = 4


class Playthrough:
    """Follows the last game of a batch. The others have other seeds, and the same actions."""

    def __init__(self, env_id: str, games: int = 1, threads: int = 1) -> None:
        self._steps, options = SETTINGS[env_id]
        self._driver = VectorDriver(env_id, SEED, games, threads, **options)
        self._dice = np.random.default_rng(SEED)
        self.lines: list[str] = []

    def play(self, lines: int = LINES) -> list[str]:
        """Until there are so many lines."""
        while len(self.lines) < lines:
            self.lines.append(self._next_line())
        return self.lines

    def _next_line(self) -> str:
        driver, sums, earned = self._driver, {"observations": 0, "masks": 0, "rewards": 0}, 0.0
        for _ in range(self._steps):
            masks = driver.masks()
            action = driver.heads.draw(masks[-1:], self._dice)
            observations, rewards, _ = driver.step(action.repeat(len(masks), axis=0))
            parts = observations if isinstance(observations, dict) else {"": observations}
            seen = [("observations", parts[key]) for key in sorted(parts)]
            for name, rows in [*seen, ("masks", masks), ("rewards", rewards)]:
                sums[name] = zlib.crc32(rows[-1].tobytes(), sums[name])
            earned += rewards[-1]
        batch = driver.batches[-1]
        state = batch.games[-1] if hasattr(batch, "games") else batch.bouts[-1]["fight"]
        hashes = ", ".join(f"{name} {crc:08x}" for name, crc in sums.items())
        return f"earned {earned:.4f}; state {state_hash(state)}, {hashes}"


def finish(playthroughs: dict[str, Playthrough], results: Any) -> None:
    """For a child process: end the games that it was handed, and play new ones."""
    handed = {env_id: each.play() for env_id, each in playthroughs.items()}
    results.put((handed, {env_id: Playthrough(env_id, 2, 2).play() for env_id in SETTINGS}))
