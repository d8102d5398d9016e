"""Find an agent by name, file or import path. Nothing is imported until it is asked for."""

import contextlib
import inspect
import os
import pkgutil
from pathlib import Path
from typing import Any, NamedTuple

from rts_gym.errors import InputError, NotAnAgentError, running_user_code
from rts_gym.game.agents import Agent
from rts_gym.game.python_agent import PythonAgent
from rts_gym.user_code import import_attribute


class Entry(NamedTuple):
    target: str  # module:attribute
    description: str


_MANAGERS = "rts_agents.manager.builtin"
# A file in rts_agents/scripted/orders or rts_agents/strategies/shipped needs no entry.
_AGENTS = {
    "random": Entry("rts_agents.random_agent:RandomAgent", "Takes random legal macro actions."),
    "manager-2008": Entry(f"{_MANAGERS}:manager_2008", "McCoy and Mateas's agent; sees all."),
    "manager": Entry(f"{_MANAGERS}:manager", "The expert: five better managers, under fog."),
    "manager-no-model": Entry(f"{_MANAGERS}:manager_no_model", "The expert, blind to styles."),
    "manager-macro": Entry(f"{_MANAGERS}:manager_macro", "The expert with a learner's actions."),
    "ppo": Entry("rts_agents.learned.builtin:ppo", "A policy trained by cloning and league play."),
    "ppo-v1": Entry("rts_agents.learned.builtin:ppo_v1", "The first `ppo`, which never changes."),
    "ladder": Entry("rts_agents.ladder:ladder", "One of the ten levels, drawn for each game."),
}
_LEVELS = {f"level-{number}": f"Level {number} of the ladder." for number in range(1, 11)}


def agent_names() -> dict[str, str]:
    """The built-in agents, with a line on each."""
    orders = {name: agent.description for name, agent in _toml_agents().items()}
    return orders | {name: entry.description for name, entry in _AGENTS.items()} | _LEVELS


def _toml_agents() -> dict[str, Any]:
    return pkgutil.resolve_name("rts_agents.toml_agents:built_in_toml_agents")()


def load_agent(choice: Any) -> Agent:
    """An agent from a name, a build order's or strategy's .toml file, a training run's folder,
    `module:attr`, `file.py:Class`, or a class or object with an `act(view)` method."""
    found = resolve_agent(os.fspath(choice)) if isinstance(choice, str | os.PathLike) else choice
    if isinstance(found, type):
        found = instantiate(found)
    if isinstance(found, Agent):
        return found
    if not callable(getattr(found, "act", None)):
        raise NotAnAgentError(
            f"{choice!r} is not an agent: it has no act(view) method. "
            "Wrap a policy function in rts_agents.PolicyAgent."
        )
    return PythonAgent(found)


def resolve_agent(text: str) -> Any:
    """What a name, file or import path stands for, which may not be an agent."""
    if text in _AGENTS:
        return pkgutil.resolve_name(_AGENTS[text].target)
    if text in _LEVELS:
        return pkgutil.resolve_name("rts_agents.ladder:LEVELS")[list(_LEVELS).index(text)]
    if ":" not in text and text in _toml_agents():
        return _toml_agents()[text]
    if text.lower().endswith(".toml"):
        return pkgutil.resolve_name("rts_agents.toml_agents:load_toml_agent")(text)
    if text and Path(text).is_dir():  # Path("") is the working folder
        return pkgutil.resolve_name("rts_agents.learned:load_policy")(text)
    if not text.rpartition(":")[0]:
        raise InputError(
            f"unknown agent {text!r}: give one of {', '.join(agent_names())}, "
            "a .toml build order or strategy, a training run's folder, module:attr or file.py:Class"
        )
    return import_attribute(text)


def instantiate(agent_class: type) -> Any:
    try:
        with contextlib.suppress(ValueError):  # a class written in C may have no signature
            inspect.signature(agent_class).bind()
    except TypeError as error:
        raise NotAnAgentError(
            f"{agent_class.__name__} is not an agent until it is given its arguments: {error}"
        ) from None
    with running_user_code():
        return agent_class()
