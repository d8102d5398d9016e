"""A small reactive planner after ABL. It knows nothing of the game; see docs/planner.md."""

from rts_agents.planner.manager import Manager, alternative, daemon
from rts_agents.planner.memory import Memory
from rts_agents.planner.planner import Planner
from rts_agents.planner.steps import Act, Parallel, Sequential, Spawn, Step, Subgoal, Wait

__all__ = [
    "Act",
    "Manager",
    "Memory",
    "Parallel",
    "Planner",
    "Sequential",
    "Spawn",
    "Step",
    "Subgoal",
    "Wait",
    "alternative",
    "daemon",
]
