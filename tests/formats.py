"""What the tests of every file format share: the ways people save a text, and ways to damage one.

A format needs three short tests::

    @pytest.mark.parametrize("save", SAVINGS.values(), ids=SAVINGS)
    def test_it_reads_the_same_however_it_was_saved(save):
        assert read_back(load, save(TEXT)) == read_back(load, TEXT)

    @quick
    @given(damaged_bytes(TEXT) | damaged_data(tomllib.loads(TEXT)).map(as_toml))
    def test_damage_is_read_or_refused_by_name(content):
        read_or_refuse(load, content)

and a round trip, through `read_back`, of whatever it can write.
"""

import codecs
import copy
import functools
import json
import math
import operator
import tempfile
from contextlib import contextmanager
from pathlib import Path

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

quick = settings(
    max_examples=60,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)

SAVINGS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "no-last-line-end": lambda text: text.rstrip("\n").encode(),
    "blank-lines": lambda text: ("\n" + text.replace("\n", "\n\n")).encode(),
    "trailing-spaces": lambda text: text.replace("\n", " \t\n").encode(),
}

# Each edge of each integer type that a record has.
EDGES = sorted({0} | {s * 2**n - d for n in (0, 7, 15, 31, 63) for s in (1, -1) for d in (0, 1)})
ODD_VALUES = [*EDGES, 10**30, 0.5, 1e308, math.inf, math.nan, True, "", "x", "é\n", [], [[]], {}]
_ODD_BYTES = [*(bytes([byte]) for byte in b"\0\xff\n\r\t \"'\\[]{}=,;.#-09e"), b"9" * 5000]


@contextmanager
def file_of(content, name="file"):
    """Unlike `tmp_path`, it is new for each of hypothesis's examples."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        yield path


def read_back(read, content, name="file"):
    with file_of(content, name) as path:
        return read(path)


def read_or_refuse(read, content, name="file"):
    """What was read, or None after a ValueError that starts with the file's name and says more."""
    with file_of(content, name) as path:
        try:
            return read(path)
        except ValueError as error:
            message = str(error)
    assert message.startswith(str(path)), message
    assert len(str(path)) + 10 < len(message) < 20_000, message[:200]
    return None


@st.composite
def damaged_bytes(draw, content):
    """A file with a stretch cut out, doubled or overwritten, or with its end lost."""
    content = content.encode() if isinstance(content, str) else content
    dice = draw(st.randoms(use_true_random=True))  # hypothesis's own numbers favour the first bytes
    start = dice.randrange(len(content))
    stretch = content[start : start + dice.choice([0, 1, 1, 2, 10, 100, len(content)])]
    patch = dice.choice([b"", stretch * 2, dice.choice(_ODD_BYTES), dice.randbytes(len(stretch))])
    return content[:start] + patch + content[start + len(stretch) :]


@st.composite
def damaged_data(draw, data, values=ODD_VALUES):
    """Tables and lists with one item removed, repeated, or replaced by one of `values`."""
    dice = draw(st.randoms(use_true_random=True))
    data, route = copy.deepcopy(data), _route(data, dice)
    parent, key = functools.reduce(operator.getitem, route[:-1], data), route[-1]
    deed = dice.choice(["remove", "repeat", *["replace"] * 6])
    if deed == "remove":
        del parent[key]
    elif deed == "replace":
        parent[key] = dice.choice(values)
    elif isinstance(parent, list):
        parent.append(parent[key])
    else:
        parent[key.upper()] = parent[key]
    return data


def _route(data, dice):
    """Keys that lead to an item. A long list is no likelier to be chosen than its neighbours."""
    key = dice.choice(list(data) if isinstance(data, dict) else range(len(data)))
    goes_on = isinstance(data[key], dict | list) and data[key] and dice.random() < 0.9
    return [key, *_route(data[key], dice)] if goes_on else [key]


def as_toml(table):
    return "".join(f"{pair}\n" for pair in _pairs(table))


def _pairs(table):
    return [f"{_toml(key)} = {_toml(value)}" for key, value in table.items() if value is not None]


def _toml(value):
    if isinstance(value, dict):
        return f"{{{', '.join(_pairs(value))}}}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_toml, value))}]"
    return repr(value) if isinstance(value, float) else json.dumps(value)
