"""The sizes of the replays of three long games."""

import tempfile
from pathlib import Path

import gymnasium as gym

from rts_agents.wrappers import RecordReplay
from rts_baselines.matches import FullGame, schedule
from rts_baselines.speed.sampling import random_legal_actions
from rts_gym.rules.tables import TICKS_PER_SECOND

TICKS_PER_MINUTE = 60 * TICKS_PER_SECOND


def record_match(folder: Path, a: str, b: str) -> int:
    return FullGame().match(a, b, schedule(["large"], 1, "test"), replays=folder).records[0].ticks


def record_unit_commands(folder: Path) -> int:
    with RecordReplay(gym.make("rts_gym:RTS-FullUnits-v0", opponent="passive"), folder) as env:
        choose, is_over = random_legal_actions(env.action_space), False
        _, info = env.reset(seed=0)
        while info["tick"] < 20 * TICKS_PER_MINUTE and not is_over:
            *_, is_over, _, info = env.step(choose(None, info["action_mask"][None])[0])
    return info["tick"]


GAMES = {
    "manager against manager": lambda folder: record_match(folder, "manager", "manager"),
    "random against passive": lambda folder: record_match(folder, "random", "passive"),
    "random unit commands": record_unit_commands,
}

if __name__ == "__main__":
    for name, record in GAMES.items():
        with tempfile.TemporaryDirectory() as scratch:
            minutes = record(Path(scratch)) / TICKS_PER_MINUTE
            (replay,) = Path(scratch).iterdir()
            print(f"{name:24} {minutes:4.1f} minutes {replay.stat().st_size / 1000:5.1f} KB")
