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
        costs = [self.items[request.name] for request in self.memory.all(Request)]
        gold = max(self.GOLD_RESERVE + sum(cost.gold for cost in costs) - self.view.gold, 100)
        wood = max(self.WOOD_RESERVE + sum(cost.wood for cost in costs) - self.view.wood, 0)
        wanted = (ratio.gold_percent + 100 * gold / (gold + self.WOOD_EFFORT * wood)) / 2
        if self.view.wood > 3 * self.WOOD_RESERVE and wood == 0:
            wanted = 100
        is_close = abs(wanted - self.view.gold_percent) < 10  # moving workers costs time too
        return self.view.gold_percent if is_close else 10 * round(wanted / 10)
