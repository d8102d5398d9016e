"""The strategy manager of the paper: InitialStrategy, then TierStrategy.

The numbers are the paper's, except those marked as ours, which it leaves open.
"""

from rts_agents.manager.base import STRATEGY, GameManager
from rts_agents.manager.messages import ArmyOrder, Mix, Ratio
from rts_agents.planner import Act, Sequential, Step, Subgoal, Wait, alternative, daemon

SMALL_DISTANCE = 60  # ours: tiles of walking
GOLD_PERCENT = 70  # ours
FEWEST_WORKERS = 10
WORKERS_BEFORE_BARRACKS = 8
ENOUGH_WORKERS = 20
SOLDIER_DEFICIT = 3
WORKER_DEFICIT = 2
LEAD_TO_ATTACK = {1: 3, 2: 5, 3: 8}  # soldiers, by tier
GREEDY_WORKERS = 12  # ours: so many with no soldier give a knight's rush away
UPGRADES = ("sword_1", "shield_1", "sword_2", "shield_2")
FARMS, BUILDINGS, RESEARCH = 3, 2, 1  # priorities


class Strategy(GameManager):
    """What any strategy manager does: an opening, and then its standing modules."""

    has_opened = False

    @daemon(priority=STRATEGY + 1)
    def begin(self) -> Step | None:
        if self.has_opened or not self.is_informed():
            return None
        self.tell(Ratio(GOLD_PERCENT))
        self.tell(ArmyOrder("defend"))
        return Sequential(Subgoal(self.open_game), Act(self.end_opening))

    def open_game(self) -> Step | None:
        raise NotImplementedError

    def end_opening(self) -> None:
        self.has_opened = True
        self.note("the opening is over")

    def get(self, name: str, total: int, priority: int) -> Step:
        """Ask for something, and wait until it is finished."""
        return Subgoal(self.ask, name, total, priority).persistent().until(self.has, name, total)

    def ask(self, name: str, total: int, priority: int) -> None:
        self.request(name, total, priority)

    def is_attacking(self) -> bool:
        order = self.memory.first(ArmyOrder)
        return order is not None and order.task == "attack"


class TierStrategy(Strategy):
    is_rushing = False

    def open_game(self) -> Step | None:
        """For medium and large distances: workers without pause."""
        self.note("open with workers")
        return Act(self.tell, Mix(("peasant", "footman")))

    @alternative(open_game, specificity=1)
    def open_with_soldiers(self) -> Step | None:
        """Barracks and a soldier come before the second farm."""
        if self.intel.base_distance >= SMALL_DISTANCE:
            return None
        self.note("open with a barracks")
        return Sequential(
            Act(self.request, "peasant", 4, RESEARCH),
            self.get("barracks", 1, BUILDINGS),
            Act(self.tell, Mix(("footman", "peasant"))),
            Wait(self.is_out_of_food),
        )

    def is_out_of_food(self) -> bool:
        return self.view.spare_food <= 0

    @daemon(priority=STRATEGY)
    def build_farms(self) -> None:
        if self.has_opened and self.view.spare_food <= 1 + self.intel.own["barracks"]:
            self.request("farm", self.intel.own["farm"] + 1, FARMS)

    @daemon(priority=STRATEGY)
    def build_up(self) -> Step | None:
        """Two barracks and a blacksmith, one after another, and again if they are lost."""
        if not self.has_opened or not self.has("peasant", WORKERS_BEFORE_BARRACKS):
            return None
        if self.is_built_up():
            return None
        return Sequential(
            self.get("barracks", 1, BUILDINGS),
            self.get("barracks", 2, BUILDINGS),
            self.get("blacksmith", 1, BUILDINGS),
        )

    def is_built_up(self) -> bool:
        return self.has("barracks", 2) and self.has("blacksmith")

    @daemon(priority=STRATEGY)
    def improve_army(self) -> None:
        """The blacksmith's upgrades. When they are done (ours), tier two and a stables."""
        if self.has_opened and self.has("peasant", ENOUGH_WORKERS) and self.is_built_up():
            steps = UPGRADES if self.is_rushing else (*UPGRADES, "keep", "stables")
            for name in steps:
                if not self.has(name):
                    self.request(name, 1, RESEARCH)
                    return

    @daemon(priority=STRATEGY)
    def choose_mix(self) -> None:
        if self.has_opened:
            self.tell(Mix(self.mix()))

    def mix(self) -> tuple[str, ...]:
        intel = self.intel
        workers, soldier = intel.total("peasant"), "knight" if self.has("stables") else "footman"
        is_outnumbered = intel.enemy_soldiers - intel.soldiers > SOLDIER_DEFICIT
        if self.has("barracks") and is_outnumbered:
            return (soldier,)  # a probe stop
        if self.has("barracks") and self.is_rushing and workers >= FEWEST_WORKERS:
            return (soldier,)
        if intel.enemy["peasant"] - workers > WORKER_DEFICIT:
            return ("peasant",)  # the reverse probe stop
        if workers >= ENOUGH_WORKERS:
            return (soldier,)  # a probe stop
        return (soldier, soldier, "peasant") if self.is_built_up() else (soldier, "peasant")

    @daemon(priority=STRATEGY)
    def keep_workers(self) -> None:
        """Without pause, unless the opening has mixed soldiers in."""
        if self.has_opened and self.intel.base_distance >= SMALL_DISTANCE:
            self.request("peasant", FEWEST_WORKERS, BUILDINGS)

    @daemon(priority=STRATEGY)
    def answer_knights_rush(self) -> None:
        """With a soldier's rush."""
        if self.has_opened and not self.is_rushing and self.intel.tier == 1:
            enemy = self.intel.enemy
            is_greedy = enemy["peasant"] >= GREEDY_WORKERS and not self.intel.enemy_soldiers
            if is_greedy or enemy["keep"] or enemy["stables"]:
                self.is_rushing = True
                self.note("a knight's rush: answer with a soldier's rush")

    @daemon(priority=STRATEGY)
    def time_attack(self) -> None:
        """An attack lasts for as long as there is any lead (ours)."""
        if self.has_opened:
            lead = self.intel.soldiers - self.intel.enemy_soldiers
            if lead >= LEAD_TO_ATTACK[self.intel.tier]:
                self.tell(ArmyOrder("attack"))
            elif lead <= 0:
                self.tell(ArmyOrder("defend"))
