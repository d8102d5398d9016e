"""Draws game.png: the liveliest moment of a few games between two scripts."""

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

AGENTS = ("land-attack", "land-attack")
SEEDS = range(8)


def moments(seed: int) -> Iterator[Any]:
    batch = Batch(1, load_rules())
    first, second = (
        Side(load_agent(name), seat, Terms(sees_all=True)) for seat, name in enumerate(AGENTS)
    )
    batch.start(0, open_map("small").draw(seed), seed, (first, second))
    while not batch.step():
        yield batch.games.copy()[0]


def liveliness(game: Any) -> int:
    """Many shots in the air, between two sides that each have many units of many kinds."""
    variety = min(np.count_nonzero(player.owned) * int(player.mobiles) for player in game.players)
    return min(int(game.shot_count), 6) * int(variety)


if __name__ == "__main__":
    best = max((game for seed in SEEDS for game in moments(seed)), key=liveliness)
    picture = Image.fromarray(draw_game(best, load_rules()))
    picture.save(Path(__file__).with_name("game.png"), optimize=True)
