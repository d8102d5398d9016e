"""The manager agents that have names."""

from rts_agents.advice import AdvisedAgent
from rts_agents.manager.macro import TeamAdviser
from rts_agents.manager.team import Team, Team2008, TeamWithoutModel

manager = Team()
manager_no_model = TeamWithoutModel()
manager_2008 = Team2008()
manager_macro = AdvisedAgent(TeamAdviser(Team()), "manager-macro")
