"""Record games and fights as small files, and play them back; see docs/replays.md."""

from rts_gym.replays.fight import FightPlayback, FightRecorder
from rts_gym.replays.files import FightReplay, GameReplay, Replay, ReplayFolder, save_replay
from rts_gym.replays.game import GamePlayback, GameRecorder
from rts_gym.replays.opening import open_replay
from rts_gym.replays.playback import Playback

__all__ = [
    "FightPlayback",
    "FightRecorder",
    "FightReplay",
    "GamePlayback",
    "GameRecorder",
    "GameReplay",
    "Playback",
    "Replay",
    "ReplayFolder",
    "open_replay",
    "save_replay",
]
