"""The figures of units, buildings, upgrades and spells, kept as data."""

from rts_gym.rules.loader import Rules, RulesChoice, load_rules

__all__ = ["Rules", "RulesChoice", "load_rules"]
