"""Case bases as TOML files."""

import functools
import json
from pathlib import Path
from typing import Any, Literal

from rts_agents.micro.cases.schema import Case, CaseBase, Settings
from rts_agents.micro.cases.storage import case_label, store
from rts_gym.arena.units import UnitsChoice, load_units
from rts_gym.errors import InputError
from rts_gym.files import (
    MAX_FILE_BYTES,
    FilePath,
    Strict,
    blaming,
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
    lines = _pairs(base.model_dump(exclude={"cases"}))
    for case in base.cases:
        lines += ["", "[[cases]]", *_case_lines(case)]
    text = ("\n".join(lines) + "\n").encode()
    if len(text) > MAX_FILE_BYTES:
        raise InputError(f"{path}: these cases need over the {MAX_FILE_BYTES:,} bytes of a file")
    write_atomically(path, text)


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
