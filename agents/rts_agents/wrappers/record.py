"""RecordReplay: a replay file for each episode of any of the envs."""

from typing import Any

import gymnasium as gym
from gymnasium.vector import VectorEnv, VectorWrapper

from rts_gym.files import FilePath
from rts_gym.game.batch import Batch
from rts_gym.replays import FightRecorder, GameRecorder, ReplayFolder


class RecordReplay(gym.Wrapper[Any, Any, Any, Any], gym.utils.RecordConstructorArgs):
    """Saves the first episode and each `every`th after it in `folder`, from the next reset on.

    It can stand anywhere among other wrappers. `close` saves the episodes that are under way.
    """

    def __new__(cls, env: Any = None, folder: FilePath = "", every: int = 1) -> Any:
        if isinstance(env, VectorEnv):
            return _VectorRecordReplay(env, folder, every)
        return super().__new__(cls)

    def __init__(self, env: Any, folder: FilePath, every: int = 1) -> None:
        gym.utils.RecordConstructorArgs.__init__(self, folder=folder, every=every)
        gym.Wrapper.__init__(self, env)
        self._recorders = _install_recorders(env, folder, every)

    def close(self) -> None:
        _flush(self._recorders)
        super().close()


class _VectorRecordReplay(VectorWrapper):
    def __init__(self, env: Any, folder: FilePath, every: int) -> None:
        super().__init__(env)
        self._recorders = _install_recorders(env, folder, every)

    def close(self, **kwargs: Any) -> None:
        _flush(self._recorders)
        super().close(**kwargs)


Recorder = GameRecorder | FightRecorder


def _install_recorders(env: Any, folder: FilePath, every: int) -> list[Recorder]:
    """In place of the batch of each of the env's cores."""
    game = env.unwrapped
    if not hasattr(game, "core") and not hasattr(game, "cores"):
        raise TypeError(f"RecordReplay needs an env of rts-gym, single or native, not {game}")
    if not isinstance(every, int) or every < 1:
        raise ValueError(f"every must be a whole number from 1 up, not {every!r}")
    cores, keep = game.cores if hasattr(game, "cores") else [game.core], ReplayFolder(folder)
    for core in cores:
        if isinstance(core.batch, Batch):
            core.batch = GameRecorder(len(core.batch.games), core.batch.rules, keep, every)
        else:
            core.batch = FightRecorder(len(core.batch.bouts), core.batch.units, keep, every)
    game._is_ready = False  # any game in progress has gone with the old batch
    return [core.batch for core in cores]


def _flush(recorders: list[Recorder]) -> None:
    for recorder in recorders:
        recorder.flush()
