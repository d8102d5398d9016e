"""A tactics manager that lets ballistas, which outrange every tower, go first."""

import math

from rts_agents.manager.base import TACTICS
from rts_agents.manager.foresight import ForeseeingTactics
from rts_agents.planner import daemon
from rts_gym.game.knowledge import OwnUnit, Place
from rts_gym.game.state import ARMY, Stance

BATTERY = ARMY + 1


class BesiegingTactics(ForeseeingTactics):
    """In an attack the ballistas are a squad of their own, so that they never shell a melee."""

    LEAST_BALLISTAS = 2
    LEAST_TOWERS = 2
    BEHIND_TILES = 5

    @daemon(priority=TACTICS + 1)
    def keep_battery(self) -> None:
        if not self.is_informed() or not self.has("ballista"):
            return
        is_out = self.view.squad().stance in (Stance.ATTACK, Stance.GATHER)
        squad = BATTERY if is_out and self.order and self.order.task == "attack" else ARMY
        for ballista in self.ballistas():
            if ballista.squad != squad:
                self.view.assign(ballista.id, squad)

    def keep_stance(self, stance: Stance, place: Place | None) -> None:
        """While towers stand, the battery attacks and the army only escorts it."""
        if stance == Stance.ATTACK and self.can_besiege():
            self.note("besiege")
            self.view.attack(place, BATTERY)
            self.view.gather(self.escort_post())
            return
        if stance == Stance.ATTACK and self.has("ballista"):
            self.view.gather(self.view.squad(BATTERY).centre, BATTERY)  # its work is done
        super().keep_stance(stance, place)

    def ballistas(self) -> list[OwnUnit]:
        return [unit for unit in self.view.units if unit.name == "ballista"]

    def can_besiege(self) -> bool:
        towers = self.intel.enemy["guard_tower"] + self.intel.enemy["cannon_tower"]
        return (
            towers >= self.LEAST_TOWERS
            and self.has("ballista", self.LEAST_BALLISTAS)
            and self.view.squad(BATTERY).members >= self.LEAST_BALLISTAS
        )

    def escort_post(self) -> Place:
        """A little way from the foremost ballista towards home: out of the towers' reach."""
        view = self.view
        x, y = front = max((unit.place for unit in self.ballistas()), key=view.distance_from_home)
        share = self.BEHIND_TILES / max(math.dist(front, view.home), self.BEHIND_TILES)
        return round(x + share * (view.home[0] - x)), round(y + share * (view.home[1] - y))
