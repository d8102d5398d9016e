"""Self-play: the learner's earlier selves join its opponents, and it meets most those that it
beats least, as in AlphaStar's prioritised fictitious self-play (Vinyals et al. 2019)."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from stable_baselines3.common.vec_env import VecEnv

from rts_agents.learned import Policy, load_policy, save_policy
from rts_agents.learned.storage import SPEC_FILE
from rts_baselines.training.lessons import FadingHandicap
from rts_baselines.training.settings import HandicapSettings, LeagueSettings
from rts_gym.game.agents import Agent

LEAGUE_FOLDER = "league"
SELF = "self"  # an earlier self is named "self-STEPS"


class League(FadingHandicap):
    spare_need = 0.1

    def __init__(
        self,
        envs: VecEnv,
        opponents: Sequence[Any],
        handicap: HandicapSettings,
        final: float,
        settings: LeagueSettings,
        run_folder: Path,
    ) -> None:
        super().__init__(envs, opponents, handicap, final)
        self.league, self.folder = settings, run_folder / LEAGUE_FOLDER
        self.selves: dict[int, Agent] = {}  # by the steps that each had trained for

    def is_due(self, steps: int) -> bool:
        return steps >= max(self.selves, default=0) + self.league.steps_between_selves

    def enrol(self, policy: Policy, steps: int) -> None:
        save_policy(policy.renamed(f"{SELF}-{steps}"), self.folder / str(steps))
        self.recall(steps)

    def recall(self, steps: int) -> None:
        """Load the selves up to `steps`: the newest, and others spread evenly from the first on."""
        folders = (path.parent.name for path in self.folder.glob(f"*/{SPEC_FILE}"))
        saved = sorted(int(name) for name in folders if name.isdecimal() and int(name) <= steps)
        count = min(self.league.selves, len(saved))
        places = (place * (len(saved) - 1) // max(count - 1, 1) for place in range(count))
        self.selves = {
            age: self.selves.get(age) or load_policy(self.folder / str(age))
            for age in (saved[-1 - place] for place in places)
        }

    def _shares(self) -> list[tuple[Agent, float]]:
        shares, selves = self.league.shares, self.selves.values()
        others = [(opponent, shares.get(opponent.name, 1.0)) for opponent in self.opponents]
        return others + [(agent, shares.get(SELF, 1.0) / len(selves)) for agent in selves]

    def _is_focused(self) -> bool:
        return True
