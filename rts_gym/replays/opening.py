"""From a file to a playback that is known to be the recorded game."""

from rts_gym.files import FilePath, blaming
from rts_gym.replays.fight import FightPlayback
from rts_gym.replays.files import FightReplay, read_replay
from rts_gym.replays.game import GamePlayback


def open_replay(path: FilePath) -> GamePlayback | FightPlayback:
    """At tick 0. Raises InputError if the file does not fit the installed rules and engine."""
    replay = read_replay(path)
    with blaming(path):
        return FightPlayback(replay) if isinstance(replay, FightReplay) else GamePlayback(replay)
