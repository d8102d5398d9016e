"""Work for the clock: frames of `play` and `watch` in a late game. No window is opened."""

from rts_baselines.speed.battles import RULES, recruit
from rts_baselines.speed.clock import Clock, Rounds
from rts_baselines.window.footage import Footage
from rts_baselines.window.play_game import GameScreen
from rts_baselines.window.screen import FRAMES_PER_SECOND, Screen
from rts_baselines.window.watch import WatchScreen
from rts_gym.game.agents import DECISION_TICKS
from rts_gym.game.player_view import PlayerView
from rts_gym.replays import GamePlayback

SIZE = 1280, 800
FRAMES = 2 * FRAMES_PER_SECOND  # a round
SHOTS_OF_A_BATTLE = 8


class _Warlord:
    def __init__(self, units: int) -> None:
        self.units = units

    def act(self, view: PlayerView) -> None:
        if recruit(view, self.units):
            view.attack()


def play(clock: Clock, units: int) -> Rounds:
    """With the army selected, and in view."""
    while True:
        screen = _at_battle(units)
        screen.select(screen.army())
        screen.camera.look_at(screen.view.squad().centre)
        _time_frames(clock, screen)
        yield


def watch(clock: Clock, units: int) -> Rounds:
    """The whole map."""
    played = _at_battle(units)
    battle = played.tick
    played.advance(FRAMES)
    screen = WatchScreen(Footage(GamePlayback(played.replay())), SIZE, speed=1)
    while True:
        screen.seek(battle)
        _time_frames(clock, screen)
        yield


def _at_battle(units: int) -> GameScreen:
    warlord = _Warlord(units // 2)
    screen = GameScreen(warlord, "medium", 0, SIZE, rules=RULES)
    while screen.game.shot_count < SHOTS_OF_A_BATTLE and not screen.game.over:
        warlord.act(screen.view)
        screen.advance(DECISION_TICKS)
    return screen


def _time_frames(clock: Clock, screen: Screen) -> None:
    screen.is_paused = False
    with clock:
        for _ in range(FRAMES):
            screen.update(1 / FRAMES_PER_SECOND)
            screen.draw()
    clock.count += FRAMES
