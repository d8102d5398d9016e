"""Five managers on one planner make an agent."""

from typing import ClassVar, Literal

from rts_agents.manager.adapting import AdaptingStrategy
from rts_agents.manager.base import GameManager
from rts_agents.manager.careful_tactics import CarefulTactics
from rts_agents.manager.income import Income, ThriftyIncome
from rts_agents.manager.modelling import ModellingRecon
from rts_agents.manager.numbers import Book, shipped_book
from rts_agents.manager.production import FarSightedProduction, Production
from rts_agents.manager.recon import Recon, ScoutingRecon
from rts_agents.manager.strategy_2008 import TierStrategy
from rts_agents.manager.tactics import Tactics
from rts_agents.planner import Planner
from rts_gym.errors import InputError
from rts_gym.game.player_view import PlayerView


class Team:
    """The agent `manager`. A keyword replaces a manager with another class, or None drops it.

    `book` holds its numbers and openings.
    """

    name = "manager"
    vision: Literal["fog", "all"] = "fog"
    THINK_TICKS = 420  # between cycles of the planner, unless a manager asks for one sooner
    MANAGERS: ClassVar[dict[str, type[GameManager]]] = {
        "recon": ModellingRecon,
        "strategy": AdaptingStrategy,
        "tactics": CarefulTactics,
        "production": FarSightedProduction,
        "income": ThriftyIncome,
    }

    def __init__(self, book: Book | None = None, **replacements: type[GameManager] | None) -> None:
        for role, manager in replacements.items():
            if role not in self.MANAGERS:
                raise InputError(f"{role!r} is not one of {', '.join(self.MANAGERS)}")
            if not (
                manager is None or (isinstance(manager, type) and issubclass(manager, GameManager))
            ):
                raise TypeError(
                    f"{role} must be None or a subclass of GameManager, not {manager!r}"
                )
            self.name += f" without {role}" if manager is None else f" with {manager.__name__}"
        self.book = book or shipped_book()
        self.opening = ""
        self.next_cycle_at = 0
        self.classes = self.MANAGERS | replacements
        self.planner: Planner[PlayerView] | None = None

    def act(self, view: PlayerView) -> None:
        planner = self.planner_for(view)
        if view.tick < self.next_cycle_at:
            for manager in self._watchful:
                if manager.between_cycles(view):
                    break
            else:
                return
        self.next_cycle_at = view.tick + self.THINK_TICKS
        planner.cycle(view)

    def planner_for(self, view: PlayerView) -> Planner[PlayerView]:
        """The planner, which is made at the game's first decision."""
        if self.planner is None:
            # Nothing happens unless a manager sees to it.
            view.set_habits(harvest=False, repair=False, guard=False)
            view.release()
            view.set_drilled(False)
            managers = [manager() for manager in self.classes.values() if manager is not None]
            self.planner = Planner(managers, seed=view.seed)
            self.opening, numbers = self.book.draw(view.seed, view.seat)
            self.planner.memory.add(numbers)
            idle = GameManager.between_cycles
            self._watchful = [each for each in managers if type(each).between_cycles is not idle]
        return self.planner

    def explain(self) -> str:
        """The active tree, and each manager's latest decisions."""
        if self.planner is None:
            return "The game has not begun."
        return f"Opening: {self.opening}\n\n{self.planner.tree()}\n\n{self.planner.decisions()}"


class TeamWithoutModel(Team):
    """The agent `manager-no-model`. Its recon names no style, so its strategy answers none."""

    name = "manager-no-model"
    MANAGERS = Team.MANAGERS | {"recon": ScoutingRecon}


class Team2008(Team):
    """The agent `manager-2008`."""

    name = "manager-2008"
    vision = "all"
    THINK_TICKS = 0
    MANAGERS = {
        "recon": Recon,
        "strategy": TierStrategy,
        "tactics": Tactics,
        "production": Production,
        "income": Income,
    }
