"""Build orders: readable TOML files, played by one compiled interpreter."""

from rts_agents.scripted.agent import ScriptedAgent, load_build_order

__all__ = ["ScriptedAgent", "load_build_order"]
