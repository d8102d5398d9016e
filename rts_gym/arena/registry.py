"""Find an arena agent by name or import path. Nothing is imported until it is asked for."""

import os
import pkgutil
from pathlib import Path
from typing import Any

from rts_gym.arena.agents import ArenaAgent, ScriptAgent
from rts_gym.arena.python_agent import PythonAgent
from rts_gym.arena.scripts import Script
from rts_gym.errors import InputError, NotAnAgentError
from rts_gym.game.registry import Entry, instantiate, resolve_agent

_SCRIPTS = {
    ScriptAgent(script).name: (script, description)
    for script, description in [
        (Script.RANDOM, "Gives each unit a random order."),
        (Script.ATTACK_CLOSEST, "Attacks the closest enemy."),
        (Script.ATTACK_WEAKEST, "Attacks the enemy in range with the fewest hit points."),
        (Script.ATTACK_VALUE, "Attacks the enemy in range with most damage per hit point."),
        (Script.NO_OVERKILL, "As attack-value, but wastes no blow on the doomed."),
        (Script.KITER, "As attack-closest, and backs away while it reloads."),
        (Script.KITER_VALUE, "As attack-value, and backs away while it reloads."),
        (Script.NO_OVERKILL_CASTER, "As no-overkill, and casts whenever it can."),
        (Script.COMPUTER, "Hunts heroes, casters and the hurt, and casts with care."),
    ]
}
_SEARCHES = "rts_agents.micro.builtin"
_TACTICIAN = "rts_agents.micro.tactician.agent"
_LEARNED = "rts_agents.learned.arena"
_CASES = "rts_agents.micro.cases.builtin"
_AGENTS = {
    name: Entry(f"{module}:{name.replace('-', '_')}", description)
    for module, name, description in [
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
    scripts = {name: description for name, (_, description) in _SCRIPTS.items()}
    return scripts | {name: entry.description for name, entry in _AGENTS.items()}


def load_agent(choice: Any) -> ArenaAgent:
    """An agent from a name, a case base's .toml file, a training run's folder, `module:attr`,
    `file.py:Class`, an `ArenaAgent`, or a class or object with an `act(view)` method."""
    found = _find(os.fspath(choice)) if isinstance(choice, str | os.PathLike) else choice
    if isinstance(found, type):
        found = instantiate(found)
    if isinstance(found, ArenaAgent):
        return found
    if not callable(getattr(found, "act", None)):
        raise NotAnAgentError(f"{choice!r} is not an arena agent: it has no act(view) method")
    return PythonAgent(found)


def _find(text: str) -> Any:
    if text in _SCRIPTS:
        return ScriptAgent(_SCRIPTS[text][0])
    if text in _AGENTS:
        return pkgutil.resolve_name(_AGENTS[text].target)
    if text and Path(text).is_dir():  # Path("") is the working folder
        return pkgutil.resolve_name(f"{_LEARNED}:load_arena_policy")(text)
    if text.lower().endswith(".toml"):
        return pkgutil.resolve_name("rts_agents.micro.cases:Cbr")(text)
    if ":" not in text:
        raise InputError(
            f"unknown arena agent {text!r}: give one of {', '.join(agent_names())}, "
            "a .toml case base, a training run's folder, module:attr or file.py:Class"
        )
    return resolve_agent(text)
