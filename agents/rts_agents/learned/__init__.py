"""Trained policies as plain arrays and JSON, which play without torch and load without pickle."""

from rts_agents.learned.policy import Layer, Policy, PolicySpec
from rts_agents.learned.storage import as_agent, load_policy, read_policy, save_policy

__all__ = ["Layer", "Policy", "PolicySpec", "as_agent", "load_policy", "read_policy", "save_policy"]
