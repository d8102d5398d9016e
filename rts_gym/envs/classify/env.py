"""RTS-Classify-v0 as a single env and as a native vector env."""

from typing import Any

from rts_gym.envs.classify.core import ClassifyCore
from rts_gym.envs.classify.steps import ACTION_NAMES, STEP_TICKS, observation_names
from rts_gym.envs.classify.tasks import ClassifyCurriculum
from rts_gym.envs.layout import RENDER_MODES, Layout
from rts_gym.envs.single import SingleEnv
from rts_gym.envs.vector import NativeVectorEnv
from rts_gym.rules.tables import TICKS_PER_SECOND


class ClassifyLayout(Layout[ClassifyCore]):
    metadata: dict[str, Any] = {
        "render_modes": RENDER_MODES,
        "render_fps": 30 * TICKS_PER_SECOND // STEP_TICKS,  # thirty times the game's own pace
    }
    _curriculum: ClassifyCurriculum

    def _configure(self, options: dict[str, Any]) -> None:
        self._curriculum = ClassifyCurriculum(options)
        self.rules = self._curriculum.rules
        self.action_names = ACTION_NAMES
        self.observation_names = observation_names(self.rules)

    def _new_core(self, count: int) -> ClassifyCore:
        return ClassifyCore(count, self._curriculum)


class ClassifyEnv(ClassifyLayout, SingleEnv[ClassifyCore]):
    """Name the style of the host's opponent; see docs/classify.md."""


class ClassifyVectorEnv(ClassifyLayout, NativeVectorEnv[ClassifyCore]):
    """Many games of RTS-Classify-v0; see docs/classify.md."""
