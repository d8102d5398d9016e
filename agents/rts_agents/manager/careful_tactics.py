"""Our tactics manager."""

import math

from rts_agents.manager.base import TACTICS, once_a_cycle
from rts_agents.manager.messages import ArmyOrder, Raid, Setback
from rts_agents.manager.tactics import Tactics
from rts_agents.planner import Act, Sequential, Step, Subgoal, alternative, daemon
from rts_gym.game.knowledge import Place
from rts_gym.game.player_view import PlayerView
from rts_gym.game.state import ARMY, Stance

RESERVE, RAIDERS = ARMY + 1, ARMY + 2


class CarefulTactics(Tactics):
    """Fights by its hall when it defends, turns back from a lost fight or to meet a raid, and
    sends reinforcements in groups. Its squads are drilled, and let their mages strike first."""

    DRILLED = True
    BATTLE_TILES = 12
    HELP_TILES = 6  # own soldiers this much further off will be in time
    RETREAT_TICKS = 900
    FIGHT_TICKS = 120  # between cycles while the army fights
    RAID_SHARE = 0.25  # of the army's worth: a larger raid on the base calls it back
    GROWTH = 1.3  # of the enemy's army during an attack, which is worth a second thought
    LEAST_WAVE = 4
    SKIRMISH_SHARE = 0.3  # of the army: a fight of so few does not call the rest back

    reserve: frozenset[int] = frozenset()
    raiders: frozenset[int] = frozenset()
    guarding: tuple[Place, int | None] | None = None  # its post and its leash
    is_out = False
    enemy_at_start = 0.0
    cycle_tick = 0

    def between_cycles(self, view: PlayerView) -> bool:
        is_due = self.is_out and (view.tick - self.cycle_tick) % self.FIGHT_TICKS == 0
        return is_due and view.threat is not None

    def brief(self, soldiers: frozenset[int], order: ArmyOrder) -> None:
        """During an attack, recruits guard the base until there are enough for a wave."""
        if order is not self.order:
            self.reserve = frozenset()
            for squad in (ARMY, RESERVE, RAIDERS):
                self.view.set_kiting(True, squad)
                self.view.set_no_overkill(True, squad)
                self.view.set_besieging(True, squad)
            self.view.defend(self.post(), RESERVE)
        if order is self.order and self.is_out:
            self.reserve |= soldiers
            for soldier in sorted(soldiers):
                self.view.assign(soldier, RESERVE)
        else:
            super().brief(soldiers - self.raiders, order)

    @daemon(priority=TACTICS)
    def reinforce(self) -> None:
        self.cycle_tick = self.view.tick
        if self.reserve:
            self.reserve &= self.group
            wave = max(self.numbers.wave_share * len(self.group), self.LEAST_WAVE)
            is_needed_at_home = self.view.squad(RESERVE).fight is not None
            if not self.is_out or (len(self.reserve) >= wave and not is_needed_at_home):
                for soldier in sorted(self.reserve):
                    self.view.assign(soldier)
                self.reserve = frozenset()

    @daemon(priority=TACTICS)
    def raid(self) -> Step | None:
        """A few soldiers go for the workers of an enemy without an army, and leave if one comes."""
        raid = self.memory.first(Raid)
        if not raid or not 0 < raid.soldiers <= len(self.group) or self.is_out or self.intel.threat:
            return None
        self.raiders = frozenset(sorted(self.group)[-raid.soldiers :])
        for soldier in sorted(self.raiders):
            self.view.assign(soldier, RAIDERS)
        self.note(f"raid with {raid.soldiers} soldiers")
        return Sequential(
            Subgoal(self.stalk_workers).persistent().until(self.is_raid_over), Act(self.end_raid)
        )

    def stalk_workers(self) -> None:
        """Those furthest from their hall, which would shoot."""
        view = self.view
        workers = [enemy for enemy in view.enemies if enemy.name == "peasant"]
        fresh = [each.place for each in workers if each.seen_at > view.tick - 1800]
        near = [place for place in fresh if math.dist(place, view.enemy_home) < 20]
        view.gather(
            max(near or [view.enemy_home], key=lambda at: math.dist(at, view.enemy_home)), RAIDERS
        )

    @once_a_cycle
    def is_raid_over(self) -> bool:
        squad = self.view.squad(RAIDERS)
        own, enemy = self.view.forces_near(squad.centre, self.BATTLE_TILES)
        return not self.raiders & self.group or enemy > own or bool(self.intel.threat)

    def end_raid(self) -> None:
        for soldier in sorted(self.raiders):
            self.view.assign(soldier)
        self.raiders = frozenset()
        self.memory.replace(Raid(0))

    def post(self) -> Place:
        """On the enemy's road, with room behind it to back away."""
        view = self.view
        intel, numbers = self.intel, self.numbers
        tiles = numbers.post_tiles + math.sqrt(intel.soldiers // 4)
        if (
            self.has("mage", numbers.first_mages / 2)
            and intel.enemy["castle"] + intel.enemy["mage"]
        ):
            tiles += numbers.storm_tiles  # or their storms would fall on its workers too
        return view.along_road(round(min(tiles, intel.base_distance / 3)))

    def carry_out(self, order: ArmyOrder) -> Step | None:
        self.is_out = False
        if order.task == "defend" and order.place is None:
            return Subgoal(self.guard_base).persistent()
        return super().carry_out(order) if order.task != "attack" else None

    def guard_base(self) -> None:
        """It goes out to what it can beat with ease, and else waits for the enemy by the hall."""
        view, intel, numbers = self.view, self.intel, self.numbers
        attackers = max(intel.threat.strength, intel.likely_enemy_worth / 2) if intel.threat else 0
        is_free = intel.strength >= numbers.sally_ratio * attackers
        leash = None if is_free else round(numbers.leash_tiles + math.sqrt(intel.soldiers) / 2)
        post, enemy = self.post(), intel.enemy
        is_near = intel.threat and math.dist(intel.threat.place, post) < numbers.charge_tiles
        if intel.threat and is_near and enemy["mage"] + enemy["ballista"] > intel.own["mage"]:
            post, leash = intel.threat.place, None  # to stand still would be to be shelled
        if (post, leash) != self.guarding or view.squad().stance != Stance.DEFEND:
            self.guarding = post, leash
            view.defend(post)
            view.set_leash(leash)

    @alternative(carry_out, specificity=2)
    def assault(self, order: ArmyOrder) -> Step | None:
        if order.task != "attack":
            return None
        self.is_out, self.enemy_at_start = True, self.intel.likely_enemy_worth
        attack = self.hold(Stance.ATTACK, order.place)
        return attack.as_long_as(self.is_winning).as_long_as(self.is_home_safe)

    @alternative(carry_out, specificity=1)
    def fall_back(self, order: ArmyOrder) -> Step | None:
        """Chosen when the assault fails."""
        if order.task != "attack":
            return None
        self.note("fall back")
        self.is_out = False
        return Sequential(
            self.hold(Stance.RETREAT).until(self.has_got_away, self.view.tick),
            Act(self.memory.replace, Setback(self.view.tick)),
        )

    def is_outmatched(self) -> bool:
        """By what has come to light since the army set out."""
        enemy = self.intel.likely_enemy_worth
        has_grown = enemy > self.GROWTH * self.enemy_at_start
        return has_grown and self.intel.strength < self.numbers.call_off_ratio * enemy

    @once_a_cycle
    def is_winning(self) -> bool:
        view, intel = self.view, self.intel
        army, threat = view.squad(), view.threat
        place = army.fight or (threat.place if threat else None)
        if army.fight is None and self.is_outmatched():
            return False
        if place is None:
            return True
        own = view.forces_near(place, self.BATTLE_TILES + self.HELP_TILES).own
        enemy = view.forces_near(place, self.BATTLE_TILES).enemy
        if max(own, enemy) <= self.SKIRMISH_SHARE * intel.army_worth or own == 0:
            return True
        quality = intel.strength / max(intel.army_worth, 1)
        return enemy <= self.numbers.retreat_ratio * quality * max(own, intel.army_worth / 2)

    @once_a_cycle
    def is_home_safe(self) -> bool:
        """An army does better to go on once it is well past half way."""
        view, threat, intel = self.view, self.intel.threat, self.intel
        if threat is None:
            return True
        progress = view.distance_from_home(view.squad().centre)
        if threat.distance > progress - self.BATTLE_TILES or progress > 0.7 * intel.base_distance:
            return True
        raid = view.forces_near(threat.place, 2 * self.BATTLE_TILES)
        return raid.enemy - raid.own < self.RAID_SHARE * intel.army_worth

    @once_a_cycle
    def has_got_away(self, since: int) -> bool:
        view, threat = self.view, self.intel.threat
        distance = view.distance_from_home(view.squad().centre)
        is_raider_ahead = threat is not None and threat.distance < distance - self.HELP_TILES
        is_home = distance < 2 * self.BATTLE_TILES or is_raider_ahead
        return is_home or self.has_reached(since + self.RETREAT_TICKS)
