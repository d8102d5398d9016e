"""The benchmark of RTS-Classify-v0: a policy's declarations on a fixed list of unseen games."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

from rich.console import Group
from rich.text import Text

from rts_agents.learned import read_policy
from rts_agents.modelling import load_classifier
from rts_agents.modelling.policies import DeclareWhenSure
from rts_agents.policy_agent import PolicyFunction
from rts_baselines.digests import digest_if_stored
from rts_baselines.evaluation import Report
from rts_baselines.matches import wilson_interval
from rts_baselines.modelling.recording import record_games
from rts_baselines.tables import percent, table
from rts_gym.envs.classify.evidence import TICKS_PER_MINUTE
from rts_gym.envs.classify.steps import ACTION_NAMES, observation_names
from rts_gym.envs.classify.styles import STYLES
from rts_gym.errors import InputError
from rts_gym.files import FilePath
from rts_gym.game.splits import Split
from rts_gym.rules import Rules, RulesChoice, load_rules

SUITE = "classify-v0"
GAMES = 100  # a style
SHIPPED = "classifier"
HEADERS = ["% right (95% interval)", "Minute", "Scouts", "Return"]


@dataclass(frozen=True)
class Declarations(Report):
    games: Sequence[dict[str, Any]]  # of each: its last info, and its return

    @property
    def win_rates(self) -> dict[str, float]:
        """The share of right declarations, by style."""
        return {style: scores["accuracy"] for style, scores in self.summary()["styles"].items()}

    def rows(self) -> list[dict[str, Any]]:
        return list(self.games)

    def summary(self) -> dict[str, Any]:
        by_style = {
            style: _scores([row for row in self.games if row["label"] == style]) for style in STYLES
        }
        return super().summary() | _scores(self.games) | {"styles": by_style}

    def __rich__(self) -> Group:
        summary = self.summary()
        parts = summary["styles"] | {"all": summary}
        return Group(
            Text(f"{SUITE}: {len(self.games)} {self.split} games, rules {self.rules_digest}"),
            "",
            table(["Style", *HEADERS], ([name, *score_cells(of)] for name, of in parts.items())),
            "",
            f"Means at the declaration. Illegal actions: {summary['illegal_actions']:,}.",
        )


def evaluate_declarations(
    policy: PolicyFunction | FilePath,
    *,
    games: int | None = None,
    split: Split = "test",
    rules: RulesChoice = None,
    jobs: int = 1,
) -> Declarations:
    """`policy` maps a batch of observations and masks to actions; or see `load_declarer`."""
    loaded = load_rules(rules)
    choose = policy if callable(policy) else load_declarer(policy, loaded)
    count, files = GAMES if games is None else games, digest_if_stored(policy)
    played = record_games(choose, count, jobs=jobs, split=split, rules=loaded)
    rows = [game.info | {"return": round(game.reward, 6)} for game in played]
    return Declarations(SUITE, split, loaded.digest, rows, agent_digest=files)


def load_declarer(choice: FilePath, rules: Rules) -> PolicyFunction:
    """From the name `classifier`, a folder from `learn-styles`, or a training run's folder."""
    names = observation_names(rules)
    if choice == SHIPPED:
        return DeclareWhenSure(load_classifier(names))
    if not Path(choice).is_dir():
        raise InputError(f"{SUITE} takes {SHIPPED!r} or a folder with a policy, not {choice!r}")
    policy = read_policy(choice)
    if policy.spec.action_names == STYLES:
        return DeclareWhenSure(load_classifier(names, choice))
    if (policy.spec.observation_names, policy.spec.action_names) != (names, ACTION_NAMES):
        raise InputError(f"{choice} was not trained on RTS-Classify-v0 with these rules")
    return policy


def share_right(right: int, games: int) -> dict[str, Any]:
    return {"games": games, "accuracy": right / games, "interval": wilson_interval(right, games)}


def accuracy_cell(scores: dict[str, Any], gap: str = " ") -> str:
    return percent(scores["accuracy"], scores["interval"], gap)


def minute_cells(scores: dict[Any, dict[str, Any]]) -> list[str]:
    """On two lines each, so that five fit side by side."""
    return [accuracy_cell(at, "\n") for at in scores.values()]


def score_cells(scores: dict[str, Any]) -> list[str]:
    """Under HEADERS."""
    means = "{mean_minute:.1f} {mean_scouts:.1f} {mean_return:.2f}".format(**scores)
    return [accuracy_cell(scores), *means.split()]


def _scores(rows: Sequence[dict[str, Any]]) -> dict[str, Any]:
    return share_right(sum(row["outcome"] == "win" for row in rows), len(rows)) | {
        "mean_minute": fmean(row["tick"] for row in rows) / TICKS_PER_MINUTE,
        "mean_scouts": fmean(row["scouts"] for row in rows),
        "mean_return": fmean(row["return"] for row in rows),
        "illegal_actions": sum(row["illegal_actions"] for row in rows),
    }
