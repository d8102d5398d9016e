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
from rts_baselines.csv_files import write_csv
from rts_baselines.modelling.recording import record_games
from rts_baselines.results import FORMAT_VERSION, wilson_interval
from rts_baselines.tables import as_text, table
from rts_gym.envs.classify.evidence import TICKS_PER_MINUTE
from rts_gym.envs.classify.steps import ACTION_NAMES, observation_names
from rts_gym.envs.classify.styles import STYLES
from rts_gym.files import FilePath, write_json
from rts_gym.game.splits import Split
from rts_gym.rules import Rules, RulesChoice, load_rules

SUITE = "classify-v0"
GAMES = 100  # a style
SHIPPED = "classifier"
HEADERS = ["% right (95% interval)", "Minute", "Scouts", "Return"]


@dataclass(frozen=True)
class Declarations:
    """Printing it gives the table of accuracies."""

    split: Split
    rules_digest: str
    rows: Sequence[dict[str, Any]]  # of each game: its last info, and its return

    @property
    def win_rates(self) -> dict[str, float]:
        """The share of right declarations, by style."""
        return {style: scores["accuracy"] for style, scores in self.summary()["styles"].items()}

    def summary(self) -> dict[str, Any]:
        by_style = {
            style: _scores([row for row in self.rows if row["label"] == style]) for style in STYLES
        }
        terms = {"suite": SUITE, "split": self.split, "rules_digest": self.rules_digest}
        return (
            {"format_version": FORMAT_VERSION} | terms | _scores(self.rows) | {"styles": by_style}
        )

    def save(self, folder: FilePath, name: str = "evaluation") -> None:
        """Write the rows as NAME.csv and the summary as NAME.json."""
        Path(folder).mkdir(parents=True, exist_ok=True)
        cells = (row.values() for row in self.rows)
        write_csv(Path(folder, f"{name}.csv"), list(self.rows[0]), cells)
        write_json(Path(folder, f"{name}.json"), self.summary())

    def __rich__(self) -> Group:
        summary = self.summary()
        parts = summary["styles"] | {"all": summary}
        return Group(
            Text(f"{SUITE}: {len(self.rows)} {self.split} games, rules {self.rules_digest}"),
            "",
            table(["Style", *HEADERS], ([name, *score_cells(of)] for name, of in parts.items())),
            "",
            f"Means at the declaration. Illegal actions: {summary['illegal_actions']:,}.",
        )

    def __str__(self) -> str:
        return as_text(self)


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
    count = GAMES if games is None else games
    played = record_games(choose, count, jobs=jobs, split=split, rules=loaded)
    rows = [game.info | {"return": round(game.reward, 6)} for game in played]
    return Declarations(split, loaded.digest, rows)


def load_declarer(choice: FilePath, rules: Rules) -> PolicyFunction:
    """From the name `classifier`, a folder from `learn-styles`, or a training run's folder."""
    names = observation_names(rules)
    if choice == SHIPPED:
        return DeclareWhenSure(load_classifier(names))
    if not Path(choice).is_dir():
        raise ValueError(f"{SUITE} takes {SHIPPED!r} or a folder with a policy, not {choice!r}")
    policy = read_policy(choice)
    if policy.spec.action_names == STYLES:
        return DeclareWhenSure(load_classifier(names, choice))
    if (policy.spec.observation_names, policy.spec.action_names) != (names, ACTION_NAMES):
        raise ValueError(f"{choice} was not trained on RTS-Classify-v0 with these rules")
    return policy


def share_right(right: int, games: int) -> dict[str, Any]:
    return {"games": games, "accuracy": right / games, "interval": wilson_interval(right, games)}


def accuracy_cell(scores: dict[str, Any], gap: str = " ") -> str:
    low, high = scores["interval"]
    return f"{100 * scores['accuracy']:.3g}{gap}({100 * low:.0f}-{100 * high:.0f})"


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
