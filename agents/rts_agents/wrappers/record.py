"""RecordReplay: a replay file for each episode of any of the envs."""

from numbers import Integral
from typing import Any

import gymnasium as gym
from gymnasium.vector import VectorEnv, VectorWrapper

from rts_agents.wrappers.tables import cores_of
from rts_agents.wrappers.versus import Versus
from rts_gym.envs.layout import Layout
from rts_gym.envs.parallel.optional import BaseParallelWrapper, ParallelEnv
from rts_gym.errors import InputError
from rts_gym.files import FilePath
from rts_gym.game.batch import Batch
from rts_gym.replays import FightRecorder, GameRecorder, ReplayFolder


class RecordReplay(gym.Wrapper[Any, Any, Any, Any], gym.utils.RecordConstructorArgs):
    """Saves the first episode and each `every`th after it in `folder`, from the next reset on.

    It can stand anywhere among other wrappers. `close` saves the episodes that are under way.
    """

    def __new__(cls, env: Any = None, *terms: Any, **options: Any) -> Any:
        if isinstance(env, VectorEnv):
            return _VectorRecordReplay(env, *terms, **options)
        if isinstance(env, ParallelEnv):
            return _ParallelRecordReplay(env, *terms, **options)
        return super().__new__(cls)

    def __init__(self, env: Any, folder: FilePath, every: int = 1) -> None:
        gym.utils.RecordConstructorArgs.__init__(self, folder=folder, every=every)
        gym.Wrapper.__init__(self, env)
        self._recorders = _install_recorders(env, folder, every)

    def close(self) -> None:
        _flush(self._recorders)
        super().close()


class _VectorRecordReplay(VectorWrapper):
    def __init__(self, env: Any, folder: FilePath, every: int = 1) -> None:
        super().__init__(env)
        self._recorders = _install_recorders(env, folder, every)

    def close(self, **kwargs: Any) -> None:
        _flush(self._recorders)
        super().close(**kwargs)


class _ParallelRecordReplay(BaseParallelWrapper):  # type: ignore[misc]
    def __init__(self, env: Any, folder: FilePath, every: int = 1) -> None:
        super().__init__(env)
        self._recorders = _install_recorders(env, folder, every)

    def close(self) -> None:
        _flush(self._recorders)
        super().close()


Recorder = GameRecorder | FightRecorder


def _install_recorders(env: Any, folder: FilePath, every: int) -> list[Recorder]:
    """In place of each of the env's batches."""
    game = env.unwrapped.env.unwrapped if isinstance(env.unwrapped, Versus) else env.unwrapped
    if not isinstance(game, Layout):
        raise TypeError(f"RecordReplay needs an env of rts-gym, or a native batch, not {game}")
    if not isinstance(every, Integral) or every < 1:
        raise InputError(f"every must be a whole number from 1 up, not {every!r}")
    cores = cores_of(game)
    if isinstance(cores[0].batch, Recorder):
        raise InputError("this env is being recorded already, and only one RecordReplay can do so")
    keep = ReplayFolder(folder)
    # The two players of a PettingZoo env have a core each, and one batch.
    recorders = {core.batch: _recorder_like(core.batch, keep, every) for core in cores}
    for core in cores:
        core.batch = recorders[core.batch]
    game._is_ready = False  # any game in progress has gone with the old batch
    return list(recorders.values())


def _recorder_like(batch: Any, keep: ReplayFolder, every: int) -> Recorder:
    if isinstance(batch, Batch):
        return GameRecorder(len(batch.games), batch.rules, keep, every)
    return FightRecorder(len(batch.bouts), batch.units, keep, every)


def _flush(recorders: list[Recorder]) -> None:
    for recorder in recorders:
        recorder.flush()
