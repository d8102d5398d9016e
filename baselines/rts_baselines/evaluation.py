"""The benchmark: an agent against fixed opponents on a fixed list of unseen games."""

import itertools
import sys
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import gymnasium as gym
from rich.console import Console
from rich.progress import track

from rts_agents import PolicyAgent
from rts_agents.learned import as_agent
from rts_baselines.matches import fixtures, play_match
from rts_baselines.names import named
from rts_baselines.results import Evaluation
from rts_gym.game.maps import MapChoice
from rts_gym.game.registry import load_agent
from rts_gym.game.splits import Split
from rts_gym.rules import RulesChoice, load_rules


class Suite(NamedTuple):
    env_id: str
    opponents: tuple[str, ...]
    maps: tuple[str, ...]
    games: int  # against each opponent
    experts: tuple[str, ...]
    expert_games: int  # fewer, as the experts are written in Python


# Results are cited by these names, so a change to a suite's games needs a new one.
SUITES = {
    "full-v0": Suite(
        env_id="RTS-Full-v0",
        opponents=("soldiers-rush", "knights-rush", "knights-rush-2004"),
        maps=("medium",),
        games=200,
        experts=("manager", "manager-macro", "manager-2008"),
        expert_games=100,
    ),
}


def evaluate(
    agent: Any,
    suite: str = "full-v0",
    *,
    games: int | None = None,
    opponents: Sequence[Any] | None = None,
    maps: Sequence[MapChoice] | None = None,
    split: Split = "test",
    rules: RulesChoice = None,
    experts: bool = False,
    jobs: int = 1,
) -> Evaluation:
    """Play a suite's games, each to its end.

    `agent` is anything that `opponent=` takes, a function from observations and masks to actions,
    or a Stable-Baselines3 model. `games` keeps the first so many against each opponent. With
    `experts`, the suite's experts play the same games, and the agent also plays each of them. Tune
    on `split="validation"`. The results do not depend on `jobs`.
    """
    plan = named("suite", suite, SUITES)
    if games is None:
        games = plan.expert_games if experts else plan.games
    schedule = fixtures(_listed(maps or plan.maps), games, split)
    opponents = _listed(opponents or plan.opponents)
    pairings = _pairings(plan, agent, opponents, experts)
    loaded_rules = load_rules(rules)
    matches = [play_match(a, b, schedule, loaded_rules, jobs) for a, b in _tracked(pairings)]
    standard = (
        schedule == fixtures(plan.maps, plan.games, "test")
        and tuple(opponents) == plan.opponents
        and loaded_rules.digest == load_rules().digest
    )
    return Evaluation(suite, standard, split, loaded_rules.digest, matches)


def _pairings(
    plan: Suite, agent: Any, opponents: Sequence[Any], with_experts: bool
) -> list[tuple[Any, Any]]:
    agent, *opponents = (_as_choice(each, plan.env_id) for each in (agent, *opponents))
    experts = plan.experts if with_experts else ()
    for choice in (agent, *opponents, *experts):
        load_agent(choice)  # now, so that a misspelt name does not waste the games before it
    return [
        *itertools.product([agent], [*opponents, *experts]),
        *itertools.product(experts, opponents),
    ]


def _tracked(pairings: list[tuple[Any, Any]]) -> Iterable[tuple[Any, Any]]:
    console = Console(stderr=True)
    return track(
        pairings, "Playing", console=console, transient=True, disable=not console.is_terminal
    )


def _listed(choices: Any) -> Sequence[Any]:
    return choices if type(choices) in (list, tuple) else [choices]


def _as_choice(agent: Any, env_id: str) -> Any:
    """Wrap a model or a bare function in an agent; the registry understands everything else."""
    # Whoever holds a model has imported SB3, and nobody else should need torch.
    sb3 = sys.modules.get("stable_baselines3.common.base_class")
    if sb3 and isinstance(agent, sb3.BaseAlgorithm):
        from rts_baselines.training.networks import export_policy

        env: Any = gym.make(env_id).unwrapped
        names = env.observation_names, env.action_names
        return as_agent(export_policy(agent, type(agent).__name__, *names))
    if callable(agent) and not hasattr(agent, "act"):
        return PolicyAgent(agent)
    return agent
