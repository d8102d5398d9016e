"""The income manager: keeps workers harvesting in a ratio, and lends them to build and repair."""

from rts_agents.manager.base import INCOME, STRATEGY, GameManager
from rts_agents.manager.messages import Ratio, Schedule, SpareWorkers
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
    """Splits the workers by what is being saved for, and has all of them resist a raid."""

    GUARDS_WORKERS = True

    def employ_workers(self) -> None:
        super().employ_workers()
        self.view.set_largest_mob(round(self.numbers.largest_mob))
        self.view.set_evading(True)
        self.view.set_site_helpers(round(self.numbers.site_helpers))

    def gold_percent(self, ratio: Ratio) -> int:
        schedule = self.memory.first(Schedule)
        if schedule is None:
            return ratio.gold_percent
        return self.view.gold_percent_for(schedule.queue, ratio.gold_percent)
