"""Pictures of games and fights, drawn with pygame-ce. They need no display."""

import os

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")  # read when pygame is imported

from rts_gym.view.fight import FIGHT_SHAPE, draw_fight
from rts_gym.view.picture import PICTURE_SHAPE, draw_game

__all__ = ["FIGHT_SHAPE", "PICTURE_SHAPE", "draw_fight", "draw_game"]
