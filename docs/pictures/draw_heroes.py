"""Draws heroes.png: two scripts in `heroes-14`, under a blizzard."""

from pathlib import Path

from PIL import Image

from rts_gym.arena.batch import Batch
from rts_gym.arena.registry import load_agent
from rts_gym.view import draw_fight

if __name__ == "__main__":
    batch = Batch(1)
    batch.start(0, "heroes-14", 3, (load_agent("computer"), load_agent("no-overkill-caster")))
    batch.advance(104)
    picture = Image.fromarray(draw_fight(batch.bouts[0], batch.units))
    picture.save(Path(__file__).with_name("heroes.png"), optimize=True)
