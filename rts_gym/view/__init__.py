"""Pictures of games, drawn with pygame-ce. They need no display."""

import os

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")  # read when pygame is imported

from rts_gym.view.picture import PICTURE_SHAPE, draw_game

__all__ = ["PICTURE_SHAPE", "draw_game"]
