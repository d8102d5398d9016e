"""Records, random numbers, and a cache that is never stale."""

import ast
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from rts_gym.compiled import I8, I32, new_records, record
from rts_gym.compiled.random import Generator, random_below

ROOT = Path(__file__).parents[2]
SOURCES = {
    "rts_toy_figures.py": "FACTOR = 2\n",
    "rts_toy_callee.py": """
from rts_gym.compiled import kernel
from rts_toy_figures import FACTOR

@kernel
def scaled(number: int) -> int:
    return FACTOR * number
""",
    "rts_toy.py": """
from rts_gym.compiled import entry
from rts_toy_callee import scaled

@entry
def answer(number: int) -> int:
    return scaled(number) + 1
""",
}


def run_toy(folder):
    """Its answer, and whether it announced a compilation."""
    # Without bytecode, which Python itself would leave stale after an edit within one second.
    command = [sys.executable, "-B", "-c", "import rts_toy; print(rts_toy.answer(10))"]
    settings = os.environ | {"NUMBA_CACHE_DIR": str(folder / "cache")}
    result = subprocess.run(command, cwd=folder, env=settings, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return int(result.stdout), "compiling the engine" in result.stderr


def test_the_cache_is_used_until_any_imported_file_changes(tmp_path):
    for name, text in SOURCES.items():
        (tmp_path / name).write_text(text)
    assert run_toy(tmp_path) == (21, True)
    assert run_toy(tmp_path) == (21, False)
    (old_code,) = tmp_path.rglob("*.nbc")
    (tmp_path / "rts_toy_figures.py").write_text("FACTOR = 3\n")
    assert run_toy(tmp_path) == (31, True)
    (new_code,) = tmp_path.rglob("*.nbc")
    assert new_code != old_code  # so no interrupted save can leave old code under the new name


def is_seen_by_the_cache(node):
    if isinstance(node, ast.Import):
        return not any(alias.name.startswith("rts_") for alias in node.names)
    if node.level == 0 and not node.module.startswith("rts_"):
        return True
    package = Path(getattr(sys.modules.get(node.module), "__path__", ["/nowhere"])[0])
    names_a_module = any((package / f"{alias.name}.py").exists() for alias in node.names)
    return node.level == 0 and not names_a_module


def test_compiled_modules_import_in_the_one_way_that_the_cache_follows():
    for path in [*(ROOT / "rts_gym").rglob("*.py"), *(ROOT / "agents").rglob("*.py")]:
        text = path.read_text("utf-8")
        if "\n@kernel" in text or "\n@entry" in text:
            tree = ast.parse(text)
            for node in tree.body:  # compiled code cannot use an import inside a function
                if isinstance(node, ast.Import | ast.ImportFrom):
                    assert is_seen_by_the_cache(node), f"{path}, line {node.lineno}"


def test_records_start_at_zero_and_share_one_dtype():
    @record
    class Pair:
        small: I8
        large: I32

    pairs = new_records(Pair, 2)
    pairs[1].large = 2**31 - 1
    assert pairs.tolist() == [(0, 0), (0, 2**31 - 1)]
    assert pairs.dtype is new_records(Pair, 1).dtype


def test_a_field_that_numpy_would_hide_is_refused():
    with pytest.raises(TypeError, match="size"):

        @record
        class Box:
            size: I8


@np.errstate(over="ignore")  # the arithmetic is meant to wrap
def test_random_numbers_are_those_of_splitmix64_and_uniform():
    generator = new_records(Generator, 1)[0]
    assert random_below(generator, 2**16) == 0xE220  # the top of its published first output
    counts = Counter(random_below(generator, 3) for _ in range(3000))
    assert sorted(counts) == [0, 1, 2]
    assert max(counts.values()) < 1080
