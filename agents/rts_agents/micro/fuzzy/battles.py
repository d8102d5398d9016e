"""What a measure is learned from: armies, and the scores that they made in battle."""

import random
from dataclasses import dataclass
from typing import Any

import numpy as np

from rts_agents.micro.fuzzy.integrals import TYPES
from rts_gym.arena.batch import Batch
from rts_gym.arena.registry import load_agent
from rts_gym.arena.scenarios import Scenario, random_mix
from rts_gym.compiled import Matrix, Vector
from rts_gym.errors import InputError
from rts_gym.game.splits import game_seed

MIN_BATTLES, MAX_SIMULATED = 5, 20_000
HELD_OUT_SHARE = 0.2
SIZES = (8, 24)  # of a simulated army


@dataclass(frozen=True)
class Battles:
    """A row for each army."""

    armies: Matrix[np.float64]  # before the battle: each type's sum of `hp / max_hp`
    scores: Vector[np.float64]  # for the enemies destroyed
    numbers: Vector[np.int64]  # of its battle
    source: str

    @property
    def count(self) -> int:
        return len(np.unique(self.numbers))

    def split(self, seed: int) -> tuple[Battles, Battles]:
        """Battles to learn from, and others held out. A battle's two armies stay together."""
        if self.count < MIN_BATTLES:
            raise InputError(
                f"{self.source}: {self.count} battles are too few: give {MIN_BATTLES} or more"
            )
        shuffled = np.random.default_rng(seed).permutation(np.unique(self.numbers))
        is_held = np.isin(self.numbers, shuffled[: round(HELD_OUT_SHARE * self.count)])
        return self._rows(~is_held), self._rows(is_held)

    def _rows(self, chosen: Vector[np.bool_]) -> Battles:
        return Battles(self.armies[chosen], self.scores[chosen], self.numbers[chosen], self.source)


def simulate_battles(count: int) -> Battles:
    """Fights to the end under no-overkill, on training seeds, between whole armies of one size.

    Each side draws its own types. Its score is the price of the enemies that it destroyed.
    """
    if not MIN_BATTLES <= count <= MAX_SIMULATED:
        raise InputError(f"simulate from {MIN_BATTLES} to {MAX_SIMULATED:,} battles, not {count}")
    rows = [row for number in range(count) for row in _fight(game_seed("train", number))]
    armies, scores = (np.array(column, np.float64) for column in zip(*rows, strict=True))
    return Battles(armies, scores, np.arange(count).repeat(2), "simulation")


def _fight(seed: int) -> list[tuple[Any, int]]:
    dice = random.Random(seed)
    size = dice.randint(*SIZES)
    first, second = (
        random_mix(size, dice.randint(1, TYPES), dice.getrandbits(64)).first for _ in range(2)
    )
    batch = Batch(1)
    script = load_agent("no-overkill")
    batch.start(0, Scenario(name="battle", first=first, second=second), seed, (script, script))
    batch.advance()
    armies = batch.bouts["fight"]["armies"][0]
    kinds, is_dead = armies["kind"][:, :size], armies["hp"][:, :size] == 0
    losses = (batch.units.table["kinds"]["worth"][0, kinds] * is_dead).sum(axis=1)
    return [(np.bincount(kinds[seat], minlength=TYPES), losses[1 - seat]) for seat in range(2)]
