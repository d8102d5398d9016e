"""RTS-FullUnits-v0 as a single env and as a native vector env."""

import itertools
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from rts_gym.envs.checks import flat_integers
from rts_gym.envs.full.core import FullCore
from rts_gym.envs.full.env import FullLayout
from rts_gym.envs.single import SingleEnv
from rts_gym.envs.units.core import UnitsCore
from rts_gym.envs.units.entities import COLUMN_NAMES
from rts_gym.envs.units.heads import head_choices
from rts_gym.envs.units.tasks import UnitsCurriculum
from rts_gym.envs.vector import NativeVectorEnv
from rts_gym.errors import InputError
from rts_gym.game.agents import DECISION_TICKS

FASTEST_FPS = 60


class UnitsLayout(FullLayout):
    curriculum_type = UnitsCurriculum
    column_names = COLUMN_NAMES
    _curriculum: UnitsCurriculum

    def _configure(self, options: dict[str, Any]) -> None:
        super()._configure(options)
        settings, side = self._curriculum.options, self._curriculum.map_side
        self.heads = head_choices(self.rules, settings.own_rows, settings.enemy_rows, side)
        self.action_names = tuple(itertools.chain(*self.heads.values()))  # as the mask lies
        self._head_sizes = np.array([len(choices) for choices in self.heads.values()])
        fps = self.metadata["render_fps"] * DECISION_TICKS // settings.ticks_per_step
        self.metadata = self.metadata | {"render_fps": min(max(fps, 1), FASTEST_FPS)}

    def _new_core(self, count: int) -> UnitsCore:
        return UnitsCore(count, self._curriculum, self._head_sizes.tolist())

    def action_of(self, *choices: str) -> NDArray[np.int64]:
        """The action with these names from `action_names`, and choice 0 in the other heads."""
        if unknown := [name for name in choices if name not in self.action_names]:
            raise InputError(f"unknown choices {unknown}: see action_names")
        action = np.zeros(len(self.heads), np.int64)
        for number, (head, names) in enumerate(self.heads.items()):
            chosen = [names.index(name) for name in choices if name in names]
            if len(chosen) > 1:
                raise InputError(f"{choices} has more than one choice for the head {head!r}")
            action[number] = sum(chosen)
        return action

    def _action_space(self) -> spaces.Space[Any]:
        return spaces.MultiDiscrete(self._head_sizes)

    def _checked(self, actions: object, batch_shape: tuple[int, ...]) -> NDArray[np.int64]:
        sizes = self._head_sizes
        rows = flat_integers(actions, (*batch_shape, len(sizes))).reshape(-1, len(sizes))
        is_outside = (rows < 0) | (rows >= sizes)
        if is_outside.any():
            row, head = np.argwhere(is_outside)[0]
            raise InputError(
                f"an action's {list(self.heads)[head]!r} must be from 0 to {sizes[head] - 1}, "
                f"not {rows[row, head]}"
            )
        return rows


class UnitsEnv(UnitsLayout, SingleEnv[FullCore]):
    """A whole game by commands to units and groups; see docs/units.md."""


class UnitsVectorEnv(UnitsLayout, NativeVectorEnv[FullCore]):
    """Many games of RTS-FullUnits-v0; see docs/units.md."""
