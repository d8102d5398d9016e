"""Import a user's Python file, and the helper modules beside it, in the same way everywhere.

Each file gets a package of its own, whose name holds the file's path. So two agents may have
helpers of one name, and any process can import what a pickle names.
"""

import builtins
import functools
import hashlib
import importlib
import operator
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any
from urllib.parse import quote, unquote

from rts_gym.errors import InputError, running_user_code

# Those packages are children of this module, so that unpickling first installs the finder below.
__path__: list[str] = []
PREFIX = f"{__name__}."
PACKAGES = "rts_gym", "rts_agents", "rts_baselines"

_added_folders: set[str] = set()  # to sys.path


def import_attribute(text: str) -> Any:
    """What `module:attr` or `file.py:attr` names."""
    source, _, attribute = text.rpartition(":")
    module = import_source(source)
    try:
        return operator.attrgetter(attribute)(module) if attribute else module
    except AttributeError:
        raise InputError(
            f"cannot load the agent {text!r}: {source!r} has no attribute {attribute!r}"
        ) from None


def import_source(source: str) -> ModuleType:
    """From a .py file's path, or the name of a module that is installed or in the working folder.

    A file that has been edited is run again.
    """
    if source.lower().endswith(".py"):
        path = Path(source).absolute()
        package = _package_of(path, path.read_bytes())
        name = f"{package}.{_without_dots(path.stem)}"
    elif all(source.split(".")):
        package, name = _package_of(Path.cwd() / source, b""), source
    else:
        raise InputError(f"cannot load the agent: {source!r} is not a module's name")
    try:
        with running_user_code():
            _import_beside(package, name)
            local = sys.modules.get(f"{package}.{name}")
            return local or sys.modules[name]
    except SyntaxError as error:
        place = f"{error.filename}, line {error.lineno}"
        raise InputError(f"{place}: {type(error).__name__}: {error.msg}") from error
    except ModuleNotFoundError as error:
        missing = str(error.name).removeprefix(f"{package}.")
        if not f"{source}.".startswith(f"{missing}."):
            raise
        raise InputError(
            f"cannot load the agent: no module {missing!r} is installed or in {Path.cwd()}"
        ) from None


def _package_of(path: Path, content: bytes) -> str:
    escaped = _without_dots(quote(str(path), errors="surrogateescape"))
    return f"{PREFIX}{escaped}@{hashlib.sha256(content).hexdigest()[:8]}"


def _path_of(package: str) -> Path:
    return Path(unquote(package.removeprefix(PREFIX).partition("@")[0], errors="surrogateescape"))


def _without_dots(name: str) -> str:
    return name.replace(".", "%2E")


def _import_beside(
    package: str,
    name: str,
    globals: Any = None,
    locals: Any = None,
    fromlist: Sequence[str] | None = (),
    level: int = 0,
) -> ModuleType:
    """The `__import__` of a package's modules. It prefers the modules in the package's folder."""
    top, folder = name.partition(".")[0], str(_path_of(package).parent)
    beside = None if level else PathFinder.find_spec(top, [folder])
    usual = beside and _usual_spec(top)
    if not beside or (usual and not _takes_precedence(beside, usual)):
        return builtins.__import__(name, globals, locals, fromlist, level)
    module = builtins.__import__(name, vars(importlib.import_module(package)), None, fromlist, 1)
    for alias in (top, name):  # by which pickles of the user's own, such as models, name it
        if not usual and (alias not in sys.modules or _is_ours(sys.modules[alias])):
            sys.modules[alias] = sys.modules[f"{package}.{alias}"]
    return module


def _usual_spec(name: str) -> ModuleSpec | None:
    """What an import would find if no user's file had been loaded."""
    path = [entry for entry in sys.path if entry not in _added_folders]
    specs = (each.find_spec(name, path if each is PathFinder else None) for each in sys.meta_path)
    return next(filter(None, specs), None)


def _takes_precedence(beside: ModuleSpec, usual: ModuleSpec) -> bool:
    """Not over a library, so that a random.py among some agents hides none."""
    places = Path(usual.origin or "").parts
    is_installed = "site-packages" in places or "dist-packages" in places
    is_library = is_installed or usual.name in sys.stdlib_module_names or usual.name in PACKAGES
    return not is_library and beside.origin not in (None, usual.origin)


def _is_ours(module: ModuleType) -> bool:
    return getattr(module, "__name__", "").startswith(PREFIX)


class _Loader(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        """Without bytecode files, which litter the folder and miss an edit within a second."""
        return self.source_to_code(self.get_data(self.path), self.path)

    def exec_module(self, module: ModuleType) -> None:
        package = PREFIX + self.name.removeprefix(PREFIX).partition(".")[0]
        importer = functools.partial(_import_beside, package)
        vars(module)["__builtins__"] = vars(builtins) | {"__import__": importer}
        super().exec_module(module)


class _Finder:
    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: Any = None) -> ModuleSpec | None:
        if not name.startswith(PREFIX):
            return None
        file, inner = _path_of(name), name.removeprefix(PREFIX).partition(".")[2]
        if not inner:
            return _package_spec(name, str(file.parent))
        if file.suffix.lower() == ".py" and inner == _without_dots(file.stem):
            return spec_from_file_location(name, file, loader=_Loader(name, str(file)))
        spec = PathFinder.find_spec(name, path)
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _Loader(name, spec.loader.path)
        return spec


def _package_spec(name: str, folder: str) -> ModuleSpec:
    if folder not in sys.path:  # for importlib and pickle, which bypass `_import_beside`
        sys.path.append(folder)
        _added_folders.add(folder)
    spec = ModuleSpec(name, None)
    spec.submodule_search_locations = [folder]
    return spec


sys.meta_path.insert(0, _Finder)
