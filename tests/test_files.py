"""The reader and the writer that every format uses."""

import json
import os
import stat
import tomllib
from concurrent.futures import ThreadPoolExecutor
from typing import Literal

import pytest
from formats import SAVINGS, as_toml, damaged_bytes, damaged_data, quick, read_back, read_or_refuse
from hypothesis import given

from rts_gym.files import (
    MAX_DEPTH,
    MAX_FILE_BYTES,
    Strict,
    read_json,
    read_toml,
    validated,
    write_atomically,
)

DATA = {"format_version": 1, "name": "Zoë", "sizes": [1.5, 2]}
TOML = 'format_version = 1\nname = "Zoë"\nsizes = [1.5, 2]\n'


class Sample(Strict):
    format_version: Literal[1]
    name: str = ""
    sizes: list[float] = []


@pytest.mark.parametrize("save", SAVINGS.values(), ids=SAVINGS)
def test_a_text_reads_the_same_however_it_was_saved(save):
    assert read_back(read_toml, save(TOML)) == DATA
    assert read_back(read_json, save(json.dumps(DATA, indent=1, ensure_ascii=False))) == DATA


@quick
@given(damaged_bytes(TOML) | damaged_data(DATA).map(as_toml))
def test_damage_is_read_or_refused_by_name(content):
    read_or_refuse(lambda path: validated(Sample, read_toml(path), path), content)


@pytest.mark.parametrize(
    ("read", "content", "message"),
    [
        (read_toml, TOML.encode("cp1252"), "line 2: .* save it as UTF-8"),
        (read_toml, "#" * (MAX_FILE_BYTES + 1), "over the limit of 1,000,000 bytes"),
        (read_toml, "\na" + ".a" * 400_000 + " = 1", "line 2: nested too deeply"),
        (read_toml, "[a" + " . 'b'.\"c\"" * 50_000 + "]", "line 1: nested too deeply"),
        (read_toml, "a = " + "[" * 900_000, "nested too deeply"),
        (read_toml, "a = " + "9" * 5000, "digits"),
        (read_toml, "a = 1\na = 2", "line 2|end of document"),
        (read_json, "[" * 900_000, "nested too deeply"),
        (read_json, '{"a": 1, "b": 2, "a": 3}', "'a' is given twice"),
        (read_json, '{\n"a": 1,,}', "line 2 column 8"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_fault_is_named_with_its_file(read, content, message):
    with pytest.raises(ValueError, match=f"mine.*({message})"):
        read_back(read, content, "mine")


def test_the_limit_of_nesting_is_as_stated():
    deepest = "[" * MAX_DEPTH + "]" * MAX_DEPTH
    assert read_back(read_json, deepest) == json.loads(deepest)
    with pytest.raises(ValueError, match="nested too deeply"):
        read_back(read_json, f"[{deepest}]")
    key = ".".join("a" * MAX_DEPTH) + " = 1"
    assert read_back(read_toml, key) == tomllib.loads(key)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"Name": "x"}, "^mine: Name: unknown key"),
        ({"sizes": [1, float("nan")]}, r"^mine: sizes\.1: .* finite"),
        ({"format_version": 2, "new": 1}, "^mine: format_version: .* reads only version 1$"),
        ({"format_version": "1"}, "^mine: format_version: give a number, not text$"),
        ({"sizes": ["x"] * 1010}, r"sizes\.9: .*\nmine: and 1,000 more faults$"),
    ],
)
def test_a_wrong_value_is_named_with_its_place(changes, message):
    with pytest.raises(ValueError, match=message):
        validated(Sample, DATA | changes, "mine")


def test_an_interrupted_write_leaves_only_the_old_file(tmp_path, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    write_atomically(tmp_path / "file", b"old")
    monkeypatch.setattr("os.fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        write_atomically(tmp_path / "file", b"new")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def test_writers_of_one_file_do_not_mix(tmp_path):
    contents = [bytes([number]) * 100_000 for number in range(16)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(write_atomically, [tmp_path / "file"] * 16, contents))
    assert (tmp_path / "file").read_bytes() in contents


def test_a_failed_write_names_the_file(tmp_path):
    with pytest.raises(FileNotFoundError, match="mine"):
        write_atomically(tmp_path / "absent" / "mine", b"")


@pytest.mark.skipif(os.name != "posix", reason="links, modes and named pipes")
def test_writing_keeps_links_modes_and_pipes(tmp_path):
    file, link, pipe = (tmp_path / name for name in ("file", "link", "pipe"))
    file.touch(0o600)
    link.symlink_to(file)
    write_atomically(link, b"new")
    assert (file.read_bytes(), stat.S_IMODE(file.stat().st_mode)) == (b"new", 0o600)
    os.mkfifo(pipe)
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    write_atomically(pipe, b"new")
    assert os.read(reader, 10) == b"new"
    os.close(reader)
