"""A strategy manager that answers the plan and the style which recon has named."""

from typing import ClassVar, NamedTuple

from rts_agents.manager.base import STRATEGY
from rts_agents.manager.messages import DEFENCE, UPGRADES, EnemyPlan, EnemyStyle, Raid
from rts_agents.manager.strategy import PlanningStrategy
from rts_agents.planner import Parallel, Step, Subgoal, daemon


class Answer(NamedTuple):
    """How to depart from the usual game against a style. The defaults change nothing."""

    goals: tuple[tuple[str, int, int], ...] = ()  # each a name, a total and a priority
    punishes: bool = False  # it attacks early, as it does against greed


USUAL = Answer()
EARLY_ATTACK = Answer(punishes=True)


class AdaptingStrategy(PlanningStrategy):
    """Against a rush it keeps a larger guard. Against greed and tech it raids and attacks early."""

    ANSWERS: ClassVar[dict[str, Answer]] = {
        "aggressive-infantry": USUAL,  # its small waves die at home
        # Little but piercing damage gets through a knight's armour.
        "aggressive-cavalry": Answer((("arrow_1", 1, UPGRADES),)),
        "aggressive-air": Answer((("archer", 6, DEFENCE),)),
        "aggressive-sea": EARLY_ATTACK,
        "defensive-bunker": Answer((("ballista", 3, DEFENCE),)),
        "defensive-tech": EARLY_ATTACK,
        "defensive-superweapon": EARLY_ATTACK,
    }

    answer = USUAL
    plan = "balanced"

    @daemon(priority=STRATEGY + 2)
    def choose_answer(self) -> None:
        style, plan = self.memory.first(EnemyStyle), self.memory.first(EnemyPlan)
        answer = self.ANSWERS[style.name] if style and style.name else USUAL
        if style and answer != self.answer:
            self.answer = answer
            self.note(f"answer {style.name or 'no style'}")
        if plan and plan.name != self.plan:
            self.plan = plan.name
            self.tell(Raid(round(self.numbers.raiders) * self.can_punish()))

    @daemon(priority=STRATEGY)
    def pursue_answer(self) -> Step | None:
        if not self.answer.goals or not self.has_opened:
            return None
        goals = (Subgoal(self.achieve, *goal) for goal in self.answer.goals)
        return Parallel(*goals).as_long_as(self.stands_by, self.answer)

    def stands_by(self, answer: Answer) -> bool:
        return answer == self.answer

    def can_punish(self) -> bool:
        return self.answer.punishes or self.plan in ("greed", "tech")

    def is_time_for(self, stage: str) -> bool:
        if self.plan == "rush":
            stage = f"rush_{stage}"
        elif self.can_punish() and stage != "barracks":
            stage = f"race_{stage}"
        return super().is_time_for(stage)

    def wanted_guard(self) -> float:
        numbers, usual = self.numbers, super().wanted_guard()
        if self.plan != "rush":
            return usual
        return (
            max(usual, numbers.rush_guard_ratio * self.intel.likely_enemy_worth)
            + numbers.rush_guard
        )

    def guard_share(self) -> float:
        return 1 if self.plan == "rush" else super().guard_share()

    def attack_terms(self) -> tuple[float, float]:
        if self.can_punish():
            return self.numbers.punish_ratio, self.numbers.least_punish_worth
        return super().attack_terms()
