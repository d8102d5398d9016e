"""Which part of a scene is shown where."""

import pygame

from rts_gym.view.scene import Point

ZOOMS = (6, 8, 12, 16, 20, 24, 32, 40, 48)  # pixels a tile


class Camera:
    """It starts with the whole scene in view, and never looks past its bounds if it can help it."""

    def __init__(self, area: pygame.Rect, bounds: pygame.FRect) -> None:
        self.area, self.bounds = area, bounds
        fitting = int(min(area.width / bounds.width, area.height / bounds.height))
        self.tile_pixels = self._widest = min(max(fitting, 1), ZOOMS[-1])
        self.look_at(bounds.center)

    @property
    def view(self) -> pygame.FRect:
        size = pygame.Vector2(self.area.size) / self.tile_pixels
        return pygame.FRect(self.point_at(self.area.topleft), size)

    def look_at(self, point: Point | pygame.Vector2) -> None:
        size = pygame.Vector2(self.area.size) / self.tile_pixels
        view = pygame.FRect((0, 0), size).move_to(center=point).clamp(self.bounds)
        self.centre = pygame.Vector2(view.center)
        # Of the scene's corner; whole numbers, or the ground would shimmer as it moves.
        self.left, self.top = map(round, self.area.center - self.centre * self.tile_pixels)

    def zoom_to(self, tile_pixels: int, pivot: tuple[int, int] | None = None) -> None:
        """What is at the pixel `pivot` stays there."""
        pivot = pivot or self.area.center
        point = pygame.Vector2(self.point_at(pivot))
        self.tile_pixels = min(max(tile_pixels, self._widest), ZOOMS[-1])
        self.look_at(point + (pygame.Vector2(self.area.center) - pivot) / self.tile_pixels)

    def zoom(self, way: int, pivot: tuple[int, int] | None = None) -> None:
        """One step in, or for a negative `way` out."""
        further = [each for each in (1, *ZOOMS) if (each - self.tile_pixels) * way > 0]
        if further:
            self.zoom_to(further[0 if way > 0 else -1], pivot)

    def pixel_of(self, point: Point) -> tuple[int, int]:
        x, y = point
        return self.left + round(x * self.tile_pixels), self.top + round(y * self.tile_pixels)

    def point_at(self, pixel: tuple[int, int]) -> Point:
        return (pixel[0] - self.left) / self.tile_pixels, (pixel[1] - self.top) / self.tile_pixels
