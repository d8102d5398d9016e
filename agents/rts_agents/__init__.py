"""Agents for rts-gym. None of them needs torch."""

from rts_agents.policy_agent import PolicyAgent

__all__ = ["PolicyAgent"]
