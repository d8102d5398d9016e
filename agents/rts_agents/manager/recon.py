"""The recon manager: turns what the player sees into counts, distances and estimates."""

import math

from rts_agents.manager.base import INCOME, RECON, GameManager, once_a_cycle
from rts_agents.manager.messages import EnemyPlan, EnemyStyle, Intel
from rts_agents.manager.strategy_2008 import UPGRADES
from rts_agents.modelling import Recogniser
from rts_agents.planner import Act, Sequential, Step, Wait, daemon
from rts_gym.game.player_view import PlayerView
from rts_gym.rules.tables import TICKS_PER_SECOND

MINUTE = 60 * TICKS_PER_SECOND


class Recon(GameManager):
    """The paper's: it sends no scouts, as it is given perfect information."""

    @daemon(priority=RECON)
    def report(self) -> None:
        view = self.view
        if not self.is_informed():
            self.memory.add(Intel(view.distance_from_home(view.enemy_home)))
            self.note(f"the bases are {self.intel.base_distance} tiles apart")
        intel, own, enemy = self.intel, view.counts, view.enemy_counts
        if own != intel.own:
            intel.own = own
            intel.soldiers, intel.army_worth = self.size_up(own)
        if enemy.items() != intel.enemy.items():
            intel.enemy = enemy
            intel.enemy_soldiers, intel.enemy_army_worth = self.size_up(enemy)
        intel.coming = view.counts_coming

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
        intel.likely_enemy_worth = max(self.made_worth - killed, seen)
        intel.strength = self.strength(intel.own) + self.bonus_worth()

    def bonus_worth(self) -> float:
        """Archers are worth more than their price against those whom they can kite."""
        intel, numbers, items = self.intel, self.numbers, self.items
        own, enemy = intel.own, intel.enemy
        on_foot = (enemy["footman"] + 1) / (intel.enemy_soldiers + 1)
        archers = own["archer"] * items["archer"].field_worth
        arrows, swords = own["arrow_1"] + own["arrow_2"], sum(map(own.__getitem__, UPGRADES))
        upgrades = archers * arrows + (intel.army_worth - archers) * swords
        return archers * numbers.kiting_worth * on_foot + upgrades * numbers.upgrade_worth

    def reckon(self) -> None:
        tick = self.view.tick
        self.made_worth += self.growth() * (tick - self.reckoned_at)
        self.reckoned_at = tick

    def growth(self) -> float:
        """Of the enemy's army, in worth a tick."""
        numbers = self.numbers
        minutes = self.view.tick / MINUTE - numbers.army_seconds / 60
        return (minutes > 0) * (
            numbers.army_growth + numbers.army_growth_per_minute * min(minutes, 8)
        )

    def is_on_the_march(self, distance: int) -> bool:
        apart = self.intel.base_distance
        return distance < min(apart - self.MARCH_TILES, self.MARCH_SHARE * apart)

    def between_cycles(self, view: PlayerView) -> bool:
        if view.tick < self.reckoned_at + self.ALERT_TICKS:
            return False
        threat = view.threat
        return threat is not None and self.is_on_the_march(threat.distance)


class ScoutingRecon(WaryRecon):
    """Keeps a lookout at the enemy's base: a worker, and later a flying machine."""

    last_scouted_at = 0

    @daemon(priority=INCOME)
    def keep_scouting(self) -> Step | None:
        if not self.is_informed() or not self.has("peasant", round(self.numbers.scout_at)):
            return None
        relief = Wait(self.needs_another_scout, self.intel.own["flying_machine"], self.view.tick)
        return Sequential(Act(self.send_scout), relief, Act(self.recall_scout))

    def send_scout(self) -> bool:
        if self.view.scout(stay=True):
            return False
        self.note(f"scout; {self.intel.enemy_soldiers} enemy soldiers are known")
        return True

    @once_a_cycle
    def needs_another_scout(self, flyers: int, sent_at: int) -> bool:
        """A worker is relieved in time, as a wounded one no longer goes into the base."""
        numbers = self.numbers
        if not self.view.is_scouting:
            return self.has_reached(
                self.last_scouted_at + numbers.scout_rest_seconds * TICKS_PER_SECOND
            )
        self.last_scouted_at = self.view.tick
        is_tired = not flyers and self.has_reached(
            sent_at + numbers.scout_seconds * TICKS_PER_SECOND
        )
        return self.has("flying_machine", flyers + 1) or (is_tired and not self.intel.threat)

    def recall_scout(self) -> None:
        self.view.recall_scout()


