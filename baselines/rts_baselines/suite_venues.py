"""How each environment's suites are played, and by what."""

import importlib.util
import os
import sys
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any

import gymnasium as gym

from rts_agents import PolicyAgent
from rts_agents.learned import Policy, as_agent
from rts_agents.learned.arena import ArenaPolicyAgent, as_arena_agent
from rts_baselines.arena_matches import arena_fixtures, play_arena_match
from rts_baselines.matches import fixtures, play_match
from rts_baselines.results import Match
from rts_baselines.suites import FULL_GAME, FULL_UNITS, MICRO, Trial
from rts_baselines.unit_matches import UnitsPolicy, play_units_match
from rts_gym.arena.registry import load_agent as load_arena_agent
from rts_gym.arena.units import load_units
from rts_gym.game.registry import load_agent
from rts_gym.game.splits import Split
from rts_gym.rules import load_rules


class Venue(ABC):
    """Where a suite is played."""

    rules: Any

    @abstractmethod
    def __init__(self, rules: Any) -> None: ...

    @abstractmethod
    def checked(self, agent: Any, trial: Trial) -> Any:
        """What `play` takes for an agent, a model or a bare function. Raises if there is none."""

    def checked_opponent(self, trial: Trial) -> Any:
        return self.checked(trial.opponent, trial)

    @abstractmethod
    def play(self, agent: Any, trial: Trial, games: int, split: Split, jobs: int) -> Match: ...


class _FullGame(Venue):
    def __init__(self, rules: Any) -> None:
        self.rules = load_rules(rules)

    def checked(self, agent: Any, trial: Trial) -> Any:
        if _is_model(agent):
            agent = as_agent(_exported(agent, FULL_GAME, rules=self.rules))
        elif _is_function(agent):
            agent = PolicyAgent(agent)
        load_agent(agent)
        return agent

    def play(self, agent: Any, trial: Trial, games: int, split: Split, jobs: int) -> Match:
        schedule = fixtures(trial.places, games, split)
        return play_match(agent, trial.opponent, schedule, self.rules, jobs, trial.handicap)


class _Arena(Venue):
    def __init__(self, units: Any) -> None:
        self.rules = load_units(units)

    def checked(self, agent: Any, trial: Trial) -> Any:
        if _is_model(agent):
            agent = as_arena_agent(_exported(agent, MICRO, scenario=trial.places, units=self.rules))
        elif _is_function(agent):
            agent = ArenaPolicyAgent(agent)
        load_arena_agent(agent)
        return agent

    def play(self, agent: Any, trial: Trial, games: int, split: Split, jobs: int) -> Match:
        schedule = arena_fixtures(trial.places, games, split)
        return play_arena_match(agent, trial.opponent, schedule, self.rules, jobs)


class _FullUnits(_FullGame):
    def checked(self, agent: Any, trial: Trial) -> Any:
        if isinstance(agent, UnitsPolicy):
            return agent
        if _is_function(agent) or agent == "random":
            return UnitsPolicy(agent) if callable(agent) else UnitsPolicy(None, "random")
        if not (isinstance(agent, str | os.PathLike) and Path(agent).is_dir()):
            raise ValueError(
                f"units-v0 takes random, a run's folder, a function or a UnitsPolicy, not {agent!r}"
            )
        if not importlib.util.find_spec("sb3_contrib"):
            raise ValueError(
                f'a run on {FULL_UNITS} needs torch: pip install ".[train]" in a clone'
            )
        from rts_baselines.training.run import Run

        return Run.load(agent).units_policy()

    def checked_opponent(self, trial: Trial) -> Any:
        return super().checked(trial.opponent, trial)

    def play(self, agent: Any, trial: Trial, games: int, split: Split, jobs: int) -> Match:
        game = {"opponent": trial.opponent, "map": trial.places, "handicap": trial.handicap}
        return play_units_match(agent, games, split=split, rules=self.rules, **game)


VENUES: dict[str, type[Venue]] = {FULL_GAME: _FullGame, FULL_UNITS: _FullUnits, MICRO: _Arena}


def _is_model(agent: Any) -> bool:
    # Whoever holds a model has imported SB3, and nobody else should need torch.
    sb3 = sys.modules.get("stable_baselines3.common.base_class")
    return sb3 is not None and isinstance(agent, sb3.BaseAlgorithm)


def _is_function(agent: Any) -> bool:
    return callable(agent) and not isinstance(agent, type) and not hasattr(agent, "act")


def _exported(model: Any, env_id: str, **options: Any) -> Policy:
    from rts_baselines.training.networks import export_policy

    env: Any = gym.make(env_id, **options).unwrapped
    if (env.observation_space, env.action_space) != (model.observation_space, model.action_space):
        raise ValueError(f"the model's spaces are not those of {env_id} with {options}")
    return export_policy(model, type(model).__name__, env.observation_names, env.action_names)
