"""Draws watch.png, play.png and teach.png: the windows, as they are drawn for a display."""

import tempfile
from pathlib import Path

from PIL import Image

from rts_baselines.matches import schedule
from rts_baselines.window.footage import film_game
from rts_baselines.window.helpers import ROLES
from rts_baselines.window.play_fight import FightScreen
from rts_baselines.window.play_game import GameScreen
from rts_baselines.window.screen import Screen
from rts_baselines.window.watch import WatchScreen
from rts_gym.view.canvas import pixels_of

SIZE = (1120, 720)


def save(screen: Screen, name: str) -> None:
    screen.update(0)
    picture = Image.fromarray(pixels_of(screen.draw()))
    picture.save(Path(__file__).with_name(name), optimize=True)


def draw_watching() -> None:
    footage = film_game("manager", "knights-rush", schedule(["medium"], 3, "test")[2])
    screen = WatchScreen(footage, SIZE, 8, view=0, zoom=24)
    screen.seek(18_900)
    save(screen, "watch.png")


def draw_playing() -> None:
    screen = GameScreen("knights-rush", "coast", 1, SIZE, helpers=ROLES)
    screen.advance(13_000)
    screen.helpers.toggle("strategy")
    screen.select({next(unit.id for unit in screen.view.units if unit.name == "barracks")})
    save(screen, "play.png")


def draw_teaching(cases: Path) -> None:
    screen = FightScreen("computer", "heroes-14", 0, SIZE, mode="teach", cases=cases)
    screen.advance(84)
    screen.select({unit.slot for unit in screen.lesson.view.own if unit.name == "rifleman"})
    screen.lesson.order(screen.selection, "attack", target=6)
    screen.camera.zoom_to(20)
    save(screen, "teach.png")


if __name__ == "__main__":
    draw_watching()
    draw_playing()
    with tempfile.TemporaryDirectory() as folder:
        draw_teaching(Path(folder, "cases.toml"))
