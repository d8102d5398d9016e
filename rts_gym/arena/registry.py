"""Find an arena agent by name or import path. Nothing is imported until it is asked for."""

import os
import pkgutil
from pathlib import Path
from typing import Any

from rts_gym.arena.agents import ArenaAgent
from rts_gym.arena.python_agent import PythonAgent
from rts_gym.game.registry import Entry, resolve_agent

_SCRIPTS = "rts_gym.arena.agents"
_SEARCHES = "rts_agents.micro.builtin"
_TACTICIAN = "rts_agents.micro.tactician.agent"
_LEARNED = "rts_agents.learned.arena"
_CASES = "rts_agents.micro.cases.builtin"
_AGENTS = {
    name: Entry(f"{module}:{name.replace('-', '_')}", description)
    for module, name, description in [
        (_SCRIPTS, "random", "Gives each unit a random order."),
        (_SCRIPTS, "attack-closest", "Attacks the closest enemy."),
        (_SCRIPTS, "attack-weakest", "Attacks the enemy in range with the fewest hit points."),
        (_SCRIPTS, "attack-value", "Attacks the enemy in range with most damage per hit point."),
        (_SCRIPTS, "no-overkill", "As attack-value, but wastes no blow on the doomed."),
        (_SCRIPTS, "kiter", "As attack-closest, and backs away while it reloads."),
        (_SCRIPTS, "kiter-value", "As attack-value, and backs away while it reloads."),
        (_SCRIPTS, "no-overkill-caster", "As no-overkill, and casts whenever it can."),
        (
            _SCRIPTS,
            "computer",
            "Hunts heroes, casters and the hurt, and casts with care.",
        ),
        (_SEARCHES, "alpha-beta", "Alpha-beta search considering durations."),
        (_SEARCHES, "uct", "UCT search considering durations."),
        (_SEARCHES, "portfolio", "Portfolio Greedy Search."),
        (_SEARCHES, "alpha-beta-fuzzy", "alpha-beta with a fuzzy integral in place of LTD2."),
        (_SEARCHES, "uct-fuzzy", "uct with a fuzzy integral in place of LTD2."),
        (_SEARCHES, "portfolio-fuzzy", "portfolio with a fuzzy integral in place of LTD2."),
        (_TACTICIAN, "tactician", "The strongest: searches plans from a rich set of tactics."),
        (_CASES, "cbr", "For hero battles: follows the nearest of 25 taught cases."),
        (_LEARNED, "ppo", "Trained policies for marines-3, protoss-5 and kiting."),
    ]
}


def agent_names() -> dict[str, str]:
    """The built-in arena agents, with a line on each."""
    return {name: entry.description for name, entry in _AGENTS.items()}


def load_agent(choice: Any) -> ArenaAgent:
    """An agent from a name, a case base's .toml file, a training run's folder, `module:attr`,
    `file.py:Class`, an `ArenaAgent`, or a class or object with an `act(view)` method."""
    found = _find(os.fspath(choice)) if isinstance(choice, str | os.PathLike) else choice
    if isinstance(found, type):
        found = found()
    if isinstance(found, ArenaAgent):
        return found
    if not callable(getattr(found, "act", None)):
        raise TypeError(f"{choice!r} is not an arena agent: it has no act(view) method")
    return PythonAgent(found)


def _find(text: str) -> Any:
    if text in _AGENTS:
        return pkgutil.resolve_name(_AGENTS[text].target)
    if text and Path(text).is_dir():  # Path("") is the working folder
        return pkgutil.resolve_name(f"{_LEARNED}:load_arena_policy")(text)
    if text.lower().endswith(".toml"):
        return pkgutil.resolve_name("rts_agents.micro.cases:Cbr")(text)
    if ":" not in text:
        raise ValueError(
            f"unknown arena agent {text!r}: give one of {', '.join(_AGENTS)}, "
            "a .toml case base, a training run's folder, module:attr or file.py:Class"
        )
    return resolve_agent(text)
