"""ManagerAssist: the learner takes one manager's seat, and the other four play on."""

from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv, VectorWrapper
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from rts_agents.manager.base import GameManager
from rts_agents.manager.team import Team
from rts_agents.wrappers.stand_ins import STAND_INS, Choice
from rts_agents.wrappers.tables import Table, tables_under
from rts_gym.envs.checks import checked_actions
from rts_gym.envs.full.actions import Action
from rts_gym.errors import InputError
from rts_gym.game.player_view import PlayerView

Info = dict[str, Any]
Replacement = type[GameManager] | None


class ManagerAssist(gym.Wrapper[Any, Any, Any, Any], gym.utils.RecordConstructorArgs):
    """`learn` is "strategy", "income" or "tactics". Keywords replace other managers, as in Team.

    The actions and masks are that manager's own; see `action_names`.
    """

    def __new__(cls, env: Any = None, learn: str = "strategy", **managers: Replacement) -> Any:
        if isinstance(env, VectorEnv):
            return _VectorManagerAssist(env, learn, managers)
        return super().__new__(cls)

    def __init__(self, env: Any, learn: str = "strategy", **managers: Replacement) -> None:
        gym.utils.RecordConstructorArgs.__init__(self, learn=learn, **managers)  # type: ignore[arg-type]
        gym.Wrapper.__init__(self, env)
        self._staff = _Staff(env, learn, managers)
        self.action_names = self._staff.action_names
        self.action_space = gym.spaces.Discrete(len(self.action_names))

    @property
    def team(self) -> Team:
        return self._staff.teams[0]

    def reset(self, **kwargs: Any) -> tuple[Any, Info]:
        observation, info = self.env.reset(**kwargs)
        return observation, self._staff.with_own_mask(info)

    def step(self, action: Any) -> Any:
        self._staff.act(checked_actions(action, (), len(self.action_names)))
        *results, info = self.env.step(int(Action.WAIT))
        return (*results, self._staff.with_own_mask(info))

    def action_masks(self) -> NDArray[np.bool_]:
        return self._staff.own_mask(self.env.unwrapped.action_masks())  # type: ignore[attr-defined]


class _VectorManagerAssist(VectorWrapper):
    def __init__(self, env: Any, learn: str, managers: dict[str, Replacement]) -> None:
        super().__init__(env)
        self._staff = _Staff(env, learn, managers)
        self.teams, self.action_names = self._staff.teams, self._staff.action_names
        self.single_action_space = gym.spaces.Discrete(len(self.action_names))
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(self, **kwargs: Any) -> tuple[Any, Info]:
        observations, infos = self.env.reset(**kwargs)
        return observations, self._staff.with_own_mask(infos)

    def step(self, actions: Any) -> Any:
        self._staff.act(checked_actions(actions, (self.num_envs,), len(self.action_names)))
        *results, infos = self.env.step(np.full(self.num_envs, Action.WAIT))
        return (*results, self._staff.with_own_mask(infos))

    def action_masks(self) -> NDArray[np.bool_]:
        return self._staff.own_mask(self.env.unwrapped.action_masks())  # type: ignore[attr-defined]


class _Staff:
    """A team for each table, with the learner's stand-in among it."""

    def __init__(self, env: Any, learn: str, managers: dict[str, Replacement]) -> None:
        if learn not in STAND_INS:
            raise InputError(f"learn must be one of {', '.join(STAND_INS)}, not {learn!r}")
        if learn in managers:
            raise InputError(
                f"the learner has the {learn} manager's seat, so it cannot be replaced"
            )
        self.tables = tables_under(env)
        self.is_reset_by_hand = env.metadata.get("autoreset_mode") == AutoresetMode.DISABLED
        self.managers = managers | {learn: STAND_INS[learn]}
        self.teams = [Team(None, **self.managers) for _ in self.tables]
        self.action_names = STAND_INS[learn].actions(env.unwrapped.rules)
        self.columns = np.array(STAND_INS[learn].mask_columns(env.unwrapped.rules))

    def own_mask(self, macro_mask: NDArray[np.bool_]) -> NDArray[np.bool_]:
        return macro_mask.take(self.columns, axis=-1)

    def with_own_mask(self, info: Info) -> Info:
        info = info | {"action_mask": self.own_mask(info["action_mask"])}
        if "final_info" in info:
            info["final_info"] = self.with_own_mask(info["final_info"])
        return info

    def act(self, actions: NDArray[np.int64]) -> None:
        # Before any team acts, or a step that the env refuses would still have given orders.
        for table in self.tables:
            if table.row not in table.core.episodes or (table.is_over and self.is_reset_by_hand):
                raise ResetNeeded("a game is over, or has not begun: call reset()")
        for number, (table, action) in enumerate(zip(self.tables, actions.tolist(), strict=True)):
            if table.tick == 0:
                self.teams[number] = Team(None, **self.managers)
            if not table.is_over:
                self._act_at(table, self.teams[number], action)

    def _act_at(self, table: Table, team: Team, action: int) -> None:
        view = PlayerView(*table.learner)
        if not table.core.report.masks[table.row, self.columns[action]]:
            table.count_illegal_action()
        elif action != Action.WAIT:
            team.planner_for(view).memory.add(Choice(self.action_names[action]))
        team.act(view)
