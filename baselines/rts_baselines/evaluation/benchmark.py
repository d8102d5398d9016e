"""Play a suite."""

import dataclasses
import functools
import itertools
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import track

from rts_baselines.digests import digest_if_stored
from rts_baselines.evaluation.checkpoints import Checkpoints
from rts_baselines.evaluation.reports import Evaluation
from rts_baselines.evaluation.suites import SUITES, Trial, against
from rts_baselines.folders import require_folder
from rts_baselines.matches import VENUES, Match, Player, Venue
from rts_baselines.matches.fixtures import check_game_count
from rts_baselines.names import named, numbered
from rts_gym.arena.scenarios import ScenarioChoice
from rts_gym.files import FilePath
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
    journal: Path | None = None,
    dry_run: bool = False,
) -> Evaluation:
    """Play a suite's games, each to its end.

    `agent` is anything that `opponent=` takes, a function from observations and masks to actions,
    or a Stable-Baselines3 model. `games` keeps the first so many against each opponent. With
    `experts`, the suite's experts play the same games, and the agent also plays each of them. In
    the arena `rules` are its units. Tune on `split="validation"`. No result depends on `jobs`.
    `journal` is for `evaluate_into`. A `dry_run` checks all of this, and plays no match.
    """
    plan = named("suite", suite, SUITES)
    if games is None:
        games = plan.expert_games if experts else plan.games
    trials = plan.varied(_listed(opponents), _listed(maps), _listed(scenarios), split)
    venue = VENUES[plan.env_id](rules)
    pairings = _pairings(agent, trials, plan.experts if experts else ())
    # All are prepared now, so that a misspelt name does not waste the games before it.
    sides = [_checked_sides(venue, *pairing, games) for pairing in pairings]
    plays: list[Callable[[], Match]] = [
        functools.partial(_play, venue, pair, trial, games, split, jobs)
        for pair, (_, trial) in zip(sides, pairings, strict=True)
    ]
    files = digest_if_stored(agent)
    if dry_run:
        return Evaluation(suite, split, venue.rules.digest, False, [], agent_digest=files)
    if journal:
        kept = Checkpoints(journal, venue, games, split)
        plays = [kept.once(*pairing, play) for pairing, play in zip(pairings, plays, strict=True)]
    matches = _told_apart([play() for play in _tracked(plays)], pairings)
    terms = trials, games, split, venue.rules.digest
    standard = terms == (plan.varied(), plan.games, "test", type(venue)().rules.digest)
    standard &= not venue.changes_game(sides[0][0])
    return Evaluation(suite, split, venue.rules.digest, standard, matches, agent_digest=files)


def evaluate_into(
    folder: FilePath, name: str, agent: FilePath, suite: str, **options: Any
) -> Evaluation:
    """`evaluate` and save as `name`. If it is stopped, the same call plays only what is missing."""
    require_folder(Path(folder))
    journal = Path(folder, f"{suite}.unfinished.jsonl")
    result = evaluate(agent, suite, journal=journal, **options)
    result.save(folder, name)
    journal.unlink(missing_ok=True)
    return result


def _pairings(
    agent: Any, trials: Sequence[Trial], experts: Sequence[str]
) -> list[tuple[Any, Trial]]:
    own = [*trials, *against(experts, trials)]
    return [*itertools.product([agent], own), *itertools.product(experts, trials)]


def _checked_sides(venue: Venue, agent: Any, trial: Trial, games: int) -> tuple[Any, Any]:
    check_game_count(trial.places, games)
    for place in trial.places:
        venue.contents(place)
    sides = venue.as_agent(agent, trial.places), venue.as_opponent(trial.opponent, trial.places)
    venue.check(*sides, trial.places)
    return sides


def _play(
    venue: Venue, sides: tuple[Any, Any], trial: Trial, games: int, split: Split, jobs: int
) -> Match:
    match = venue.suite_match(
        *sides, trial.places, games, split, jobs=jobs, handicap=trial.handicap
    )
    name = trial._replace(opponent=match.opponent.name).name
    return dataclasses.replace(match, opponent=match.opponent._replace(name=name))


def _told_apart(matches: Sequence[Match], pairings: Sequence[tuple[Any, Trial]]) -> list[Match]:
    """Results go by name, which two runs of an algorithm share, as do an expert and its heir."""
    agents = _numbered([match.agent for match in matches], [agent for agent, _ in pairings])
    opponents = _numbered(
        [match.opponent for match in matches], [trial.opponent for _, trial in pairings]
    )
    return [
        dataclasses.replace(match, agent=agent, opponent=opponent)
        for match, agent, opponent in zip(matches, agents, opponents, strict=True)
    ]


def _numbered(players: Sequence[Player], choices: Sequence[Any]) -> list[Player]:
    names = numbered((player.name for player in players), choices)
    return [player._replace(name=name) for player, name in zip(players, names, strict=True)]


def _tracked(plays: list[Callable[[], Match]]) -> Iterable[Callable[[], Match]]:
    console = Console(stderr=True)
    return track(plays, "Playing", console=console, transient=True, disable=not console.is_terminal)


def _listed(choices: Any) -> Sequence[Any]:
    return choices if type(choices) in (list, tuple) else [choices] if choices else []
