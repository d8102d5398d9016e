"""Play a suite."""

import dataclasses
import itertools
from collections.abc import Iterable, Sequence
from typing import Any

from rich.console import Console
from rich.progress import track

from rts_baselines.evaluation.reports import Evaluation
from rts_baselines.evaluation.suites import SUITES, Trial
from rts_baselines.matches import VENUES, Match, Venue
from rts_baselines.names import named
from rts_gym.arena.scenarios import ScenarioChoice
from rts_gym.game.maps import MapChoice
from rts_gym.game.splits import Split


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
    venue = VENUES[plan.env_id](rules)
    pairings = _pairings(venue, agent, trials, plan.experts if experts else ())
    matches = [
        _noted(
            venue.suite_match(
                player,
                trial.opponent,
                trial.places,
                games,
                split,
                jobs=jobs,
                handicap=trial.handicap,
            ),
            trial,
        )
        for player, trial in _tracked(pairings)
    ]
    terms = tuple(trials), games, split, venue.rules.digest
    standard = terms == (plan.trials, plan.games, "test", type(venue)().rules.digest)
    return Evaluation(suite, split, venue.rules.digest, standard, matches)


def _pairings(
    venue: Venue, agent: Any, trials: Sequence[Trial], experts: Sequence[str]
) -> list[tuple[Any, Trial]]:
    """All are checked now, so that a misspelt name does not waste the games before it."""
    kinds = {trial.note: trial for trial in trials}.values()
    bouts = [kind._replace(opponent=expert) for kind in kinds for expert in experts]
    pairings = [*itertools.product([agent], [*trials, *bouts]), *itertools.product(experts, trials)]
    return [
        (
            venue.as_agent(player, trial.places),
            trial._replace(opponent=venue.as_opponent(trial.opponent, trial.places)),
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
