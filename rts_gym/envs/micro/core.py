"""Fights of RTS-Micro-v0 with a learner in each."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rts_gym.arena.batch import Batch
from rts_gym.arena.bout import DECISION_FRAMES, Bout
from rts_gym.arena.state import Ending, UnitTable, is_over
from rts_gym.compiled import Matrix, Vector, entry, recognised
from rts_gym.envs.base import BaseCore, Info, refusal_names
from rts_gym.envs.micro.actions import Refusal, action_names, fill_mask, take_actions
from rts_gym.envs.micro.observations import Blocks, observe
from rts_gym.envs.micro.rewards import TERM_NAMES, measure
from rts_gym.envs.micro.tasks import Episode, MicroCurriculum
from rts_gym.envs.report import OUTCOME_TERM, Fact, settle

OUTCOMES = {1.0: "win", 0.0: "draw", -1.0: "loss"}  # by their potential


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

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._blocks = recognised(self._blocks, Blocks)

    def reset(self, index: int, generator: np.random.Generator) -> None:
        episode = self.episodes[index] = self.curriculum.draw(generator)
        agents = None, episode.opponent
        self.batch.start(index, episode.scenario, episode.seed, agents, episode.seat)
        self.seats[index] = episode.seat
        self._potentials[index] = self.report.facts[index] = 0
        self._fill(index, index + 1)

    def step(self, actions: NDArray[np.int64]) -> int:
        batch, facts = self.batch, self.report.facts
        take_actions(batch.bouts, batch.units.table, self._blocks, self.seats, actions, facts)
        batch.advance(DECISION_FRAMES)
        return self._fill(0, len(self.seats))

    def _fill(self, start: int, stop: int) -> int:
        state = self.batch.bouts, self.batch.units.table, self._blocks, self.seats, self._potentials
        return _fill_rows(start, stop, self.curriculum.options.shaping, *state, *self.report)

    def finished_rows(self) -> list[int]:
        return self.batch.bouts["fight"]["ending"].nonzero()[0].tolist()

    def last_info(self, index: int) -> Info:
        episode, bouts = self.episodes[index], self.batch.bouts
        fights = bouts["fight"]
        return {
            "outcome": OUTCOMES[self._potentials.item(index, OUTCOME_TERM)],
            "cause": Ending(fights["ending"].item(index)).name.lower(),
            "mean_units": bouts["unit_frames"].item(index) / fights["frame"].item(index),
            "scenario": episode.scenario.name,
            "seed": episode.seed,
            "opponent": episode.opponent.name,
            "seat": episode.seat,
        }

    def picture(self, index: int) -> NDArray[np.uint8]:
        from rts_gym.view import draw_fight  # pygame is slow to import

        return draw_fight(self.batch.bouts[index], self.batch.units, int(self.seats[index]))


@entry
def _fill_rows(
    start: int,
    stop: int,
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
    for index in range(start, stop):
        fight, table, seat = bouts[index].fight, tables[0], seats[index]
        observe(fight, table, blocks[0], seat, observations[index])
        fill_mask(fight, table, blocks[0], seat, masks[index])
        measure(fight, table, seat, terms[index])
        rewards[index] = settle(terms[index], potentials[index], shaping)
        facts[index, Fact.TICK] = fight.frame
        finished += is_over(fight)
    return finished
