"""Fights of RTS-Micro-v0 with a learner in each."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rts_gym.arena.batch import Batch
from rts_gym.arena.bout import DECISION_FRAMES, Bout, prefetch_after
from rts_gym.arena.state import UnitTable, is_over
from rts_gym.compiled import Matrix, Vector, entry, recognised
from rts_gym.envs.core import BaseCore, Info, refusal_names
from rts_gym.envs.micro.actions import Refusal, action_names, fill_mask, take_actions
from rts_gym.envs.micro.capacity import Blocks
from rts_gym.envs.micro.observations import observe
from rts_gym.envs.micro.rewards import TERM_NAMES, WEIGHTS, Term, measure
from rts_gym.envs.micro.tasks import Episode, MicroCurriculum
from rts_gym.envs.report import Fact, settle
from rts_gym.game.stepping import Step


class MicroCore(BaseCore):
    term_names = TERM_NAMES
    refusal_names = refusal_names(Refusal)

    def __init__(self, count: int, curriculum: MicroCurriculum) -> None:
        capacity = curriculum.capacity
        mask_width = capacity.own * len(action_names(capacity))
        super().__init__(count, len(capacity.observation_names()), mask_width)
        self.curriculum = curriculum
        self.batch = Batch(count, curriculum.units)
        self.episodes: dict[int, Episode] = {}
        self._blocks = capacity.blocks(curriculum.units)
        self._all_rows = np.arange(count)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._blocks = recognised(self._blocks, Blocks)

    def reset(self, index: int, generator: np.random.Generator) -> None:
        self.reset_rows([index], [generator])

    def reset_rows(self, rows: list[int], generators: list[np.random.Generator]) -> None:
        for row, generator in zip(rows, generators, strict=True):
            opponent, scenario, seed, seat = self.episodes[row] = self.curriculum.draw(generator)
            self.batch.start(row, scenario, seed, (None, opponent), seat)
            self.seats[row] = seat
        self._fill(np.array(rows, np.int64))

    def play(self, actions: NDArray[np.int64]) -> Step[int]:
        batch, facts = self.batch, self.report.facts
        take_actions(batch.bouts, batch.units.table, self._blocks, self.seats, actions, facts)
        yield from batch.play(DECISION_FRAMES)
        return self._fill(self._all_rows)

    def _fill(self, rows: Vector[np.int64]) -> int:
        state = self.batch.bouts, self.batch.units.table, self._blocks, self.seats, self._potentials
        return _fill_rows(rows, self.curriculum.options.shaping, *state, *self.report)

    def terms_of_defeat(self, index: int) -> Vector[np.float64]:
        """What the last step's terms would be, had the rest of the army fallen in it."""
        terms, shaping = self.report.terms[index].copy(), self.curriculum.options.shaping
        terms[Term.OUTCOME] = -WEIGHTS[Term.OUTCOME]
        terms[Term.WOUNDS] += shaping * WEIGHTS[Term.WOUNDS] - self._potentials[index, Term.WOUNDS]
        return terms

    def finished_rows(self) -> list[int]:
        return self.batch.bouts["fight"]["ending"].nonzero()[0].tolist()

    def last_info(self, index: int) -> Info:
        opponent, scenario, seed, seat = self.episodes[index]
        outcome, cause, mean_units = self.batch.verdict(index, seat)
        return {
            "outcome": outcome,
            "cause": cause,
            "mean_units": mean_units,
            "scenario": scenario.name,
            "seed": seed,
            "opponent": opponent.name,
            "seat": seat,
        }

    def picture(self, index: int) -> NDArray[np.uint8]:
        from rts_gym.view import draw_fight  # pygame is slow to import

        return draw_fight(self.batch.bouts[index], self.batch.units, int(self.seats[index]))


@entry
def _fill_rows(
    rows: Vector[np.int64],
    shaping: float,
    bouts: Sequence[Bout],
    tables: Sequence[UnitTable],
    blocks: Sequence[Blocks],
    seats: Vector[np.int64],
    potentials: Matrix[np.float64],
    observations: Matrix[np.float32],
    masks: Matrix[np.bool_],
    terms: Matrix[np.float64],
    facts: Matrix[np.int64],
    rewards: Vector[np.float64],
) -> int:
    """Bring some rows of a `Report` up to date. Returns how many of their fights are over."""
    finished = 0
    for row in rows:
        index = int(row)
        prefetch_after(bouts, index)
        fight, table, seat = bouts[index].fight, tables[0], seats[index]
        if fight.frame == 0:
            facts[index, Fact.REFUSAL] = facts[index, Fact.ILLEGAL_ACTIONS] = 0
            for term in range(potentials.shape[1]):
                potentials[index, term] = 0.0
        observe(fight, table, blocks[0], seat, observations[index])
        fill_mask(fight, table, blocks[0], seat, masks[index])
        measure(fight, table, seat, terms[index])
        rewards[index] = settle(terms[index], potentials[index], shaping)
        facts[index, Fact.TICK] = fight.frame
        finished += is_over(fight)
    return finished
