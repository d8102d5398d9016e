"""Draws fight.png: two scripts early in a fight of mixed armies."""

from pathlib import Path

from PIL import Image

from rts_gym.arena.batch import Batch
from rts_gym.arena.registry import load_agent
from rts_gym.arena.scenarios import load_scenario
from rts_gym.view import draw_fight

ARMIES = (
    "zealot:3,dragoon:4,dark_templar:1,archon:1,reaver:1,scout:2,corsair:1,carrier:1"
    " vs marine:12,vulture:4,siege_tank:3,zergling:8"
)

if __name__ == "__main__":
    batch = Batch(1)
    scenario = load_scenario(ARMIES, width=960, height=720, spread=190, gap=390, mirrored=False)
    batch.start(0, scenario, 3, (load_agent("attack-closest"), load_agent("kiter")))
    batch.advance(36)
    picture = Image.fromarray(draw_fight(batch.bouts[0], batch.units))
    picture.save(Path(__file__).with_name("fight.png"), optimize=True)
