"""The full game for two learners, by macro actions or by commands to units."""

from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from rts_gym.envs.core import Info
from rts_gym.envs.full.core import FullCore
from rts_gym.envs.full.env import FullLayout
from rts_gym.envs.parallel.base import BaseParallelEnv, ByAgent
from rts_gym.envs.units.env import UnitsLayout
from rts_gym.errors import InputError
from rts_gym.game.agents import Agent, Controller
from rts_gym.rules import Rules

FIRST, SECOND = "player_0", "player_1"


class _Caller(Agent):
    """Holds the seat of a player whose actions come through `step`."""

    thread_safe = True

    def __init__(self, name: str) -> None:
        self.name = name

    def controller(self, games: Any, rules: Rules) -> Controller:
        return _Idle(games, rules)


class _Idle(Controller):
    def decide(self) -> None:
        pass


class TwoPlayerEnv(FullLayout, BaseParallelEnv[FullCore]):
    """The first player stands where a single env's learner does, and the second where its opponent
    does. Each has a core, and the two cores look at one game. See docs/multi-agent.md.
    """

    env_id: ClassVar[str] = "RTS-Full-v0"

    def __init__(self, render_mode: str | None = None, **options: Any) -> None:
        if "opponent" in options:
            raise InputError(
                "both players are learners here: for an opponent, use rts_agents.wrappers.Versus"
            )
        options["opponent"] = _Caller(SECOND)
        BaseParallelEnv.__init__(self, self.env_id, render_mode, options)
        self.cores = {FIRST: self.core, SECOND: self._new_core(1)}
        self.cores[SECOND].batch = self.core.batch
        self._declare_agents([FIRST, SECOND], self.core.observation_space(), self._action_space())
        self.state_space = spaces.Box(0.0, 1.0, (2 * len(self.observation_names),), np.float32)

    def set_opponent(self, opponent: Any) -> None:
        """From the next reset, an agent plays for the second player, whose actions are ignored."""
        self._curriculum.set_defaults(opponent=opponent)

    def state(self) -> NDArray[np.float32]:
        self._require_game()
        return np.concatenate([core.report.observations[0] for core in self.cores.values()])

    @property
    def _second_is_learner(self) -> bool:
        return isinstance(self.core.episodes[0].opponent, _Caller)

    def _start(self, generator: np.random.Generator) -> tuple[ByAgent, ByAgent]:
        self.core.reset(0, generator)
        episode, second = self.core.episodes[0], self.cores[SECOND]
        seat = 1 - episode.seat
        second.episodes[0] = episode._replace(opponent=_Caller(FIRST), seat=seat)
        (second.take_seat if self._second_is_learner else second.watch)(0, seat)
        return self._observations(), self._infos(is_over=False)

    def _checked_action(self, action: object) -> NDArray[np.int64]:
        return self._checked(action, ())

    def _play(self, actions: ByAgent) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent]:
        second = self.cores[SECOND]
        if self._second_is_learner:
            second.act(actions[SECOND])
        is_over = self.core.step(actions[FIRST]) == 1
        second.look()
        rewards = {agent: core.report.rewards.item() for agent, core in self.cores.items()}
        return self._observations(), rewards, dict.fromkeys(rewards, is_over), self._infos(is_over)

    def _observations(self) -> ByAgent:
        return {agent: core.observation(0) for agent, core in self.cores.items()}

    def _infos(self, is_over: bool) -> ByAgent:
        return {agent: self._info(core, is_over) for agent, core in self.cores.items()}

    def _info(self, core: FullCore, is_over: bool) -> Info:
        info = core.info(0) | core.last_info(0) if is_over else core.info(0)
        return info | {"action_mask": self._for_sampling(info["action_mask"].view(np.int8))}

    def _for_sampling(self, mask: NDArray[np.int8]) -> Any:
        """A flat mask as the action space's `sample` takes it."""
        return mask


class TwoPlayerUnitsEnv(UnitsLayout, TwoPlayerEnv):
    env_id = "RTS-FullUnits-v0"

    def _for_sampling(self, mask: NDArray[np.int8]) -> Any:
        return tuple(np.split(mask, self._head_sizes.cumsum()[:-1]))
