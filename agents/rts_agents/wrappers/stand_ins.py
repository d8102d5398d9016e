"""Managers that do what a learner chooses, each in the seat of one of the team."""

from dataclasses import dataclass
from typing import ClassVar

from rts_agents.manager.base import STRATEGY, GameManager
from rts_agents.manager.income import ThriftyIncome
from rts_agents.manager.messages import ArmyOrder, Ratio
from rts_agents.planner import daemon
from rts_gym.envs.full.actions import FIRST_PRODUCT, RATIO_STEP_PERCENT, action_names
from rts_gym.game.player_view import PlayerView
from rts_gym.rules import Rules


@dataclass(frozen=True)
class Choice:
    """From the learner to its stand-in."""

    action: str


class StandIn(GameManager):
    # Actions that are messages to other managers, and so always legal.
    MESSAGES: ClassVar[dict[str, object]] = {}
    # Actions that are legal when the macro action of the same name is.
    MACROS: ClassVar[tuple[str, ...]] = ()

    @classmethod
    def actions(cls, rules: Rules) -> tuple[str, ...]:
        return ("wait", *cls.MESSAGES, *cls.MACROS)

    @classmethod
    def mask_columns(cls, rules: Rules) -> list[int]:
        """Each action's place in the macro mask. A message is legal whenever waiting is."""
        names = ("wait" if name in cls.MESSAGES else name for name in cls.actions(rules))
        return list(map(action_names(rules).index, names))

    def between_cycles(self, view: PlayerView) -> bool:
        return self.memory.has(Choice)

    @daemon(priority=STRATEGY)
    def follow_learner(self) -> None:
        choice = self.memory.first(Choice)
        if choice is not None:
            self.memory.remove(choice)
            if choice.action in self.MESSAGES:
                self.tell(self.MESSAGES[choice.action])
            else:
                self.note(choice.action)
                self.do(choice.action)

    def do(self, action: str) -> None:
        raise NotImplementedError


class StrategyStandIn(StandIn):
    """Production, income and tactics carry out its wishes, and add farms and retreats."""

    PRIORITY = 5
    MESSAGES = {
        "defend": ArmyOrder("defend"),
        "attack": ArmyOrder("attack"),
        **{f"gold_{percent}": Ratio(percent) for percent in (50, 70, 90)},
    }

    @classmethod
    def actions(cls, rules: Rules) -> tuple[str, ...]:
        return (*super().actions(rules), *action_names(rules)[FIRST_PRODUCT:])

    @daemon(priority=STRATEGY + 1)
    def begin(self) -> None:
        if not self.memory.has(ArmyOrder):
            self.tell(self.MESSAGES["defend"])
            self.tell(self.MESSAGES["gold_70"])

    def do(self, action: str) -> None:
        rules = self.view.rules
        name = rules.names[action_names(rules).index(action) - FIRST_PRODUCT]
        self.request(name, self.intel.total(name) + 1, self.PRIORITY)


class IncomeStandIn(StandIn, ThriftyIncome):
    MACROS = ("more_gold", "more_wood")

    def keep_ratio(self) -> None:
        pass

    def do(self, action: str) -> None:
        step = RATIO_STEP_PERCENT if action == "more_gold" else -RATIO_STEP_PERCENT
        self.view.set_gold_percent(self.view.gold_percent + step)


class TacticsStandIn(StandIn):
    MACROS = ("gather", "defend", "attack", "retreat")

    @daemon(priority=STRATEGY + 1)
    def begin(self) -> None:
        if self.view.tick == 0:
            self.view.set_drilled(True)
            self.view.gather()

    def do(self, action: str) -> None:
        getattr(self.view, action)()


STAND_INS: dict[str, type[StandIn]] = {
    "strategy": StrategyStandIn,
    "income": IncomeStandIn,
    "tactics": TacticsStandIn,
}
