"""The income manager: keeps workers harvesting in a ratio, and lends them to build and repair."""

from rts_agents.manager.base import INCOME, STRATEGY, GameManager
from rts_agents.manager.messages import Ratio, Request, SpareWorkers
from rts_agents.planner import Act, Sequential, Step, Wait, daemon


class Income(GameManager):
    """The paper's. The skills that it switches on move the workers one by one."""

    GUARDS_WORKERS = False

    @daemon(priority=STRATEGY)
    def take_charge(self) -> Step | None:
        if self.memory.has(SpareWorkers):
            return None
        return Sequential(Wait(self.is_informed), Act(self.employ_workers))

    def employ_workers(self) -> None:
        self.view.set_habits(harvest=True, repair=True, guard=self.GUARDS_WORKERS)
        self.memory.add(SpareWorkers())

    @daemon(priority=INCOME)
    def keep_ratio(self) -> None:
        ratio = self.memory.first(Ratio)
        if ratio is not None and (percent := self.gold_percent(ratio)) != self.view.gold_percent:
            self.view.set_gold_percent(percent)
            self.note(f"{percent} % of the workers mine")

    def gold_percent(self, ratio: Ratio) -> int:
        return ratio.gold_percent


class ThriftyIncome(Income):
    """Splits the workers by what is being saved for, and has them resist raiders."""

    GUARDS_WORKERS = True
    # Wanted beyond the requests: the next few soldiers, and their farm.
    GOLD_RESERVE = 2000
    WOOD_RESERVE = 450
    WOOD_EFFORT = 3.5  # a load of wood takes this many times as long as one of gold

    def gold_percent(self, ratio: Ratio) -> int:
        """Half way from the strategy's ratio to the one that would end both shortages at once."""
        gold, wood = self.GOLD_RESERVE - self.view.gold, self.WOOD_RESERVE - self.view.wood
        has_much_wood = wood < -2 * self.WOOD_RESERVE
        for request in self.memory.all(Request):
            cost = self.items[request.name]
            gold, wood = gold + cost.gold, wood + cost.wood
        gold, wood, present = max(gold, 100), max(wood, 0), self.view.gold_percent
        wanted = (ratio.gold_percent + 100 * gold / (gold + self.WOOD_EFFORT * wood)) / 2
        if has_much_wood and wood == 0:
            wanted = 100
        is_close = abs(wanted - present) < 10  # moving workers costs time too
        return present if is_close else 10 * round(wanted / 10)
