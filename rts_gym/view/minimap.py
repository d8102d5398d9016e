"""The whole scene at a glance, with a frame round what the camera shows."""

import numpy as np
import pygame

from rts_gym.game.terrain import Terrain
from rts_gym.view.art import TEAM_COLOURS
from rts_gym.view.camera import Camera
from rts_gym.view.canvas import HIGHLIGHT, TEXT
from rts_gym.view.ground import SHADES, ground_of
from rts_gym.view.scene import Point, Scene

DOT_COLOURS = [*TEAM_COLOURS, HIGHLIGHT]  # the last is NO_TEAM's
_COLOURS = np.zeros((128, 3), np.int32)  # by terrain
_COLOURS[Terrain.GRASS], _COLOURS[Terrain.FOREST] = (129, 179, 84), (40, 96, 56)
_COLOURS[Terrain.WATER], _COLOURS[Terrain.ROCK] = (58, 140, 200), (134, 132, 124)


class Minimap:
    def __init__(self, room: pygame.Rect, bounds: pygame.FRect) -> None:
        self.bounds = pygame.Rect(bounds)
        self.area = self.bounds.fit(room)
        self.scale = self.area.width / bounds.width

    def point_at(self, pixel: tuple[int, int]) -> Point:
        x, y = (pygame.Vector2(pixel) - self.area.topleft) / self.scale + self.bounds.topleft
        return x, y

    def draw(self, surface: pygame.Surface, scene: Scene, camera: Camera) -> None:
        part = np.s_[self.bounds.top : self.bounds.bottom, self.bounds.left : self.bounds.right]
        colours = _COLOURS.take(ground_of(scene.terrain[part]), axis=0)
        if scene.light is not None:
            colours = colours * SHADES.take(scene.light[part], axis=0) >> 8
        tiles = pygame.image.frombytes(colours.astype(np.uint8).tobytes(), self.bounds.size, "RGB")
        surface.blit(pygame.transform.scale(tiles, self.area.size), self.area)
        surface.set_clip(self.area)
        left, top = self.area.topleft - pygame.Vector2(self.bounds.topleft) * self.scale
        for figure in scene.figures:
            side = max(figure.look.side * self.scale, 3)
            x, y = left + figure.x * self.scale - side / 2, top + figure.y * self.scale - side / 2
            surface.fill(DOT_COLOURS[figure.team], (x, y, side, side))
        view = pygame.Rect([length * self.scale for length in camera.view]).move(left, top)
        pygame.draw.rect(surface, TEXT, view.clip(self.area), 1)
        surface.set_clip(None)
