"""Games of RTS-FullUnits-v0 with a learner in each."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rts_gym.compiled import Matrix, Vector, entry
from rts_gym.envs.full.core import FullCore
from rts_gym.envs.report import Report
from rts_gym.envs.units.actions import take_actions
from rts_gym.envs.units.entities import COLUMNS, fill_entities
from rts_gym.envs.units.heads import fill_mask
from rts_gym.envs.units.tasks import UnitsCurriculum
from rts_gym.game.state import ARMY, Game, Stance

type Tables = np.ndarray[tuple[int, int, int], np.dtype[np.float32]]


class UnitsCore(FullCore):
    """It differs from the core of RTS-Full-v0 in its actions, and has the entity table too."""

    curriculum: UnitsCurriculum

    def __init__(self, count: int, curriculum: UnitsCurriculum, head_sizes: Sequence[int]) -> None:
        super().__init__(count, curriculum, sum(head_sizes))
        options = curriculum.options
        self.step_ticks = options.ticks_per_step
        self._starts = np.cumsum([0, *head_sizes[:-1]])
        self._own_rows = options.own_rows
        # The id in each row of the table as it was last shown, which is what an action refers to.
        self._listed = np.zeros((count, options.own_rows + options.enemy_rows), np.int32)
        self.parts["entities"] = np.zeros((*self._listed.shape, COLUMNS), np.float32)

    def take_seat(self, index: int, seat: int) -> None:
        """Soldiers stay in the army, which the features describe, but it gives them no orders."""
        player, has_habits = self.batch.games[index].players[seat], self.curriculum.options.habits
        habits, army = player.habits, player.squads[ARMY]
        habits.employs_workers = habits.repairs = habits.guards_workers = has_habits
        army.stance, army.drilled = Stance.FREE, has_habits
        self.watch(index, seat)

    def act(self, actions: NDArray[np.int64]) -> None:
        shown = self._starts, self._own_rows, self._listed, self.report.masks
        take_actions(self.batch.games, self.seats, *shown, actions)

    def _fill(self, games: Any, seats: Any, potentials: Any, report: Report) -> None:
        without_macros = Report(report.observations, report.masks[:, :0], *report[2:])
        super()._fill(games, seats, potentials, without_macros)

    def _fill_parts(self, rows: slice) -> None:
        super()._fill_parts(rows)
        tables, listed = self.parts["entities"][rows], self._listed[rows]
        tables.fill(0)
        listed.fill(0)
        games, masks = self.batch.games[rows], self.report.masks[rows]
        _list_and_mask(games, self.seats[rows], self._starts, self._own_rows, tables, listed, masks)


@entry
def _list_and_mask(
    games: Sequence[Game],
    seats: Vector[np.int64],
    starts: Vector[np.int64],
    own_rows: int,
    tables: Tables,
    listed: Matrix[np.int32],
    masks: Matrix[np.bool_],
) -> None:
    for index in range(len(games)):
        game = games[index]
        player = game.players[seats[index]]
        fill_entities(game, player, own_rows, tables[index], listed[index])
        fill_mask(game, player, starts, own_rows, listed[index], masks[index])
