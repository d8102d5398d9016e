"""A strategy manager that answers the style which recon has named."""

from typing import ClassVar, NamedTuple

from rts_agents.manager.base import STRATEGY
from rts_agents.manager.messages import EnemyStyle, Ratio, Setback
from rts_agents.manager.strategy import CAPACITY, TECH, WORKERS, PlanningStrategy
from rts_agents.manager.strategy_2008 import GOLD_PERCENT
from rts_agents.planner import Parallel, Step, Subgoal, daemon


class Answer(NamedTuple):
    """How to depart from the usual game. The defaults change nothing."""

    goals: tuple[tuple[str, int, int], ...] = ()  # each a name, a total and a priority
    support: str | None = None  # every third new soldier is one of these
    hurries: bool = False  # soldiers in place of the last workers, until an attack has failed
    attack_worth: int | None = None  # the least with which to set out
    needs_guard: bool = True
    gold_percent: int = GOLD_PERCENT


USUAL = Answer()
EARLY_ATTACK = Answer(hurries=True)


class AdaptingStrategy(PlanningStrategy):
    """Until a style is named, it plays exactly as its base class does."""

    HURRIED_WORKERS = 24
    ANSWERS: ClassVar[dict[str, Answer]] = {
        # Its small waves die at home; an attack that leaves too soon meets them on the road.
        "aggressive-infantry": Answer(attack_worth=10_000),
        # Little but a footman's piercing damage gets through a knight's armour, and in a
        # crowded fight only knights are a match for knights.
        "aggressive-cavalry": Answer(
            (
                ("sword_1", 1, WORKERS + 1),
                ("sword_2", 1, WORKERS),
                ("shield_1", 1, TECH + 1),
                ("stables", 1, WORKERS + 1),
            )
        ),
        "aggressive-air": Answer((("guard_tower", 1, CAPACITY),), support="archer", hurries=True),
        "aggressive-sea": EARLY_ATTACK,
        "defensive-bunker": Answer(
            (("ballista", 4, TECH + 1),),
            support="ballista",
            attack_worth=14_000,
            needs_guard=False,
            gold_percent=50,
        ),
        "defensive-tech": EARLY_ATTACK,
        "defensive-superweapon": EARLY_ATTACK,
    }

    answer = USUAL

    @daemon(priority=STRATEGY + 2)
    def choose_answer(self) -> None:
        style = self.memory.first(EnemyStyle)
        answer = self.ANSWERS[style.name] if style and style.name else USUAL
        if style and answer != self.answer:
            self.answer = answer
            self.tell(Ratio(answer.gold_percent))
            self.note(f"answer {style.name or 'no style'}")

    @daemon(priority=STRATEGY)
    def pursue_answer(self) -> Step | None:
        if not self.answer.goals or not self.has_opened:
            return None
        goals = (Subgoal(self.achieve, *goal) for goal in self.answer.goals)
        return Parallel(*goals).as_long_as(self.stands_by, self.answer)

    def stands_by(self, answer: Answer) -> bool:
        return answer == self.answer

    def mix(self) -> tuple[str, ...]:
        usual, support = super().mix(), self.answer.support
        if support is None or usual.count(support) * 3 >= len(usual):
            return usual
        return usual[0], usual[0], support

    def most_workers(self) -> int:
        is_hurried = self.answer.hurries and not self.memory.has(Setback)
        return self.HURRIED_WORKERS if is_hurried else super().most_workers()

    def likely_enemy_soldiers(self) -> int:
        return super().likely_enemy_soldiers() if self.answer.needs_guard else 0

    def least_attack_worth(self) -> int:
        return self.answer.attack_worth or super().least_attack_worth()
