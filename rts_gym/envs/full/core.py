"""Games of RTS-Full-v0 with a learner in each."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rts_gym.compiled import Matrix, Vector, entry
from rts_gym.envs.core import BaseCore, Info, refusal_names
from rts_gym.envs.full.actions import fill_mask, take_actions
from rts_gym.envs.full.observations import fill_observation, observation_names
from rts_gym.envs.full.planes import draw_planes, planes_shape
from rts_gym.envs.full.rewards import TERM_NAMES, measure_potentials
from rts_gym.envs.full.tasks import Curriculum, Episode
from rts_gym.envs.report import Fact, Report, settle
from rts_gym.game.agents import DECISION_TICKS
from rts_gym.game.batch import Batch, Side
from rts_gym.game.commands import Refusal
from rts_gym.game.fetching import fetch
from rts_gym.game.start import Terms
from rts_gym.game.state import Game
from rts_gym.game.stepping import Step


@entry
def _observe_and_score(
    games: Sequence[Game],
    seats: Vector[np.int64],
    shaping: float,
    potentials: Matrix[np.float64],
    observations: Matrix[np.float32],
    masks: Matrix[np.bool_],
    terms: Matrix[np.float64],
    facts: Matrix[np.int64],
    rewards: Vector[np.float64],
) -> None:
    """Fill a report, in one pass over the games."""
    for index in range(len(games)):
        game = games[index]
        player = game.players[seats[index]]
        fill_observation(game, player, observations[index])
        fill_mask(game, player, masks[index])
        measure_potentials(game, player, terms[index])
        rewards[index] = settle(terms[index], potentials[index], shaping)
        facts[index, Fact.TICK] = game.tick
        facts[index, Fact.REFUSAL] = player.tally.refusal
        facts[index, Fact.ILLEGAL_ACTIONS] = player.tally.illegal_actions


class FullCore(BaseCore):
    term_names = TERM_NAMES
    refusal_names = refusal_names(Refusal)

    def __init__(self, count: int, curriculum: Curriculum, mask_width: int) -> None:
        rules, options = curriculum.rules, curriculum.options
        super().__init__(count, len(observation_names(rules)), mask_width)
        self.curriculum = curriculum
        self.batch = Batch(count, rules)
        self.episodes: dict[int, Episode] = {}
        self.step_ticks = DECISION_TICKS
        self._shaping = options.shaping
        if options.planes:
            shape = planes_shape(curriculum.map_side, options.cell_tiles)
            self.parts["planes"] = np.zeros((count, *shape), np.uint8)

    def reset(self, index: int, generator: np.random.Generator) -> None:
        episode = self.episodes[index] = self.curriculum.draw(generator)
        is_clear = not self.curriculum.options.fog
        learner = Side(None, episode.seat, Terms(sees_all=is_clear))
        terms = Terms(is_clear or episode.opponent.vision == "all", episode.handicap)
        opponent = Side(episode.opponent, 1 - episode.seat, terms)
        self.batch.start(index, episode.map.draw(episode.seed), episode.seed, (learner, opponent))
        self.take_seat(index, episode.seat)

    def take_seat(self, index: int, seat: int) -> None:
        """As a learner, in a game that has just begun."""
        self.watch(index, seat)

    def watch(self, index: int, seat: int) -> None:
        """Report on a seat of a game that has just begun, whoever plays it."""
        self.seats[index] = seat
        row = slice(index, index + 1)
        report = Report._make(array[row] for array in self.report)
        self._fill(self.batch.games[row], self.seats[row], self._potentials[row], report)
        report.terms[:] = report.rewards[:] = 0
        if self.parts:
            self._fill_parts(row)

    def warm_up(self) -> None:
        fetch(self.batch.games)

    def play(self, actions: NDArray[np.int64]) -> Step[int]:
        self.act(actions)
        finished = yield from self.batch.play(self.step_ticks)
        self.look()
        return finished

    def act(self, actions: NDArray[np.int64]) -> None:
        take_actions(self.batch.games, self.seats, actions)

    def look(self) -> None:
        """Bring the report up to date, once after each step of the games."""
        self._fill(self.batch.games, self.seats, self._potentials, self.report)
        if self.parts:
            self._fill_parts(slice(None))

    def _fill(self, games: Any, seats: Any, potentials: Any, report: Report) -> None:
        _observe_and_score(games, seats, self._shaping, potentials, *report)

    def _fill_parts(self, rows: slice) -> None:
        if self.curriculum.options.planes:
            stacks, cell_tiles = self.parts["planes"][rows], self.curriculum.options.cell_tiles
            stacks.fill(0)
            draw_planes(self.batch.games[rows], self.seats[rows], cell_tiles, stacks)

    def finished_rows(self) -> list[int]:
        return self.batch.games["over"].nonzero()[0].tolist()

    def last_info(self, index: int) -> Info:
        episode = self.episodes[index]
        return self.batch.ending(index, episode.seat)._asdict() | {
            "map": episode.map.name,
            "seed": episode.seed,
            "opponent": episode.opponent.name,
            "seat": episode.seat,
        }

    def picture(self, index: int) -> NDArray[np.uint8]:
        from rts_gym.view import draw_game  # pygame is slow to import

        return draw_game(self.batch.games[index], self.batch.rules, int(self.seats[index]))
