"""A person at a window: real events go through pygame's queue to a screen, frame by frame."""

import pygame

from rts_gym.view.board import frame_of
from rts_gym.view.display import open_window

SIZE = (1280, 800)


class Hands:
    def __init__(self, screen):
        self.screen = screen
        open_window(screen.surface.size, "a test", "")
        self.wait(0)

    def wait(self, seconds):
        self.screen.show_frame(seconds)

    def wait_until(self, is_done, limit=600, step=2):
        """In seconds of the game, which must be running at its own pace."""
        for _ in range(0, limit, step):
            if is_done():
                return
            self.wait(step)
        raise AssertionError(f"still not so after {limit} s")

    def post(self, kind, **details):
        pygame.event.post(pygame.Event(kind, details))

    def press(self, *chords):
        for chord in chords:
            codes = [pygame.key.key_code(name) for name in chord.split(" & ")]
            for kind in (pygame.KEYDOWN, pygame.KEYUP):
                for code in codes:
                    self.post(kind, key=code)
            self.wait(0)

    def drag(self, start, end, button=pygame.BUTTON_LEFT):
        self.post(pygame.MOUSEBUTTONDOWN, pos=start, button=button)
        buttons = [button == each for each in (1, 2, 3)]
        self.post(pygame.MOUSEMOTION, pos=end, rel=pygame.Vector2(end) - start, buttons=buttons)
        self.post(pygame.MOUSEBUTTONUP, pos=end, button=button)
        self.wait(0)

    def click(self, target, button=pygame.BUTTON_LEFT):
        """On a pixel, a figure, or the button with a text."""
        if isinstance(target, str):
            target = next(
                frame.center for frame, each in self.screen.buttons if each.text == target
            )
        elif hasattr(target, "look"):
            target = frame_of(target, self.screen.camera).center
        self.drag(target, target, button)

    def right_click(self, target):
        self.click(target, pygame.BUTTON_RIGHT)

    def figures(self, team, name=None):
        shown = self.screen.scene.figures
        return [each for each in shown if each.team == team and name in (None, each.look.name)]

    def on_minimap(self, point):
        minimap = self.screen.minimap
        x, y = (pygame.Vector2(point) - minimap.bounds.topleft) * minimap.scale
        return minimap.area.left + round(x), minimap.area.top + round(y)
