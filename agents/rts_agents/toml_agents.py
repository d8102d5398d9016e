"""The agents that are TOML files: build orders, and parametric strategies."""

from rts_agents.scripted import ScriptedAgent, built_in_orders, load_build_order
from rts_agents.strategies import StrategyAgent, built_in_strategies, load_strategy
from rts_gym.files import FilePath, read_toml


def load_toml_agent(path: FilePath) -> ScriptedAgent | StrategyAgent:
    return load_strategy(path) if "strategy" in read_toml(path) else load_build_order(path)


def built_in_toml_agents() -> dict[str, ScriptedAgent | StrategyAgent]:
    return {**built_in_orders(), **built_in_strategies()}
