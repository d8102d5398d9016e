"""The benchmark: an agent against fixed opponents on a fixed list of unseen games."""

import dataclasses
import itertools
import sys
from collections.abc import Iterable, Sequence
from typing import Any

import gymnasium as gym
from rich.console import Console
from rich.progress import track

from rts_agents import PolicyAgent
from rts_agents.learned import Policy, as_agent
from rts_agents.learned.arena import ArenaPolicyAgent, as_arena_agent
from rts_baselines.arena_matches import arena_fixtures, play_arena_match
from rts_baselines.matches import fixtures, play_match
from rts_baselines.names import named
from rts_baselines.results import Evaluation, Match
from rts_baselines.suites import MICRO, SUITES, Trial
from rts_gym.arena.registry import load_agent as load_arena_agent
from rts_gym.arena.scenarios import ScenarioChoice
from rts_gym.arena.units import load_units
from rts_gym.game.maps import MapChoice
from rts_gym.game.registry import load_agent
from rts_gym.game.splits import Split
from rts_gym.rules import load_rules


def evaluate(
    agent: Any,
    suite: str = "full-v0",
    *,
    games: int | None = None,
    opponents: Sequence[Any] | None = None,
    maps: Sequence[MapChoice] | None = None,
    scenarios: Sequence[ScenarioChoice] | None = None,
    split: Split = "test",
    rules: Any = None,
    experts: bool = False,
    jobs: int = 1,
) -> Evaluation:
    """Play a suite's games, each to its end.

    `agent` is anything that `opponent=` takes, a function from observations and masks to actions,
    or a Stable-Baselines3 model. `games` keeps the first so many against each opponent. With
    `experts`, the suite's experts play the same games, and the agent also plays each of them. In
    the arena `rules` are its units. Tune on `split="validation"`. No result depends on `jobs`.
    """
    plan = named("suite", suite, SUITES)
    if games is None:
        games = plan.expert_games if experts else plan.games
    trials = plan.varied(_listed(opponents), _listed(maps), _listed(scenarios))
    venue = _Arena(rules) if plan.env_id == MICRO else _FullGame(rules)
    pairings = _pairings(venue, agent, trials, plan.experts if experts else ())
    matches = [
        _noted(venue.play(player, trial, games, split, jobs), trial)
        for player, trial in _tracked(pairings)
    ]
    terms = tuple(trials), games, split, venue.rules.digest
    standard = terms == (plan.trials, plan.games, "test", type(venue)(None).rules.digest)
    return Evaluation(suite, standard, split, venue.rules.digest, matches)


class _FullGame:
    def __init__(self, rules: Any) -> None:
        self.rules = load_rules(rules)

    def checked(self, agent: Any, trial: Trial) -> Any:
        """Wrap a model or a bare function in an agent; the registry understands everything else."""
        if _is_model(agent):
            agent = as_agent(_exported(agent, "RTS-Full-v0", rules=self.rules))
        elif _is_function(agent):
            agent = PolicyAgent(agent)
        load_agent(agent)
        return agent

    def play(self, agent: Any, trial: Trial, games: int, split: Split, jobs: int) -> Match:
        schedule = fixtures(trial.places, games, split)
        return play_match(agent, trial.opponent, schedule, self.rules, jobs, trial.handicap)


class _Arena:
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


def _pairings(
    venue: _FullGame | _Arena, agent: Any, trials: Sequence[Trial], experts: Sequence[str]
) -> list[tuple[Any, Trial]]:
    """All are checked now, so that a misspelt name does not waste the games before it."""
    kinds = {trial.note: trial for trial in trials}.values()
    bouts = [kind._replace(opponent=expert) for kind in kinds for expert in experts]
    pairings = [*itertools.product([agent], [*trials, *bouts]), *itertools.product(experts, trials)]
    return [
        (
            venue.checked(player, trial),
            trial._replace(opponent=venue.checked(trial.opponent, trial)),
        )
        for player, trial in pairings
    ]


def _noted(match: Match, trial: Trial) -> Match:
    name = trial._replace(opponent=match.opponent.name).name
    return dataclasses.replace(match, opponent=match.opponent._replace(name=name))


def _tracked(pairings: list[tuple[Any, Trial]]) -> Iterable[tuple[Any, Trial]]:
    console = Console(stderr=True)
    return track(
        pairings, "Playing", console=console, transient=True, disable=not console.is_terminal
    )


def _listed(choices: Any) -> Sequence[Any]:
    return choices if type(choices) in (list, tuple) else [choices] if choices else []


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