class ModellingRecon(ScoutingRecon):
    """Works out what the enemy has and means to do, from the gold that it has mined and from the
    opponent model, which names its style once it is sure."""

    SURE = 0.8
    DOUBTFUL = 0.4  # below this, a style that has been named is withdrawn
    STYLE_TICKS = 600  # between questions to the model
    WORKERS_A_MINUTE = 3.5  # fewer than a hall that never rests
    GREEDY_WORKERS = 16  # with no barracks
    BOOKS_TICKS = 9 * MINUTE
    TECH_SIGNS = ("keep", "castle", "stables", "aviary", "mage_tower")

    def __init__(self) -> None:
        self.recogniser = Recogniser()
        self.its_mines: dict[int, int] = {}  # by number, the gold in each at first
        self.mined = self.read_at = 0
        self.capacity = 0.0  # the worth that its barracks can have trained
        self.plan = "balanced"

    def reckon(self) -> None:
        self.capacity += self.training_pace() * (self.view.tick - self.reckoned_at)
        super().reckon()
        if not self.its_mines:
            view = self.view
            self.its_mines = {
                number: mine.gold
                for number, mine in enumerate(view.mines)
                if math.dist(mine.place, view.enemy_home) < math.dist(mine.place, view.home)
            }
        left = self.view.mine_gold
        mined = sum(gold - left[number] for number, gold in self.its_mines.items())
        if mined != self.mined:
            self.mined, self.read_at = mined, self.view.tick
            self.balance_books()
        if self.mined or self.intel.enemy_soldiers:
            self.name_plan()

    def is_early(self) -> bool:
        return self.view.tick < self.numbers.rush_seconds * TICKS_PER_SECOND

    def training_pace(self) -> float:
        """An enemy that is short of workers may have barracks out of sight."""
        enemy, footman = self.intel.enemy, self.view.rules.spec.units["footman"].cost
        is_short = 0 < enemy["peasant"] < self.WORKERS_A_MINUTE * self.view.tick / MINUTE
        hidden = (1 if is_short else 0.3) * (self.view.tick > 2 * MINUTE)
        return (enemy["barracks"] + hidden) * footman.gold / footman.ticks

    def balance_books(self) -> None:
        """What it has mined and has nothing to show for is an army, somewhere."""
        enemy, items, numbers = self.intel.enemy, self.items, self.numbers
        game = self.view.rules.spec
        most_workers = 1 + enemy.total() + self.view.tick / game.units["peasant"].cost.ticks
        workers = min(enemy["peasant"] * numbers.unseen_workers, most_workers)
        spent = workers * (items["peasant"].gold + items["farm"].gold / 4) - items["hall"].gold
        for name, count in enemy.items():
            if name in game.buildings and name != "farm":
                spent += count * items[name].gold
        unexplained = game.game.start_gold + self.mined - spent - numbers.unseen_gold
        worth = min(max(0.8 * unexplained, 0), self.capacity)  # the rest is the army's farms
        if self.view.tick > self.BOOKS_TICKS:  # it may have mines and barracks anywhere
            self.made_worth = max(worth, self.made_worth)
        elif enemy["hall"] + enemy["keep"] + enemy["castle"] > 1:
            self.made_worth = min(max(worth, self.made_worth), self.capacity)
        else:
            self.made_worth = worth
        known = self.strength(enemy) + self.view.worth_destroyed
        self.made_worth -= numbers.trust_in_sight * max(self.made_worth - known, 0)

    def name_plan(self) -> None:
        enemy = self.intel.enemy
        if any(enemy[name] for name in self.TECH_SIGNS):
            self.plan = "tech"
        elif enemy["hall"] > 1 or (
            enemy["peasant"] > self.GREEDY_WORKERS and not enemy["barracks"]
        ):
            self.plan = "greed"
        else:
            self.plan = "rush" if self.is_early() and self.is_arming() else "balanced"
        self.tell(EnemyPlan(self.plan))

    def is_arming(self) -> bool:
        """Whether it has much of an army, or many barracks, for its workers."""
        enemy, numbers = self.intel.enemy, self.numbers
        workers = max(enemy["peasant"], self.intel.own["peasant"] / 2)
        worth = max(self.made_worth, self.strength(enemy))
        has_army = worth > numbers.rush_worth_per_worker * workers
        return has_army or enemy["barracks"] * numbers.rush_workers_per_barracks > workers

    def growth(self) -> float:
        is_investing = self.plan in ("greed", "tech") and self.view.tick < 9 * MINUTE
        usual = super().growth() * (self.numbers.greedy_growth if is_investing else 1)
        pace = self.numbers.barracks_use * self.training_pace()
        if not self.read_at:
            return usual
        unseen_minutes = (self.view.tick - self.read_at) / MINUTE
        workers = self.intel.enemy["peasant"] + self.WORKERS_A_MINUTE * unseen_minutes
        return min(max(usual, pace), self.numbers.growth_per_worker * workers)

    @daemon(priority=RECON - 1)
    def name_style(self) -> Step | None:
        confidences = self.recogniser.update(self.view)
        likeliest, named = self.recogniser.style, self.memory.first(EnemyStyle)
        if confidences[likeliest] >= self.SURE:
            self.tell(EnemyStyle(likeliest))
        elif named and named.name and confidences[named.name] < self.DOUBTFUL:
            self.tell(EnemyStyle(None))
        return Wait(self.has_reached, self.view.tick + self.STYLE_TICKS)
