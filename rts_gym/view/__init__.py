"""Pictures of games and fights, drawn with pygame-ce. Only `display` needs a display."""

import os

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")  # read when pygame is imported

from rts_gym.view.picture import FIGHT_SHAPE, PICTURE_SHAPE, draw_fight, draw_game

__all__ = ["FIGHT_SHAPE", "PICTURE_SHAPE", "draw_fight", "draw_game"]
