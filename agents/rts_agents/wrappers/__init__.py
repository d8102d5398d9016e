"""Wrappers that bring the experts into the envs, and one that records games."""

from rts_agents.wrappers.assist import ManagerAssist
from rts_agents.wrappers.belief import OpponentBelief
from rts_agents.wrappers.expert_advice import ExpertAdvice
from rts_agents.wrappers.record import RecordReplay
from rts_agents.wrappers.versus import Versus

__all__ = ["ExpertAdvice", "ManagerAssist", "OpponentBelief", "RecordReplay", "Versus"]
