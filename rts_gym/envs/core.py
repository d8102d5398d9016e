"""Games of RTS-Full-v0 with a learner in each, without autoreset. Both envs are thin over it."""

from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from rts_gym.compiled import Matrix, Vector
from rts_gym.envs.actions import action_names, take_actions
from rts_gym.envs.observations import observation_names, observe
from rts_gym.envs.rewards import TERM_NAMES, Fact, Term, score
from rts_gym.envs.tasks import Curriculum, Episode
from rts_gym.game.agents import DECISION_TICKS
from rts_gym.game.batch import Batch, Side
from rts_gym.game.commands import Refusal
from rts_gym.game.start import Terms
from rts_gym.rules.tables import TICKS_PER_SECOND

METADATA: dict[str, Any] = {
    "render_modes": ["rgb_array"],
    "render_fps": 20 * TICKS_PER_SECOND // DECISION_TICKS,  # twenty times the game's own pace
}
REFUSAL_NAMES = tuple("" if not refusal else refusal.name.lower() for refusal in Refusal)

Info = dict[str, Any]


class Report(NamedTuple):
    """A row for each game. The core overwrites it, so the envs hand out copies."""

    observations: Matrix[np.float32]
    masks: Matrix[np.bool_]
    terms: Matrix[np.float64]
    facts: Matrix[np.int64]
    rewards: Vector[np.float64]


class Layout:
    """What both envs tell of themselves."""

    def __init__(self, render_mode: str | None, options: dict[str, Any]) -> None:
        if render_mode not in (None, *METADATA["render_modes"]):
            raise ValueError(f"render_mode must be 'rgb_array' or None, not {render_mode!r}")
        self.render_mode = render_mode
        self._curriculum = Curriculum(options)
        self.rules = self._curriculum.rules
        self.action_names = action_names(self.rules)
        self.observation_names = observation_names(self.rules)
        # False during a step or reset too: one that an error cuts short leaves no game to go on.
        self._is_ready = False

    def _require_game(self) -> None:
        if not self._is_ready:
            raise ResetNeeded("no game is in progress: call reset()")

    def _refuse_options(self, options: Info | None, known: tuple[str, ...] = ()) -> None:
        if unknown := [key for key in options or {} if key not in known]:
            raise ValueError(f"unknown reset options {unknown}: choose games with set_tasks()")

    def _spaces(self) -> tuple[spaces.Space[Any], spaces.Space[Any]]:
        observations = spaces.Box(0.0, 1.0, (len(self.observation_names),), np.float32)
        return observations, spaces.Discrete(len(self.action_names))

    def set_tasks(self, tasks: Any, weights: Any = None) -> None:
        """From the next reset, draw games from `tasks` in proportion to `weights`.

        A task is a dict with any of `opponent`, `map` and `handicap`; the env's own options fill
        in the rest.
        """
        self._curriculum.set_tasks(tasks, weights)


class Core:
    def __init__(self, count: int, curriculum: Curriculum) -> None:
        self.curriculum = curriculum
        self.batch = Batch(count, curriculum.rules)
        self.seats = np.zeros(count, np.int64)
        self.episodes: dict[int, Episode] = {}
        self.report = Report(
            np.zeros((count, len(observation_names(curriculum.rules))), np.float32),
            np.zeros((count, len(action_names(curriculum.rules))), np.bool_),
            np.zeros((count, len(Term))),
            np.zeros((count, len(Fact)), np.int64),
            np.zeros(count),
        )
        self._potentials = np.zeros((count, len(Term)))
        self._shaping = curriculum.options.shaping

    def reset(self, index: int, generator: np.random.Generator) -> None:
        episode = self.episodes[index] = self.curriculum.draw(generator)
        is_clear = not self.curriculum.options.fog
        learner = Side(None, episode.seat, Terms(sees_all=is_clear))
        terms = Terms(is_clear or episode.opponent.vision == "all", episode.handicap)
        opponent = Side(episode.opponent, 1 - episode.seat, terms)
        self.batch.start(index, episode.map.draw(episode.seed), episode.seed, (learner, opponent))
        self.seats[index] = episode.seat
        row = slice(index, index + 1)
        report = Report._make(array[row] for array in self.report)
        self._fill(self.batch.games[row], self.seats[row], self._potentials[row], report)
        report.terms[:] = report.rewards[:] = 0

    def step(self, actions: Vector[np.int64]) -> int:
        """A game that is over stays as it is. Returns how many are over."""
        take_actions(self.batch.games, self.seats, actions)
        finished = self.batch.step()
        self._fill(self.batch.games, self.seats, self._potentials, self.report)
        return finished

    def _fill(self, games: Any, seats: Any, potentials: Any, report: Report) -> None:
        observe(games, seats, report.observations, report.masks)
        score(games, seats, self._shaping, potentials, report.terms, report.facts, report.rewards)

    def observation(self, index: int) -> NDArray[np.float32]:
        return self.report.observations[index].copy()

    def info(self, index: int) -> Info:
        tick, refusal, illegal_actions = self.report.facts[index].tolist()
        return {
            "action_mask": self.report.masks[index].copy(),
            "tick": tick,
            "refusal": REFUSAL_NAMES[refusal],
            "illegal_actions": illegal_actions,
            "reward_terms": dict(zip(TERM_NAMES, self.report.terms[index].tolist(), strict=True)),
        }

    def last_info(self, index: int) -> Info:
        """What `info` gains when the game is over."""
        episode = self.episodes[index]
        return self.batch.ending(index, episode.seat)._asdict() | {
            "map": episode.map.name,
            "seed": episode.seed,
            "opponent": episode.opponent.name,
            "seat": episode.seat,
        }

    def picture(self, index: int) -> NDArray[np.uint8]:
        """The game as the learner sees it."""
        from rts_gym.view import draw_game  # pygame is slow to import

        return draw_game(self.batch.games[index], self.batch.rules, int(self.seats[index]))
