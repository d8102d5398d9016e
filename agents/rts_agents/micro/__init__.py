"""Agents for the arena: combat searches, and the evaluations that guide them."""
