"""Records, random numbers, and imports that the cache can follow."""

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


def test_bounds_checks_refuse_a_negative_index(tmp_path):
    (tmp_path / "rts_toy.py").write_text("""
import numpy as np
from rts_gym.compiled import Vector, entry

@entry
def read(values: Vector[np.int64], index: int) -> int:
    return values[index]

print(read(np.arange(3), 2), flush=True)
read(np.arange(3), -1)
""")
    command, settings = [sys.executable, "rts_toy.py"], os.environ | {"NUMBA_BOUNDSCHECK": "1"}
    result = subprocess.run(command, cwd=tmp_path, env=settings, capture_output=True, text=True)
    assert result.stdout == "2\n"
    assert "IndexError" in result.stderr
