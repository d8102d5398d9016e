"""The agent of McCoy and Mateas (2008), and a stronger one made from it; see docs/managers.md."""

from rts_agents.manager.adapting import AdaptingStrategy, Answer
from rts_agents.manager.base import GameManager
from rts_agents.manager.careful_tactics import CarefulTactics
from rts_agents.manager.income import Income, ThriftyIncome
from rts_agents.manager.modelling import ModellingRecon
from rts_agents.manager.numbers import Book, load_book, shipped_book
from rts_agents.manager.production import FarSightedProduction, Production
from rts_agents.manager.recon import Recon, ScoutingRecon, WaryRecon
from rts_agents.manager.strategy import PlanningStrategy
from rts_agents.manager.strategy_2008 import TierStrategy
from rts_agents.manager.tactics import Tactics
from rts_agents.manager.team import Team, Team2008, TeamWithoutModel

__all__ = [
    "AdaptingStrategy",
    "Answer",
    "Book",
    "CarefulTactics",
    "FarSightedProduction",
    "GameManager",
    "Income",
    "ModellingRecon",
    "PlanningStrategy",
    "Production",
    "Recon",
    "ScoutingRecon",
    "Tactics",
    "Team",
    "Team2008",
    "TeamWithoutModel",
    "ThriftyIncome",
    "TierStrategy",
    "WaryRecon",
    "load_book",
    "shipped_book",
]
