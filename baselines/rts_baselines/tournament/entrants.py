"""Find a tournament's agents among names, files and folders, without running any of them."""

import collections
import inspect
import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from rts_agents.learned.storage import SPEC_FILE
from rts_baselines.matches import Venue
from rts_baselines.tournament.records import printable
from rts_gym.arena.agents import ArenaAgent
from rts_gym.errors import InputError
from rts_gym.files import FilePath
from rts_gym.game.agents import Agent
from rts_gym.user_code import import_source

MAX_ENTRANTS = 200
AGENT_FILE = "agent.py"  # which plays for a folder that holds one submission


class Entrant(NamedTuple):
    name: str  # in the tables. It never comes from the agent, so none can pass for another.
    choice: str
    path: Path | None = None  # its file, or its training run's folder
    runs_code: bool = False  # a user's
    was_found: bool = False  # in a folder, and not asked for by name

    def load(self, venue: Venue) -> Any:
        """This is what runs a user's code."""
        if self.runs_code and self.choice == str(self.path):
            return venue.load_agent(_agent_in(import_source(self.choice)))
        return venue.load_agent(self.choice)


def find_entrants(choices: Sequence[FilePath], venue: Venue) -> list[Entrant]:
    """In the order of their names, so that the order of the choices changes nothing."""
    found = [entrant for choice in choices for entrant in _entrants(os.fspath(choice), venue)]
    if not 2 <= len(found) <= MAX_ENTRANTS:
        raise InputError(f"a tournament takes 2 to {MAX_ENTRANTS} agents, not {len(found)}")
    uses = collections.Counter(entrant.name for entrant in found)
    named: dict[str, Entrant] = {}
    for entrant in found:
        name = printable(entrant.name if uses[entrant.name] == 1 else entrant.choice)
        if name in named:
            raise InputError(f"{name} is entered twice")
        named[name] = entrant._replace(name=name)
    return [named[name] for name in sorted(named)]


def _entrants(choice: str, venue: Venue) -> Iterator[Entrant]:
    path = Path(choice)
    source, colon, attribute = choice.rpartition(":")
    if choice in venue.agent_names():
        yield Entrant(choice, choice)
    elif _is_agent(path, venue) or path.is_file():
        yield _at(path)
    elif choice and path.is_dir():
        yield from _in_folder(path, venue)
    elif source.endswith(".py"):
        yield Entrant(attribute, f"{Path(source)}:{attribute}", Path(source), runs_code=True)
    else:  # module:attr, or a mistake that loading it will name
        yield Entrant(attribute or choice, choice, runs_code=bool(colon))


def _in_folder(folder: Path, venue: Venue) -> list[Entrant]:
    entrants = {path: _submission(path, venue) for path in _visible(folder)}
    found = [entrant._replace(was_found=True) for entrant in entrants.values() if entrant]
    if not found:
        raise InputError(
            f"{folder} holds no agents: no {' or '.join(venue.suffixes)} file, and no training run"
        )
    for path in (path for path, entrant in entrants.items() if not entrant):
        cause = f"has no {AGENT_FILE} or single agent" if path.is_dir() else "is not an agent"
        print(f"Skipping {printable(str(path))}, which {cause}.", file=sys.stderr)
    return found


def _submission(path: Path, venue: Venue) -> Entrant | None:
    """A file or a run, or the agent in a folder, under that folder's name."""
    if _is_agent(path, venue):
        return _at(path)
    if not path.is_dir():
        return None
    agents = [each for each in _visible(path) if _is_agent(each, venue)]
    if path / AGENT_FILE in agents:
        agents = [path / AGENT_FILE]
    elif (path / "__init__.py").exists():  # a package of helpers
        return None
    return _at(agents[0])._replace(name=path.name) if len(agents) == 1 else None


def _visible(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if not path.name.startswith((".", "_")))


def _is_agent(path: Path, venue: Venue) -> bool:
    return (path / SPEC_FILE).is_file() if path.is_dir() else path.suffix.lower() in venue.suffixes


def _at(path: Path) -> Entrant:
    if path.is_dir():  # with ./, or a run called `ppo` would be taken for the built-in agent
        choice = str(path) if path.parent != Path() else f"{os.curdir}{os.sep}{path}"
        return Entrant(path.absolute().name, choice, path)
    return Entrant(path.stem, str(path), path, runs_code=path.suffix.lower() == ".py")


def _agent_in(module: ModuleType) -> Any:
    """What the file calls `agent`, or else its one agent class that is no other's base."""
    if hasattr(module, "agent"):
        return module.agent
    classes = {
        each
        for _, each in inspect.getmembers(module, inspect.isclass)
        if each.__module__ == module.__name__
        and (hasattr(each, "act") or issubclass(each, Agent | ArenaAgent))
    }
    classes -= {base for each in classes for base in each.__mro__[1:]}
    if len(classes) != 1:
        raise InputError(
            f"{module.__file__} defines {len(classes)} classes with an act(view) method: "
            "define one, or say which plays with `agent = ...`"
        )
    return classes.pop()
