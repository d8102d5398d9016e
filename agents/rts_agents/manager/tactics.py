"""The tactics manager: keeps the soldiers as one group, and the group on its task."""

from rts_agents.manager.base import TACTICS, GameManager
from rts_agents.manager.messages import ArmyOrder
from rts_agents.planner import Act, Sequential, Step, Subgoal, daemon
from rts_gym.game.knowledge import Place
from rts_gym.game.state import Order, Stance

_DIRECT_ORDERS = {"patrol": Order.PATROL, "stand_ground": Order.STAND_GROUND}
_STANCES = {
    "attack": Stance.ATTACK,
    "defend": Stance.DEFEND,
    "gather": Stance.GATHER,
    "move": Stance.RETREAT,
}


class Tactics(GameManager):
    """The paper's. Each soldier makes for the goal by itself, so reinforcements trickle in."""

    DRILLED = False
    group: frozenset[int] = frozenset()
    order: ArmyOrder | None = None  # the one being carried out

    @daemon(priority=TACTICS + 1)
    def keep_group(self) -> None:
        """Enlist new soldiers and drop the dead."""
        if self.is_informed():
            living = frozenset(self.view.soldier_ids)
            recruits, self.group = living - self.group, living
            if recruits and self.order:
                self.brief(recruits, self.order)

    @daemon(priority=TACTICS)
    def obey(self) -> Step | None:
        order = self.memory.first(ArmyOrder)
        if order is None:
            return None
        if order is not self.order:
            self.view.set_drilled(self.DRILLED)
            self.brief(self.group, order)
            self.order = order
            self.note(f"{order.task} with {len(self.group)} soldiers")
        return Subgoal(self.carry_out, order).as_long_as(self.stands, order)

    def stands(self, order: ArmyOrder) -> bool:
        return self.memory.first(ArmyOrder) is order

    def brief(self, soldiers: frozenset[int], order: ArmyOrder) -> None:
        for soldier in sorted(soldiers):
            if order.task in _DIRECT_ORDERS:
                self.view.command(soldier, _DIRECT_ORDERS[order.task], order.place)
            else:
                self.view.assign(soldier)

    def carry_out(self, order: ArmyOrder) -> Step | None:
        if order.task in _DIRECT_ORDERS:
            return None  # each soldier has been briefed
        return self.hold(_STANCES[order.task], order.place)

    def hold(self, stance: Stance, place: Place | None = None) -> Step:
        """Take a stance, and take it again whenever the group is found in another."""
        keep_on_task = Subgoal(self.keep_stance, stance, place).persistent()
        return Sequential(Act(self.take_stance, stance, place), keep_on_task)

    def keep_stance(self, stance: Stance, place: Place | None) -> None:
        if self.view.squad().stance != stance:
            self.take_stance(stance, place)

    def take_stance(self, stance: Stance, place: Place | None) -> None:
        getattr(self.view, stance.name.lower())(place)
