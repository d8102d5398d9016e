"""How training games differ from the benchmark's: weaker opponents at first, and other rewards."""

import copy
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from stable_baselines3.common.vec_env import VecEnv, VecEnvWrapper
from stable_baselines3.common.vec_env.base_vec_env import VecEnvObs, VecEnvStepReturn

from rts_baselines.names import numbered
from rts_baselines.training.episodes import SELF_NAME
from rts_baselines.training.settings import HandicapSettings, RewardSettings
from rts_gym.game.agents import Agent
from rts_gym.game.registry import load_agent

STEPS_BETWEEN_CHANGES = 128  # of the whole batch; setting tasks reloads the maps
MEMORY_GAMES = 50  # of the running mean of the games not won


class WeightedReward(VecEnvWrapper):
    """Pays a weighted sum of the reward's terms, which an SB3VecEnv below it reports."""

    def __init__(self, envs: VecEnv, weights: RewardSettings) -> None:
        super().__init__(envs)
        self._batch: Any = envs.unwrapped
        self._weights = weights

    def reset(self) -> VecEnvObs:
        return self.venv.reset()

    def step_wait(self) -> VecEnvStepReturn:
        observations, _, dones, infos = self.venv.step_wait()
        rewards = self._reward(self._batch.batch_infos["reward_terms"])
        for index in np.flatnonzero(dones):  # the batch's rows are already of the next games
            rewards[index] = self._reward(infos[index]["reward_terms"])
        return observations, rewards.astype(np.float32), dones, infos

    def _reward(self, terms: Mapping[str, Any]) -> Any:
        """Of one game's terms, or of arrays of them."""
        weights, outcome = self._weights, terms["outcome"]
        ending = outcome * (weights.win * (outcome > 0) + weights.loss * (outcome < 0))
        return sum((factor * terms[name] for name, factor in weights if name in terms), ending)


class FadingHandicap(VecEnvWrapper):
    """Lowers an opponent's handicap with each game that the learner wins, and raises it otherwise.

    So the learner wins a steady share of its games, and can tell good play from bad, until it needs
    no help. It ends at `final`, the env's own handicap. A game's last info gets the `handicap` that
    it was played with.
    """

    spare_need = 0.02  # added to an opponent's setbacks, so that none is forgotten

    def __init__(
        self, envs: VecEnv, opponents: Sequence[Any], settings: HandicapSettings, final: float = 0.0
    ) -> None:
        super().__init__(envs)
        self.settings, self.final = settings, final
        self.first = max(settings.start, final) if settings.start else final
        self.opponents = [load_agent(each) if isinstance(each, str) else each for each in opponents]
        self.handicaps = {opponent.name: self.first for opponent in self.opponents}
        self.setbacks: dict[str, float] = defaultdict(lambda: 0.5)  # the share of games not won
        self.steps = 0  # of all the envs, over all sittings
        self._in_force: dict[str, float] = {}

    def reset(self) -> VecEnvObs:
        self._apply()
        self._in_force_at_start = [self._in_force] * self.num_envs
        return self.venv.reset()

    def step_wait(self) -> VecEnvStepReturn:
        observations, rewards, dones, infos = self.venv.step_wait()
        for index in np.flatnonzero(dones):
            info = infos[index]
            info["handicap"] = self._in_force_at_start[index].get(info["opponent"], self.final)
            self._in_force_at_start[index] = self._in_force
            self.record(info["opponent"], info["outcome"] == "win")
        self.steps += self.num_envs
        if self.steps // self.num_envs % STEPS_BETWEEN_CHANGES == 0:
            self._apply()
        return observations, rewards, dones, infos

    def record(self, opponent: str, has_won: bool) -> None:
        self.setbacks[opponent] += ((not has_won) - self.setbacks[opponent]) / MEMORY_GAMES
        if opponent in self.handicaps:
            step = 2 * self.settings.step * (self.settings.win_rate - has_won)
            handicap = min(max(self.handicaps[opponent] + step, self.final), self.first)
            self.handicaps[opponent] = round(handicap, 6)

    def tasks(self) -> tuple[list[dict[str, Any]], list[float]]:
        """The arguments of `set_tasks`."""
        shares = self._shares()
        tasks: list[dict[str, Any]] = [{"opponent": opponent} for opponent, _ in shares]
        for task in tasks if self.first or self.final else []:  # not every env has a handicap
            task["handicap"] = self.handicaps.get(task["opponent"].name, self.final)
        return tasks, [share * self._need(opponent.name) for opponent, share in shares]

    def _shares(self) -> list[tuple[Agent, float]]:
        """Who is met, and how often when all are equally hard to beat."""
        return [(opponent, 1.0) for opponent in self.opponents]

    def _is_focused(self) -> bool:
        """Whether it meets most the opponents that it beats least."""
        return 0 < self.settings.focus_after <= self.steps

    def _need(self, opponent: str) -> float:
        return self.setbacks[opponent] + self.spare_need if self._is_focused() else 1.0

    def _apply(self) -> None:
        if self.opponents and (self._is_focused() or self.handicaps != self._in_force):
            self._in_force = dict(self.handicaps)
            self.venv.env_method("set_tasks", *self.tasks())


def told_apart(choices: Sequence[Any], load: Callable[[Any], Any]) -> list[Any]:
    """The agents, each with a name of its own, by which handicaps and the log go."""
    agents = [load(choice) for choice in choices]
    # A league keeps such names for its own selves, so another run's comes second.
    taken = [agent.name for agent in agents if SELF_NAME.fullmatch(agent.name)]
    names = numbered([*taken, *(agent.name for agent in agents)], [*[None] * len(taken), *choices])
    return list(map(_renamed, agents, names[len(taken) :], strict=True))


def _renamed(agent: Any, name: str) -> Any:
    if name != agent.name:
        agent = copy.copy(agent)
        agent.name = name
    return agent
