"""The benchmark: an agent against fixed opponents on a fixed list of unseen games."""

import csv
import io
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import gymnasium as gym

from rts_agents import PolicyAgent
from rts_agents.learned import as_agent
from rts_agents.learned.files import write_atomically, write_json
from rts_baselines.matches import Match, fixtures, play_match
from rts_baselines.tables import as_text, evaluation_table
from rts_gym.files import FilePath
from rts_gym.game.maps import MapChoice
from rts_gym.game.registry import load_agent
from rts_gym.game.splits import Split
from rts_gym.rules import load_rules

GAMES_FILE = "evaluation.csv"
SUMMARY_FILE = "evaluation.json"


class Suite(NamedTuple):
    env_id: str
    opponents: tuple[str, ...]
    maps: tuple[str, ...]
    games: int  # against each opponent


# Results are cited by these names, so a change to a suite needs a new one.
SUITES = {
    "full-v0": Suite(
        "RTS-Full-v0", ("soldiers-rush", "knights-rush", "knights-rush-2004"), ("medium",), 200
    ),
}


class Player(NamedTuple):
    """The terms on which an agent plays, without which its win rate means little."""

    name: str
    vision: str
    control: str
    period: int  # ticks between decisions

    @classmethod
    def of(cls, choice: Any) -> "Player":
        agent = load_agent(choice)
        return cls(agent.name, agent.vision, agent.control, agent.period)


class Result(NamedTuple):
    opponent: Player
    match: Match


@dataclass(frozen=True)
class Evaluation:
    """What `evaluate` found. Printing it gives the table of win rates."""

    agent: Player
    suite: str
    standard: bool  # False if an option changed the suite's games, opponents or rules
    split: Split
    rules_digest: str
    results: Sequence[Result]

    @property
    def win_rates(self) -> dict[str, float]:
        return {opponent.name: match.win_rate for opponent, match in self.results}

    def rows(self) -> list[dict[str, Any]]:
        """A row per game."""
        return [
            {"agent": self.agent.name, "opponent": opponent.name}
            | record._asdict()
            | {"rules_digest": self.rules_digest}
            for opponent, match in self.results
            for record in match.records
        ]

    def summary(self) -> dict[str, Any]:
        return {
            "suite": self.suite,
            "standard": self.standard,
            "split": self.split,
            "rules_digest": self.rules_digest,
            "rts_gym_version": version("rts-gym"),
            "agent": self.agent._asdict(),
            "results": [
                {"opponent": opponent._asdict(), "illegal_actions": match.illegal_actions}
                | match.summary()
                for opponent, match in self.results
            ],
        }

    def save(self, folder: FilePath) -> None:
        """Write the rows as evaluation.csv and the summary as evaluation.json."""
        rows, text = self.rows(), io.StringIO()
        writer = csv.DictWriter(text, rows[0])
        writer.writeheader()
        writer.writerows(rows)
        Path(folder).mkdir(parents=True, exist_ok=True)
        write_atomically(Path(folder, GAMES_FILE), text.getvalue().encode())
        write_json(Path(folder, SUMMARY_FILE), self.summary())

    def __str__(self) -> str:
        return as_text(evaluation_table(self))


def evaluate(
    agent: Any,
    suite: str = "full-v0",
    *,
    games: int | None = None,
    opponents: Sequence[Any] | None = None,
    maps: Sequence[MapChoice] | None = None,
    split: Split = "test",
    rules: FilePath | None = None,
    jobs: int = 1,
) -> Evaluation:
    """Play a suite's games, each to its end.

    `agent` is anything that `opponent=` takes, a function from observations and masks to actions,
    or a Stable-Baselines3 model. `games` keeps the first so many against each opponent. Tune on
    `split="validation"`. The results do not depend on `jobs`.
    """
    if suite not in SUITES:
        raise ValueError(f"unknown suite {suite!r}; choose from {', '.join(SUITES)}")
    plan = SUITES[suite]
    schedule = fixtures(_listed(maps or plan.maps), plan.games if games is None else games, split)
    agent = _as_choice(agent, plan.env_id)
    rivals = [_as_choice(rival, plan.env_id) for rival in _listed(opponents or plan.opponents)]
    # Everyone is loaded first, so that a misspelt name does not waste the games before it.
    player, *rival_players = map(Player.of, [agent, *rivals])
    loaded_rules = load_rules(rules)
    results = [
        Result(rival_player, play_match(agent, rival, schedule, loaded_rules, jobs))
        for rival, rival_player in zip(rivals, rival_players, strict=True)
    ]
    standard = (
        schedule == fixtures(plan.maps, plan.games, "test")
        and tuple(rivals) == plan.opponents
        and loaded_rules.digest == load_rules(None).digest
    )
    return Evaluation(player, suite, standard, split, loaded_rules.digest, results)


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
