"""A tactics manager that plays each fight in the arena before it takes it."""

import functools
import math
import threading

from rts_agents.manager.base import once_a_cycle
from rts_agents.manager.messages import ArmyOrder
from rts_agents.manager.tactics import CarefulTactics
from rts_agents.planner import Step
from rts_gym.arena.predict import Predictor
from rts_gym.game.knowledge import Enemy, OwnUnit, Place
from rts_gym.rules import Rules

ANYWHERE = 999


class ForeseeingTactics(CarefulTactics):
    """The arena knows what counting gold does not: armour, range, and who can hit flyers."""

    SURE_RATIO = 0.4  # an enemy force with less than this share of its strength needs no arena
    STRAGGLER_SHARE = 0.3  # of the army: a skirmish of so few does not call the rest back
    LEAST_ADVANTAGE = -0.6  # fleeing costs something too, and much from knights

    def assault(self, order: ArmyOrder) -> Step | None:
        """It sets out only if it would beat all the enemy soldiers and towers that it knows of."""
        if order.task == "attack" and self.advantage(self.view.home, ANYWHERE) < 0:
            self.note("the arena predicts defeat")
            return None
        return super().assault(order)

    @once_a_cycle
    def is_winning(self) -> bool:
        army = self.view.squad()
        place = army.fight or army.centre
        own, enemy = self.view.forces_near(place, self.BATTLE_TILES)
        worth = self.intel.army_worth
        is_skirmish = own <= self.STRAGGLER_SHARE * worth and enemy <= self.SURE_RATIO * worth
        if enemy <= self.SURE_RATIO * own or own == 0 or is_skirmish:
            return True
        return self.advantage(place, self.BATTLE_TILES) >= self.LEAST_ADVANTAGE

    def advantage(self, place: Place, tiles: int) -> float:
        view = self.view
        own = [unit for unit in view.units if not unit.unfinished]
        predictor = _predictor(view.rules, threading.get_ident())
        return predictor.predict(
            self.fighters(own, place, tiles + self.HELP_TILES),
            self.fighters(view.enemies, place, tiles),
        ).advantage

    def fighters(
        self, units: list[OwnUnit] | list[Enemy], place: Place, tiles: int
    ) -> list[tuple[str, int]]:
        """Without ships: the arena has no shore, so there one would hunt down a whole army."""
        items = self.items
        return [
            (unit.name, unit.hp)
            for unit in units
            if items[unit.name].fighting_worth
            and not items[unit.name].is_ship
            and math.dist(unit.place, place) <= tiles
        ]


@functools.lru_cache(maxsize=32)
def _predictor(rules: Rules, thread: int) -> Predictor:
    return Predictor(rules)
