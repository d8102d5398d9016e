"""Draws game.png: the liveliest moment of a few games of showcase.toml against itself."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from rts_gym.game.batch import Batch, Side
from rts_gym.game.maps import open_map
from rts_gym.game.registry import load_agent
from rts_gym.game.start import Terms
from rts_gym.rules import load_rules
from rts_gym.view import draw_game

FOLDER = Path(__file__).parent
SEEDS = range(12)


def moments(seed: int) -> Iterator[Any]:
    batch = Batch(1, load_rules())
    agent = load_agent(FOLDER / "showcase.toml")
    first, second = (Side(agent, seat, Terms(sees_all=True)) for seat in range(2))
    batch.start(0, open_map("small").draw(seed), seed, (first, second))
    while not batch.step():
        yield batch.games.copy()[0]


def liveliness(game: Any) -> int:
    """Many shots in the air, between two sides that each have many units of many kinds."""
    variety = min(np.count_nonzero(player.owned) * int(player.mobiles) for player in game.players)
    return min(int(game.shot_count), 10) * int(variety)


if __name__ == "__main__":
    best = max((game for seed in SEEDS for game in moments(seed)), key=liveliness)
    picture = Image.fromarray(draw_game(best, load_rules()))
    picture.save(FOLDER / "game.png", optimize=True)
