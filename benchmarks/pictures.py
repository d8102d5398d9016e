"""Frames a second of the window and of `rgb_array` in a battle of over 200 units, and the sizes of
20-minute replays. With no display, set SDL_VIDEODRIVER=dummy."""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gymnasium as gym
import numpy as np

from rts_agents.wrappers import RecordReplay
from rts_baselines.matches import schedule
from rts_baselines.window.footage import Footage, film_game
from rts_baselines.window.play_game import GameScreen
from rts_baselines.window.screen import FRAMES_PER_SECOND, Screen
from rts_baselines.window.watch import WatchScreen
from rts_gym.game.agents import DECISION_TICKS
from rts_gym.game.player_view import PlayerView
from rts_gym.replays import GamePlayback, save_replay
from rts_gym.view import draw_game
from rts_gym.view.display import open_window

SIZE, FRAMES, ARMY = (1280, 800), 300, 125
TWENTY_MINUTES = 36_000
RICH = "[game]\nstart_gold = 200000\nstart_wood = 50000\n[buildings.farm]\nfeeds = 100"


class Hoarder:
    def act(self, view: PlayerView) -> None:
        for name, wanted in {"peasant": 4, "farm": 2, "lumber_mill": 1, "barracks": 6}.items():
            if view.count(name) + view.coming(name) < wanted:
                view.make(name)
        view.make("footman" if view.tick % 180 else "archer")
        if len(view.soldier_ids) >= ARMY:
            view.attack()


def report(title: str, game: Any, draw: Callable[[], object]) -> None:
    draw()
    began = time.process_time(), time.perf_counter()
    for _ in range(FRAMES):
        draw()
    cpu, wall = time.process_time() - began[0], time.perf_counter() - began[1]
    units = sum(
        int(((side.units["id"] > 0) & (side.units["side"] == 1)).sum()) for side in game.players
    )
    rates = f"{FRAMES / cpu:5.0f} a CPU second, {FRAMES / wall:5.0f} by the clock"
    print(f"{title:28} {rates}; {units} units")


def frame_of(screen: Screen) -> Callable[[], None]:
    return lambda: screen.show_frame(1 / FRAMES_PER_SECOND)


def time_frames(folder: Path) -> None:
    (rules := folder / "rich.toml").write_text(RICH)
    play = GameScreen(Hoarder, "medium", 0, SIZE, rules=rules)
    while play.game.shot_count < 8:
        Hoarder().act(play.view)
        play.advance(DECISION_TICKS)
    battle, play.is_paused = play.tick, False
    play.select(play.army())
    play.camera.look_at(play.view.squad().centre)
    open_window(SIZE, "benchmark", "Set SDL_VIDEODRIVER=dummy.")
    report("play, the army selected", play.game, frame_of(play))
    playback = GamePlayback(play.replay())
    for title, zoom in (("watch, the whole map", None), ("watch, following", 32)):
        watch = WatchScreen(Footage(playback), SIZE, 1, zoom=zoom)
        watch.seek(battle)
        report(title, playback.game, frame_of(watch))
    for title, seat in (("rgb_array, a player's view", 0), ("rgb_array, everything", None)):
        playback.seek(battle)

        def step_and_draw(seat: int | None = seat) -> None:
            playback.seek(playback.tick + 1)
            draw_game(playback.game, playback.rules, seat)

        report(title, playback.game, step_and_draw)


def time_envs() -> None:
    """Only `render`, over episodes of waiting: each brings a new map, whose ground is painted."""
    for env_id in ("RTS-Full-v0", "RTS-FullUnits-v0", "RTS-Micro-v0", "RTS-Classify-v0"):
        env, spent = gym.make(f"rts_gym:{env_id}", render_mode="rgb_array"), 0.0
        env.reset(seed=0)
        env.render()
        for _ in range(2 * FRAMES):
            if env.step(np.zeros(env.action_space.shape, int))[2]:
                env.reset()
            began = time.process_time()
            env.render()
            spent += time.process_time() - began
        print(f"{env_id + ', render':28} {2 * FRAMES / spent:5.0f} a CPU second")


def measure_replays(folder: Path) -> None:
    for pair in (("manager", "manager"), ("manager", "land-attack"), ("random", "passive")):
        replay = film_game(*pair, schedule(["large"], 1, "test")[0]).replay
        save_replay(replay, path := folder / "game.replay")
        print(f"{' against '.join(pair):28} {_size(path, replay.ticks)}")
    env = gym.make("rts_gym:RTS-FullUnits-v0", opponent="passive")
    env, is_over = RecordReplay(env, folder / "units"), False
    env.action_space.seed(0)
    _, info = env.reset(seed=0)
    while info["tick"] < TWENTY_MINUTES and not is_over:
        masks = np.split(info["action_mask"].astype(np.int8), env.action_space.nvec.cumsum()[:-1])
        *_, is_over, _, info = env.step(env.action_space.sample(tuple(masks)))
    env.close()
    print(f"{'random unit commands':28} {_size(next((folder / 'units').iterdir()), info['tick'])}")


def _size(path: Path, ticks: int) -> str:
    size = path.stat().st_size / 1000
    scaled = size * TWENTY_MINUTES / ticks
    return f"{size:5.1f} KB for {ticks / 1800:4.1f} minutes, {scaled:5.1f} for 20"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        time_frames(Path(scratch))
        time_envs()
        measure_replays(Path(scratch))
