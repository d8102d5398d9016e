"""A fight of RTS-Micro-v0 with an agent for each unit of the learner's army."""

from typing import Any

import numpy as np
import pydantic
from gymnasium import spaces
from numpy.typing import NDArray

from rts_gym.envs.checks import checked_actions
from rts_gym.envs.micro.actions import Refusal
from rts_gym.envs.micro.core import MicroCore
from rts_gym.envs.micro.env import MicroLayout
from rts_gym.envs.micro.rewards import TERM_NAMES
from rts_gym.envs.parallel.base import BaseParallelEnv, ByAgent
from rts_gym.envs.parallel.sight import Sight
from rts_gym.envs.report import Fact
from rts_gym.files import Strict, validated

ENV_ID = "RTS-Micro-v0"


class AgentOptions(Strict):
    """Beside those of the single env."""

    sight: int = pydantic.Field(default=288, ge=0, le=100_000)  # pixels
    keep_dead: bool = True


class ArmyEnv(MicroLayout, BaseParallelEnv[MicroCore]):
    """The agents share the army's reward; see docs/multi-agent.md."""

    def __init__(self, render_mode: str | None = None, **options: Any) -> None:
        own = {key: options.pop(key) for key in AgentOptions.model_fields if key in options}
        self._options = validated(AgentOptions, own, ENV_ID)
        BaseParallelEnv.__init__(self, ENV_ID, render_mode, options)
        capacity = self._curriculum.capacity
        self._sight = Sight(capacity, self.units, self._options.sight)
        self.state_names, self.observation_names = self.observation_names, self._sight.names
        self.state_space = self.core.observation_space()
        self._slots = {f"unit_{slot}": slot for slot in range(capacity.own)}
        observations = spaces.Box(0.0, 1.0, (len(self.observation_names),), np.float32)
        self._declare_agents(
            list(self._slots), observations, spaces.Discrete(len(self.action_names))
        )

    def state(self) -> NDArray[np.float32]:
        self._require_game()
        return self.core.observation(0)

    @property
    def _armies(self) -> Any:
        return self.core.batch.bouts["fight"]["armies"][0]

    def _start(self, generator: np.random.Generator) -> tuple[ByAgent, ByAgent]:
        self.core.reset(0, generator)
        size = None if self._options.keep_dead else self._armies["slots"][self.core.seats[0]]
        return self._look(self.possible_agents[:size], is_over=False)

    def _checked_action(self, action: object) -> int:
        return checked_actions(action, (), len(self.action_names)).item()

    def _play(self, actions: ByAgent) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent]:
        orders = np.zeros(len(self._slots), np.int64)
        orders[[self._slots[agent] for agent in actions]] = list(actions.values())
        chosen = np.arange(len(orders)), orders
        # The core refuses and counts what the whole army could not do, and this what is unseen.
        is_blind = self.core.report.masks.reshape(self._masks.shape)[chosen] & ~self._masks[chosen]
        is_over = self.core.step(np.where(is_blind, 0, orders)[None]) == 1
        if is_blind.any():
            self.core.report.facts[0, Fact.REFUSAL] = Refusal.NO_TARGET
            self.core.report.facts[0, Fact.ILLEGAL_ACTIONS] += is_blind.sum()
        hp = self._armies["hp"][self.core.seats[0]].tolist()
        stays = self._options.keep_dead
        endings = {agent: is_over or not (stays or hp[self._slots[agent]]) for agent in actions}
        observations, infos = self._look(list(actions), is_over)
        rewards = dict.fromkeys(actions, self.core.report.rewards.item())
        for agent in actions:
            if endings[agent] and not is_over:  # or dying would be a way out of a defeat
                terms = self.core.terms_of_defeat(0).tolist()
                rewards[agent] = sum(terms)
                infos[agent]["reward_terms"] = dict(zip(TERM_NAMES, terms, strict=True))
        return observations, rewards, endings, infos

    def _look(self, agents: list[str], is_over: bool) -> tuple[ByAgent, ByAgent]:
        core = self.core
        whole = core.report.observations[0], core.report.masks[0]
        rows, self._masks = self._sight.look(core.batch.bouts, int(core.seats[0]), *whole)
        masks = self._masks.astype(np.int8)
        info = core.info(0) | core.last_info(0) if is_over else core.info(0)
        terms = info["reward_terms"]
        infos = {
            agent: info | {"action_mask": masks[self._slots[agent]], "reward_terms": terms.copy()}
            for agent in agents
        }
        return {agent: rows[self._slots[agent]] for agent in agents}, infos
