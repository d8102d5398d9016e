"""Which soldiers beat which, worked out once in the arena."""

import functools
from collections.abc import Mapping

from rts_agents.manager.catalogue import catalogue
from rts_gym.arena.predict import Predictor
from rts_gym.rules import Rules

ARMY_WORTH = 15_000


@functools.lru_cache(maxsize=8)
def _advantages(rules: Rules) -> dict[str, dict[str, float]]:
    """By own kind and the enemy's: from -1 to 1, when armies of one price meet."""
    predictor = Predictor(rules)
    armies = {
        name: [(name, rules.spec.units[name].hp)] * max(ARMY_WORTH // item.field_worth, 1)
        for name, item in catalogue(rules).items()
        if item.field_worth
    }
    return {
        name: {other: predictor.predict(own, enemy).advantage for other, enemy in armies.items()}
        for name, own in armies.items()
    }


def advantage(rules: Rules, name: str, enemy: Mapping[str, int]) -> float:
    """How well a kind does against an army, by the worth of each of the kinds in that."""
    items, row = catalogue(rules), _advantages(rules)[name]
    worths = {other: enemy[other] * items[other].field_worth for other in row if other in enemy}
    return sum(row[other] * worth for other, worth in worths.items()) / max(sum(worths.values()), 1)
