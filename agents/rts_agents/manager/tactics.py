"""The tactics manager: keeps the soldiers as one group, and the group on its task."""

from rts_agents.manager.base import TACTICS, GameManager, once_a_cycle
from rts_agents.manager.messages import ArmyOrder, Setback
from rts_agents.planner import Act, Sequential, Step, Subgoal, alternative, daemon
from rts_gym.game.knowledge import Place
from rts_gym.game.state import Order, Stance
from rts_gym.game.terrain import Terrain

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


class CarefulTactics(Tactics):
    """Masses before it attacks, turns back from a lost fight, and comes home to a raid.

    Its squad is drilled: it holds formation, focuses fire and dances.
    """

    DRILLED = True
    MASSED_SHARE = 0.8
    MASSED_TILES = 9
    MASSING_TICKS = 600
    BATTLE_TILES = 12
    HELP_TILES = 6  # own soldiers this much further off will be in time
    LOST_RATIO = 1.25  # of the enemy's strength in a fight to its own
    RETREAT_TICKS = 900
    RAID_SHARE = 0.25  # of the army's worth

    def carry_out(self, order: ArmyOrder) -> Step | None:
        return super().carry_out(order) if order.task != "attack" else None

    @alternative(carry_out, specificity=2)
    def assault(self, order: ArmyOrder) -> Step | None:
        if order.task != "attack":
            return None
        massing = self.hold(Stance.DEFEND).until(self.is_massed, self.view.tick)
        attack = (
            self.hold(Stance.ATTACK, order.place)
            .as_long_as(self.is_winning)
            .as_long_as(self.is_home_safe)
        )
        return Sequential(massing, attack)

    @alternative(carry_out, specificity=1)
    def fall_back(self, order: ArmyOrder) -> Step | None:
        """Chosen when the assault fails."""
        if order.task != "attack":
            return None
        army = self.view.squad()
        met = self.view.forces_near(army.fight or army.centre, self.BATTLE_TILES).enemy
        self.note("fall back")
        return Sequential(
            self.hold(Stance.RETREAT).until(self.has_got_away, self.view.tick),
            Act(self.memory.replace, Setback(self.view.tick, met)),
        )

    @once_a_cycle
    def is_massed(self, since: int) -> bool:
        army = self.view.squad()
        massed = self.view.forces_near(army.centre, self.MASSED_TILES).own
        is_late = self.has_reached(since + self.MASSING_TICKS)
        return is_late or massed >= self.MASSED_SHARE * self.intel.army_worth

    @once_a_cycle
    def is_winning(self) -> bool:
        fight = self.view.squad().fight
        if fight is None:
            return True
        own = self.view.forces_near(fight, self.BATTLE_TILES + self.HELP_TILES).own
        return self.view.forces_near(fight, self.BATTLE_TILES).enemy <= self.LOST_RATIO * own

    @once_a_cycle
    def is_home_safe(self) -> bool:
        """An army does better to go on if it is past half way, or if the raid is from the sea."""
        view, alarm = self.view, self.view.alarm
        if alarm is None or self.has_reached(alarm.tick + 120):
            return True
        if view.terrain[alarm.place[::-1]] == Terrain.WATER:
            return True
        raid = view.forces_near(alarm.place, self.BATTLE_TILES)
        is_far = 2 * view.distance_from_home(view.squad().centre) > self.intel.base_distance
        return is_far or raid.enemy - raid.own < self.RAID_SHARE * self.intel.army_worth

    @once_a_cycle
    def has_got_away(self, since: int) -> bool:
        centre = self.view.squad().centre
        is_home = self.view.distance_from_home(centre) < 2 * self.BATTLE_TILES
        return is_home or self.has_reached(since + self.RETREAT_TICKS)
