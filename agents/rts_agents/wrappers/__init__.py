"""Wrappers that bring the experts into RTS-Full-v0. Each takes a single env or a native batch."""

from rts_agents.wrappers.assist import ManagerAssist
from rts_agents.wrappers.belief import OpponentBelief
from rts_agents.wrappers.expert_advice import ExpertAdvice
from rts_agents.wrappers.record import RecordReplay

__all__ = ["ExpertAdvice", "ManagerAssist", "OpponentBelief", "RecordReplay"]
