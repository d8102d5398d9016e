"""The agent of McCoy and Mateas (2008), and a stronger one made from it; see docs/managers.md."""

from rts_agents.manager.adapting import AdaptingStrategy, Answer
from rts_agents.manager.base import GameManager
from rts_agents.manager.foresight import ForeseeingTactics
from rts_agents.manager.income import Income, ThriftyIncome
from rts_agents.manager.production import FarSightedProduction, Production
from rts_agents.manager.recon import ModellingRecon, Recon, ScoutingRecon
from rts_agents.manager.siege import BesiegingTactics
from rts_agents.manager.strategy import PlanningStrategy
from rts_agents.manager.strategy_2008 import TierStrategy
from rts_agents.manager.tactics import CarefulTactics, Tactics
from rts_agents.manager.team import Team, Team2008, TeamWithoutModel

__all__ = [
    "AdaptingStrategy",
    "Answer",
    "BesiegingTactics",
    "CarefulTactics",
    "FarSightedProduction",
    "ForeseeingTactics",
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
]
