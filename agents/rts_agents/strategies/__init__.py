"""Parametric strategies: a few dozen numbers in a TOML file, played under fog by compiled code."""

from rts_agents.strategies.agent import (
    StrategyAgent,
    built_in_strategies,
    load_strategy,
    save_strategy,
)

__all__ = ["StrategyAgent", "built_in_strategies", "load_strategy", "save_strategy"]
