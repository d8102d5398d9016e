"""What the soak demands after every step. The full `audit` is too slow for that, and is sampled."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from game.audit import audit
from game.books import Ledger

from rts_gym.compiled import entry
from rts_gym.game.grid import STRIDE
from rts_gym.game.lookup import SEAT_AND_SLOT_MASK
from rts_gym.game.state import NOBODY, Game
from rts_gym.rules.tables import Domain

STEPS_AN_AUDIT = 250


def check_step(driver: Any, step: Any, masks: np.ndarray) -> None:
    assert step.observations in driver.space, "an observation is outside its space"
    assert np.isfinite(step.rewards).all(), "a reward is not a number"
    has_choice = np.logical_or.reduceat(masks, driver.heads.starts, axis=1)
    assert has_choice.all(), "a head has no legal choice"


def inspector(batch: Any) -> Any:
    return GameInspector(batch) if hasattr(batch, "games") else FightInspector(batch)


class GameInspector:
    def __init__(self, batch: Any) -> None:
        self._games, self._ledger = batch.games, Ledger(batch.games, batch.rules)
        self._unaudited = self._audits = 0

    def check(self) -> int:
        """Returns the most units that a side has."""
        assert _count_misplaced(self._games) == 0, "a unit does not have its tiles to itself"
        self._ledger.check()
        self._unaudited += len(self._games)
        if self._unaudited >= STEPS_AN_AUDIT:
            self._unaudited, self._audits = 0, self._audits + 1
            audit(self._games[self._audits % len(self._games)])
        return self._games["players"]["mobiles"].max()


class FightInspector:
    """The arena has neither tiles nor resources."""

    def __init__(self, batch: Any) -> None:
        self._fights, self._full_hp = batch.bouts["fight"], batch.units.table["kinds"]["hp"][0]

    def check(self) -> int:
        fights = self._fights
        armies, most = fights["armies"], fights["armies"]["slots"].max()
        kind, hp, mana, x, y = (armies[key][..., :most] for key in ("kind", "hp", "mana", "x", "y"))
        assert ((hp >= 0) & (hp <= self._full_hp[kind])).all(), "a unit has impossible hit points"
        assert mana.min() >= 0, "a unit has spent mana that it did not have"
        is_inside = (fights["half_width"] >= abs(x).T) & (fights["half_height"] >= abs(y).T)
        assert is_inside.all(), "a unit has left the field"
        return most


@entry
def _count_misplaced(games: Sequence[Game]) -> int:
    """A tile names one occupant, so of two units on it at least one is counted."""
    misplaced = 0
    for game in games:
        for player in game.players:
            for unit in player.units[: player.slots]:
                if unit.id != NOBODY and not unit.inside:
                    layer = game.occupants[int(unit.domain == Domain.AIR)]
                    for row in range(unit.tile, unit.tile + unit.side * STRIDE, STRIDE):
                        for tile in range(row, row + unit.side):
                            misplaced += layer[tile] != unit.id & SEAT_AND_SLOT_MASK
    return misplaced
