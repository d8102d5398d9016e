"""Build orders: readable TOML files, played by one compiled interpreter."""

from rts_agents.scripted.agent import ScriptedAgent, built_in_orders, load_build_order

__all__ = ["ScriptedAgent", "built_in_orders", "load_build_order"]
