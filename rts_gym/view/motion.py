"""In the engines a step is a jump. For moving pictures, figures walk to where they are."""

import math

from rts_gym.view.scene import Figure, Scene

LAG_TICKS = 10  # a figure that has fallen further behind hurries
LEAP_TILES = 4  # and this far behind it is somewhere else altogether
BOUNCE_TILES = 0.08


class Motion:
    def __init__(self) -> None:
        self._tick = 0.0
        self._last: dict[tuple[int, int], tuple[float, float, int]] = {}  # x, y and facing

    def apply(self, scene: Scene, tick: float) -> Scene:
        """The scene as it is to be drawn at this time, given how the last one was."""
        elapsed, self._tick = max(tick - self._tick, 0), tick
        last, self._last = self._last, {}
        figures = [
            self._walk(figure, last.get((figure.team, figure.id)), elapsed)
            if figure.look.pace
            else figure
            for figure in scene.figures
        ]
        return scene._replace(figures=figures)

    def _walk(self, figure: Figure, last: tuple[float, float, int] | None, ticks: float) -> Figure:
        x, y, facing = last or (figure.x, figure.y, 0)
        dx, dy = figure.x - x, figure.y - y
        gap = math.hypot(dx, dy)
        left = max(gap - ticks * max(figure.look.pace, gap / LAG_TICKS), 0) * (gap < LEAP_TILES)
        x, y = (figure.x - dx * left / gap, figure.y - dy * left / gap) if left else figure[3:5]
        facing = figure.facing or (dx > 0.05) - (dx < -0.05) or facing
        self._last[figure.team, figure.id] = x, y, facing
        bounce = BOUNCE_TILES * abs(math.sin(0.5 * self._tick + figure.id)) if left else 0
        return figure._replace(x=x, y=y - bounce, facing=facing)
