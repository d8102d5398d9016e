"""RTS-Micro-v0 as a single env and as a native vector env."""

from typing import Any

from rts_gym.arena.bout import DECISION_FRAMES
from rts_gym.arena.state import FRAMES_PER_SECOND
from rts_gym.envs.layout import RENDER_MODES, Layout
from rts_gym.envs.micro.actions import action_names
from rts_gym.envs.micro.core import MicroCore
from rts_gym.envs.micro.tasks import MicroCurriculum
from rts_gym.envs.single import SingleEnv
from rts_gym.envs.vector import NativeVectorEnv


class MicroLayout(Layout[MicroCore]):
    metadata: dict[str, Any] = {
        "render_modes": RENDER_MODES,
        "render_fps": 3 * FRAMES_PER_SECOND // DECISION_FRAMES,  # three times the fight's own pace
    }
    _curriculum: MicroCurriculum

    def _configure(self, options: dict[str, Any]) -> None:
        self._curriculum = MicroCurriculum(options)
        self.units, capacity = self._curriculum.units, self._curriculum.capacity
        self.action_names = action_names(capacity)
        self.observation_names = capacity.observation_names()
        self._action_shape = (capacity.own,)

    def _new_core(self, count: int) -> MicroCore:
        return MicroCore(count, self._curriculum)


class MicroEnv(MicroLayout, SingleEnv[MicroCore]):
    """A fight with a head for each unit; see docs/micro.md."""


class MicroVectorEnv(MicroLayout, NativeVectorEnv[MicroCore]):
    """Many fights of RTS-Micro-v0; see docs/micro.md."""

    _fewest_games_a_thread, _most_games_a_core = 512, 1024
