"""Find a tournament's agents among names, files and folders, without running any of them."""

import collections
import importlib.machinery
import importlib.util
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

MAX_ENTRANTS = 200

_folders: set[Path] = set()  # of the agents' files that this process has run


class Entrant(NamedTuple):
    name: str  # in the tables. It never comes from the agent, so none can pass for another.
    choice: str
    path: Path | None = None  # its file, or its training run's folder
    runs_code: bool = False  # a user's
    was_found: bool = False  # in a folder, and not asked for by name

    def load(self, venue: Venue) -> Any:
        """This is what runs a user's code."""
        if self.path is None or not self.runs_code:
            return venue.load_agent(self.choice)
        module = _import(self.path)
        attribute = self.choice.removeprefix(str(self.path)).removeprefix(":")
        return venue.load_agent(getattr(module, attribute) if attribute else _agent_in(module))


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
    elif _is_agent(path, venue):
        yield _at(path)
    elif choice and path.is_dir():
        yield from _in_folder(path, venue)
    elif source.endswith(".py"):
        yield Entrant(attribute, f"{Path(source)}:{attribute}", Path(source), runs_code=True)
    else:  # module:attr, or a mistake that loading it will name
        yield Entrant(attribute or choice, choice, runs_code=bool(colon))


def _in_folder(folder: Path, venue: Venue) -> list[Entrant]:
    shown = (path for path in folder.iterdir() if not path.name.startswith((".", "_")))
    found = [_at(path)._replace(was_found=True) for path in shown if _is_agent(path, venue)]
    if not found:
        raise InputError(
            f"{folder} holds no agents: no {' or '.join(venue.suffixes)} file, and no training run"
        )
    return found


def _is_agent(path: Path, venue: Venue) -> bool:
    return (path / SPEC_FILE).is_file() if path.is_dir() else path.suffix.lower() in venue.suffixes


def _at(path: Path) -> Entrant:
    if path.is_dir():  # with ./, or a run called `ppo` would be taken for the built-in agent
        choice = str(path) if path.parent != Path() else f"{os.curdir}{os.sep}{path}"
        return Entrant(path.absolute().name, choice, path)
    return Entrant(path.stem, str(path), path, runs_code=path.suffix.lower() == ".py")


def _import(path: Path) -> ModuleType:
    """As a new module, even if the other side's file has the same name or text."""
    name = f"entrant_{len(sys.modules)}"
    loader = importlib.machinery.SourceFileLoader(name, str(path))
    spec = importlib.util.spec_from_file_location(name, path, loader=loader)
    assert spec is not None  # as it has a loader
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    _take_helpers_from(path.parent.absolute())
    loader.exec_module(module)
    return module


def _take_helpers_from(folder: Path) -> None:
    """After the libraries, so that a random.py hides none. Before the other side's folder, whose
    helpers may have the same names."""
    others = _folders - {folder}
    for name in list(sys.modules):
        if any(_is_helper(name, other) for other in others):
            del sys.modules[name]
    sys.path.append(str(folder))
    sys.path.sort(key=lambda entry: Path(entry) in others)
    _folders.add(folder)


def _is_helper(name: str, folder: Path) -> bool:
    """A file in it, or a part of a `_package`: other folders in it may hold libraries."""
    file, top = getattr(sys.modules[name], "__file__", None), name.partition(".")[0]
    if not isinstance(file, str):
        return False
    is_in_package = top.startswith("_") and Path(file).is_relative_to(folder / top)
    return is_in_package or Path(file) == folder / f"{name}.py"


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
