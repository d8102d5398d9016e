"""RTS-Full-v0 as a single env and as a native vector env."""

from typing import Any

from rts_gym.envs.full.actions import action_names
from rts_gym.envs.full.core import FullCore
from rts_gym.envs.full.observations import observation_names
from rts_gym.envs.full.planes import PLANE_NAMES
from rts_gym.envs.full.tasks import Curriculum
from rts_gym.envs.layout import RENDER_MODES, Layout
from rts_gym.envs.single import SingleEnv
from rts_gym.envs.vector import NativeVectorEnv
from rts_gym.game.agents import DECISION_TICKS
from rts_gym.rules.tables import TICKS_PER_SECOND


class FullLayout(Layout[FullCore]):
    metadata: dict[str, Any] = {
        "render_modes": RENDER_MODES,
        "render_fps": 20 * TICKS_PER_SECOND // DECISION_TICKS,  # twenty times the game's own pace
    }
    plane_names = PLANE_NAMES
    curriculum_type = Curriculum
    _curriculum: Curriculum

    def _configure(self, options: dict[str, Any]) -> None:
        self._curriculum = self.curriculum_type(options)
        self.rules = self._curriculum.rules
        self.action_names = action_names(self.rules)
        self.observation_names = observation_names(self.rules)

    def _new_core(self, count: int) -> FullCore:
        return FullCore(count, self._curriculum, len(self.action_names))


class FullEnv(FullLayout, SingleEnv[FullCore]):
    """A whole game by macro actions; see docs/environment.md."""


class FullVectorEnv(FullLayout, NativeVectorEnv[FullCore]):
    """Many games of RTS-Full-v0; see docs/environment.md."""
