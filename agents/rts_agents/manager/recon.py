"""The recon manager: turns what the player sees into counts, distances and estimates."""

from collections import Counter

from rts_agents.manager.base import INCOME, RECON, GameManager, once_a_cycle
from rts_agents.manager.messages import HALLS, TECH, Intel
from rts_agents.manager.strategy_2008 import UPGRADES
from rts_agents.planner import Act, Sequential, Step, Wait, daemon
from rts_gym.game.player_view import PlayerView
from rts_gym.rules.tables import TICKS_PER_SECOND

MINUTE = 60 * TICKS_PER_SECOND
TOWERS = ("guard_tower", "cannon_tower")


class Recon(GameManager):
    """The paper's: it sends no scouts, as it is given perfect information."""

    @daemon(priority=RECON)
    def report(self) -> None:
        view = self.view
        if not self.is_informed():
            self.memory.add(Intel(view.distance_from_home(view.enemy_home)))
            self.note(f"the bases are {self.intel.base_distance} tiles apart")
        intel, own, enemy = self.intel, view.counts, self.count_enemies()
        if own != intel.own:
            intel.own = own
            intel.soldiers, intel.army_worth = self.size_up(own)
        if enemy.items() != intel.enemy.items():
            intel.enemy = enemy
            intel.enemy_soldiers, intel.enemy_army_worth = self.size_up(enemy)
        intel.coming = view.counts_coming

    def count_enemies(self) -> Counter[str]:
        return self.view.enemy_counts

    def size_up(self, counts: dict[str, int]) -> tuple[int, int]:
        """The number of soldiers, and their worth with that of the towers."""
        items, soldiers, worth = self.items, 0, 0
        for name, count in counts.items():
            if count:
                soldiers += count * items[name].is_soldier
                worth += count * items[name].fighting_worth
        return soldiers, worth


class WaryRecon(Recon):
    """Plays under fog, so it takes the enemy for one whose army grows at the usual pace."""

    MARCH_TILES = 24  # soldiers this far from their hall are coming
    MARCH_SHARE = 0.72  # and so are those within this share of the way
    MEMORY_TICKS = 2 * MINUTE  # of a soldier, who may have died in fog
    GROWING_MINUTES = 8  # after which its army grows no faster
    ALERT_TICKS = 120  # between cycles while they are

    made_worth = 0.0  # of all the soldiers that the enemy is thought to have made
    reckoned_at = 0

    def report(self) -> None:
        super().report()
        intel, threat = self.intel, self.view.threat
        intel.threat = threat if threat and self.is_on_the_march(threat.distance) else None
        self.reckon()
        seen, killed = self.strength(intel.enemy), self.view.worth_destroyed
        self.made_worth = max(self.made_worth, killed)
        intel.likely_enemy_worth = max(self.quality() * (self.made_worth - killed), seen)
        intel.enemy_tower_worth = sum(
            intel.enemy.get(name, 0) * self.items[name].fighting_worth for name in TOWERS
        )
        intel.strength = self.strength(intel.own) + self.bonus_worth()

    def count_enemies(self) -> Counter[str]:
        return self.view.enemy_counts_since(self.view.tick - self.MEMORY_TICKS)

    def bonus_worth(self) -> float:
        """Archers are worth more than their price against those whom they can kite."""
        intel, numbers, items = self.intel, self.numbers, self.items
        own, enemy = intel.own, intel.enemy
        on_foot = (enemy["footman"] + 1) / (intel.enemy_soldiers + 1)
        archers = own["archer"] * items["archer"].field_worth
        arrows, swords = own["arrow_1"] + own["arrow_2"], sum(map(own.__getitem__, UPGRADES))
        upgrades = archers * arrows + (intel.army_worth - archers) * swords
        return archers * numbers.kiting_worth * on_foot + upgrades * numbers.upgrade_worth

    def quality(self) -> float:
        """What the enemy's unseen soldiers are worth, as a multiple of their price."""
        enemy = self.intel.enemy
        has_mages = enemy["mage"] or enemy["mage_tower"] or enemy["castle"]
        return self.numbers.castle_quality if has_mages else 1

    def reckon(self) -> None:
        tick = self.view.tick
        self.made_worth += self.growth() * (tick - self.reckoned_at)
        self.reckoned_at = tick

    def growth(self) -> float:
        """Of the enemy's army, in worth a tick."""
        numbers = self.numbers
        minutes = min(self.view.tick / MINUTE - numbers.army_seconds / 60, self.GROWING_MINUTES)
        return numbers.army_growth + numbers.army_growth_per_minute * minutes if minutes > 0 else 0

    def is_on_the_march(self, distance: int) -> bool:
        apart = self.intel.base_distance
        return distance < min(apart - self.MARCH_TILES, self.MARCH_SHARE * apart)

    def between_cycles(self, view: PlayerView) -> bool:
        if (view.tick - self.reckoned_at) % self.ALERT_TICKS:
            return False
        threat = view.threat
        return threat is not None and self.is_on_the_march(threat.distance)


class ScoutingRecon(WaryRecon):
    """Keeps a lookout at the enemy's base: a worker, and later a flying machine."""

    FLYER_TICKS = 900  # between counts of its flying machines

    last_scouted_at = 0

    @daemon(priority=INCOME)
    def keep_scouting(self) -> Step | None:
        if not self.is_informed() or not self.has("peasant", round(self.numbers.scout_at)):
            return None
        relief = Wait(self.needs_another_scout, self.intel.own["flying_machine"], self.view.tick)
        return Sequential(Act(self.send_scout), relief, Act(self.recall_scout))

    @daemon(priority=RECON - 2)
    def ask_for_flyers(self) -> Step | None:
        """One to keep watch, and others to spot for mages, who strike further than they see."""
        if not self.is_informed() or not round(self.numbers.flyers):
            return None
        if not self.has("mage", round(self.numbers.mages_before_flyer)):
            return None
        self.request("inventor", 1, TECH)
        self.request("flying_machine", round(self.numbers.flyers), HALLS)
        return Wait(self.has_reached, self.view.tick + self.FLYER_TICKS)

    def send_scout(self) -> bool:
        if self.view.scout(stay=True):
            return False
        self.note(f"scout; {self.intel.enemy_soldiers} enemy soldiers are known")
        return True

    @once_a_cycle
    def needs_another_scout(self, flyers: int, sent_at: int) -> bool:
        """A worker is relieved in time, as a wounded one no longer goes into the base."""
        view, numbers = self.view, self.numbers
        if not view.is_scouting:
            return view.tick - self.last_scouted_at >= numbers.scout_rest_seconds * TICKS_PER_SECOND
        self.last_scouted_at = view.tick
        is_tired = not flyers and view.tick - sent_at >= numbers.scout_seconds * TICKS_PER_SECOND
        has_better = not flyers and self.has("flying_machine")
        return has_better or (is_tired and not self.intel.threat)

    def recall_scout(self) -> None:
        self.view.recall_scout()
