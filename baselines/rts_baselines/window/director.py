"""Keep the camera on the action."""

import math

import numpy as np
import pygame

from rts_gym.view.camera import Camera
from rts_gym.view.scene import Scene

CROWD_TILES = 9
WORKER_WEIGHT, BLOW_WEIGHT = 0.2, 4.0  # beside a soldier's
LOYALTY = 2.5  # to what is in view, or the camera would swing between two fights
STILL_SHARE = 0.5  # of the view's sides: it stays put while the action is in this middle part
GLIDE_SECONDS = 0.3


class Director:
    def __init__(self) -> None:
        self._target: pygame.Vector2 | None = None
        self._second = -1

    def steer(self, camera: Camera, scene: Scene, seconds: float) -> None:
        if (
            scene.seconds != self._second
            and (focus := busiest_point(scene, camera.view)) is not None
        ):
            if self._target is None:
                camera.look_at(focus)
            if self._target is None or not camera.view.scale_by(STILL_SHARE).collidepoint(focus):
                self._target = focus
        self._second = scene.seconds
        if self._target is not None and camera.centre.distance_to(self._target) > 0.5:
            camera.look_at(camera.centre.lerp(self._target, -math.expm1(-seconds / GLIDE_SECONDS)))


def busiest_point(scene: Scene, view: pygame.FRect) -> pygame.Vector2 | None:
    """The middle of the thickest crowd of units and blows."""
    rows = [
        (figure.x, figure.y, WORKER_WEIGHT if figure.look.name == "peasant" else 1.0)
        for figure in scene.figures
        if figure.look.pace and not figure.is_memory
    ]
    rows += [(*streak.head, BLOW_WEIGHT) for streak in scene.streaks]
    rows += [(*burst.centre, BLOW_WEIGHT) for burst in scene.bursts]
    if not rows:
        return None
    xs, ys, weights = np.array(rows).T
    weights *= [LOYALTY if view.collidepoint(x, y) else 1 for x, y, _ in rows]
    places = xs + 1j * ys
    crowds = (abs(places - places[:, None]) < CROWD_TILES) * weights
    middle = np.average(places, weights=crowds[crowds.sum(axis=1).argmax()])
    return pygame.Vector2(middle.real, middle.imag)
