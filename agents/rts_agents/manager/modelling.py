"""A recon manager that works out what the enemy has and means to do."""

import math
from typing import Literal

from rts_agents.manager.base import RECON
from rts_agents.manager.messages import EnemyPlan, EnemyStyle
from rts_agents.manager.recon import MINUTE, ScoutingRecon
from rts_agents.modelling import Recogniser
from rts_agents.planner import Step, Wait, daemon
from rts_gym.rules.tables import TICKS_PER_SECOND


class ModellingRecon(ScoutingRecon):
    """It estimates the enemy's army from the gold that is missing from its mines, and names its
    plan from its buildings. The opponent model names its style."""

    SURE = 0.8
    DOUBTFUL = 0.4  # below this, a style that has been named is withdrawn
    STYLE_TICKS = 1200  # between questions to the model
    WORKERS_A_MINUTE = 3.5  # fewer than a hall that never rests
    GREEDY_WORKERS = 16  # with no barracks
    HIDDEN_BARRACKS = 0.3  # that any enemy may have; one that is short of workers, a whole one
    SOLDIERS_SHARE = 0.8  # of an army's gold; the rest goes into its farms
    OPENING_TICKS = 9 * MINUTE  # after which it may have mines and barracks anywhere
    TECH_SIGNS = frozenset({"keep", "castle", "stables", "aviary", "mage_tower"})

    def __init__(self) -> None:
        self.recogniser = Recogniser()
        self.its_mines: dict[int, int] = {}  # by number, the gold in each at first
        self.mined = self.read_at = 0
        self.training_pace = 0.0  # of its barracks, in worth a tick
        self.capacity = 0.0  # the worth that they can have trained
        self.plan: Literal["rush", "greed", "tech", "balanced"] = "balanced"

    def reckon(self) -> None:
        view = self.view
        self.training_pace = self.barracks() * self.items["footman"].gold_a_tick
        self.capacity += self.training_pace * (view.tick - self.reckoned_at)
        super().reckon()
        if not self.its_mines:
            self.its_mines = {
                number: mine.gold
                for number, mine in enumerate(view.mines)
                if math.dist(mine.place, view.enemy_home) < math.dist(mine.place, view.home)
            }
        mined = sum(self.its_mines.values()) - sum(map(view.mine_gold.__getitem__, self.its_mines))
        if mined != self.mined:
            self.mined, self.read_at = mined, view.tick
            self.balance_books()
        elif self.has("flying_machine") and view.is_scouting and not self.intel.threat:
            self.trust_sight(self.made_worth)
        if self.mined or self.intel.enemy_soldiers:
            self.name_plan()

    def barracks(self) -> float:
        enemy, minutes = self.intel.enemy, self.view.tick / MINUTE
        is_short = 0 < enemy["peasant"] < self.WORKERS_A_MINUTE * minutes
        return enemy["barracks"] + (minutes > 2) * (1 if is_short else self.HIDDEN_BARRACKS)

    def unexplained_gold(self) -> float:
        """What it has had, less the price of the workers and buildings that it has to show."""
        enemy, items, rules = self.intel.enemy, self.items, self.view.rules.spec
        workers = enemy["peasant"] * self.numbers.unseen_workers
        spent = workers * (items["peasant"].gold + items["farm"].gold / 4) - items["hall"].gold
        for name, count in enemy.items():
            if name in rules.buildings and name != "farm":
                spent += count * items[name].gold
        return rules.game.start_gold + self.mined - spent - self.numbers.unseen_gold

    def balance_books(self) -> None:
        """Unexplained gold is an army, somewhere. With a second mine it is only the least of it."""
        enemy = self.intel.enemy
        worth = min(max(self.SOLDIERS_SHARE * self.unexplained_gold(), 0), self.capacity)
        if self.view.tick > self.OPENING_TICKS:
            worth = max(worth, self.made_worth)
        elif enemy["hall"] + enemy["keep"] + enemy["castle"] > 1:
            worth = min(max(worth, self.made_worth), self.capacity)
        self.trust_sight(worth)

    def trust_sight(self, worth: float) -> None:
        """Each look at its base makes an army that has not shown itself less likely."""
        intel = self.intel
        seen = intel.enemy_army_worth - intel.enemy_tower_worth
        unseen = max(worth - seen - self.view.worth_destroyed, 0)
        self.made_worth = worth - self.numbers.trust_in_sight * unseen

    def growth(self) -> float:
        """By its barracks, and no faster than its workers can pay for."""
        numbers, tick = self.numbers, self.view.tick
        is_investing = self.plan in ("greed", "tech") and tick < self.OPENING_TICKS
        usual = super().growth() * (numbers.greedy_growth if is_investing else 1)
        if not self.read_at:
            return usual
        unseen_workers = self.WORKERS_A_MINUTE * (tick - self.read_at) / MINUTE
        affordable = numbers.growth_per_worker * (self.intel.enemy["peasant"] + unseen_workers)
        return min(max(usual, numbers.barracks_use * self.training_pace), affordable)

    def name_plan(self) -> None:
        enemy = self.intel.enemy
        has_only_workers = enemy["peasant"] > self.GREEDY_WORKERS and not (
            enemy["barracks"] or self.intel.enemy_soldiers
        )
        halls = enemy["hall"] + enemy["keep"] + enemy["castle"]
        if halls <= 1 and not has_only_workers and self.is_rushing():
            self.plan = "rush"
        elif not self.TECH_SIGNS.isdisjoint(enemy):
            self.plan = "tech"
        elif halls > 1 or has_only_workers:
            self.plan = "greed"
        else:
            self.plan = "balanced"
        self.tell(EnemyPlan(self.plan))

    def is_rushing(self) -> bool:
        """Whether it has much of an army, or many barracks, for its workers and the time."""
        enemy, numbers = self.intel.enemy, self.numbers
        if self.view.tick >= numbers.rush_seconds * TICKS_PER_SECOND:
            return False
        workers = max(enemy["peasant"], self.intel.own["peasant"] / 2)
        worth = max(self.made_worth, self.strength(enemy))
        has_army = worth > numbers.rush_worth_per_worker * workers
        trainers = enemy["barracks"] + enemy["stables"] * (not enemy["castle"])
        return has_army or trainers * numbers.rush_workers_per_barracks > workers

    @daemon(priority=RECON - 1)
    def name_style(self) -> Step | None:
        confidences = self.recogniser.update(self.view)
        likeliest, named = self.recogniser.style, self.memory.first(EnemyStyle)
        if confidences[likeliest] >= self.SURE:
            self.tell(EnemyStyle(likeliest))
        elif named and named.name and confidences[named.name] < self.DOUBTFUL:
            self.tell(EnemyStyle(None))
        return Wait(self.has_reached, self.view.tick + self.STYLE_TICKS)
