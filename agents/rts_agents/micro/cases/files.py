"""Case bases as TOML files."""

import functools
import itertools
import json
from pathlib import Path
from typing import Any, Literal

import tomlkit
from tomlkit.items import AoT

from rts_agents.micro.cases.schema import Case, CaseBase, Settings
from rts_agents.micro.cases.storage import case_label, store
from rts_gym.arena.units import UnitsChoice, load_units
from rts_gym.errors import InputError
from rts_gym.files import (
    MAX_FILE_BYTES,
    FilePath,
    Strict,
    blaming,
    read_text,
    read_toml,
    validated,
    write_atomically,
)

SHIPPED = ("heroes-14", "heroes-5")  # named after the scenarios that they were taught in

type CasesChoice = FilePath | CaseBase


class _File(Strict):
    """The cases are checked one by one, so that a fault can be given its case's name."""

    format_version: Literal[1]
    origin: str = ""
    settings: Settings = Settings()
    cases: list[dict[str, Any]] = []


def load_cases(choice: CasesChoice = "heroes-14", units: UnitsChoice = None) -> CaseBase:
    """A shipped base, or the one in a file. Raises InputError for a bad file."""
    if isinstance(choice, CaseBase):
        return choice
    if choice in SHIPPED:
        return _shipped(choice)
    file = validated(_File, read_toml(choice), choice)
    with blaming(choice):
        cases = tuple(
            validated(Case, case, case_label(number, case.get("name")))
            for number, case in enumerate(file.cases)
        )
        base = CaseBase(origin=file.origin, settings=file.settings, cases=cases)
        store(base, load_units(units))
    return base


@functools.cache
def _shipped(name: str) -> CaseBase:
    return load_cases(Path(__file__).with_name(f"{name}.toml"))


def save_cases(base: CaseBase, path: FilePath) -> None:
    """If `path` holds a case base, only what differs is written anew, so its comments stay."""
    lines = _pairs(base.model_dump(exclude={"cases"}))
    for case in base.cases:
        lines += ["", "[[cases]]", *_case_lines(case)]
    text = "\n".join(lines) + "\n"
    content = (_edited(path, base, text) or text).encode()
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"{path}: these cases need over the {MAX_FILE_BYTES:,} bytes of a file")
    write_atomically(path, content)


def _edited(path: FilePath, base: CaseBase, text: str) -> str | None:
    """The file's text, changed to say what `text` says of `base`. None if it holds no case base."""
    if not Path(path).is_file():
        return None
    try:
        old = validated(CaseBase, read_toml(path), path)
    except InputError:
        return None
    head, blocks = _split(read_text(path))
    fresh_head, fresh_blocks = _split(text)
    parts = [_updated(head, fresh_head, _changes(old.with_cases(), base.with_cases()))]
    unused = list(zip(old.cases, blocks, strict=False))
    for case, fresh in zip(base.cases, fresh_blocks, strict=True):
        if found := next((pair for pair in unused if pair[0].name == case.name), None):
            unused.remove(found)
            parts.append(_updated(found[1], fresh, _changes(found[0], case)))
        else:
            parts.append(fresh)
    return "\n\n".join(part.strip("\n") for part in parts) + "\n"


def _split(text: str) -> tuple[str, list[str]]:
    """What precedes the cases, and the text of each `[[cases]]` with the comments just above it."""
    document = tomlkit.parse(text)
    document.setdefault("format_version", 1)
    tables = document.pop("cases", None)
    parts = [tomlkit.dumps(document)]
    for table in tables if isinstance(tables, AoT) else []:
        lines = parts.pop().splitlines(keepends=True)
        above = len(list(itertools.takewhile(lambda line: line.startswith("#"), reversed(lines))))
        cut = len(lines) - above
        block = tomlkit.dumps({"cases": AoT([table], parsed=True)})
        parts += ["".join(lines[:cut]), "".join(lines[cut:]) + block]
    return parts[0], parts[1:]


def _changes(old: Strict, new: Strict) -> list[str]:
    # A behaviour that is given as 0 differs from one that is left out.
    given = (each.model_dump(include={"behaviours"}, exclude_unset=True) for each in (old, new))
    before, after = (dict(each) | exact for each, exact in zip((old, new), given, strict=True))
    return [key for key in after if before[key] != after[key]]


def _updated(text: str, fresh_text: str, keys: list[str]) -> str:
    """The head of a file or one case, with these keys as `fresh_text` has them."""
    if not keys:
        return text
    documents: list[Any] = [tomlkit.parse(text), tomlkit.parse(fresh_text)]
    table, fresh = (each["cases"][0] if "cases" in each else each for each in documents)
    for key in keys:
        if key in fresh:
            table[key] = fresh[key]
        else:
            table.pop(key, None)
    return tomlkit.dumps(documents[0])


def _case_lines(case: Case) -> list[str]:
    """A line for each unit, and for each kind's behaviours."""
    data = case.model_dump(exclude_defaults=True, exclude={"behaviours"})
    armies = {key: data.pop(key) for key in ("own", "enemies")}
    lines = _pairs(data)
    for key, army in armies.items():
        lines += [f"{key} = [", *(f"    {_value(unit)}," for unit in army), "]"]
    given = {name: each.model_dump(exclude_unset=True) for name, each in case.behaviours.items()}
    return [*lines, "", "[cases.behaviours]", *_pairs(given)] if given else lines


def _pairs(table: dict[str, Any]) -> list[str]:
    return [f"{key} = {_value(value)}" for key, value in table.items()]


def _value(value: Any) -> str:
    """But for tables, and one character that TOML wants escaped, JSON's forms are TOML's."""
    if isinstance(value, dict):
        return f"{{ {', '.join(_pairs(value))} }}"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", r"\u007f")
