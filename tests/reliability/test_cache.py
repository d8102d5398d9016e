"""The cache of machine code, on a toy that compiles in a moment."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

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

twin = entry(scaled)
""",
}
ASK = "print(rts_toy.answer(10), rts_toy.twin(1))"
ANSWER = "21 2"
ONCE = "rts-gym: compiling the engine. This happens once and takes under a minute.\n"
# Root may write anywhere. Python's own files may be in root's home, so it gives up its real and
# effective ids only once it has compiled something, and has imported all that this needs.
AS_A_USER = """
import os, numba
if os.getuid() == 0:
    numba.njit(lambda: 1)()
    os.setuid(65534)
"""


@pytest.fixture
def toy():
    """Not in pytest's folder, which only its owner can enter."""
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o755)
        folder = Path(name) / "site"
        folder.mkdir()
        for name, text in SOURCES.items():
            (folder / name).write_text(text)
        yield folder


def start(folder, before="", **settings):
    # Without bytecode, which Python itself would leave stale after an edit within one second.
    command = [sys.executable, "-B", "-c", f"import rts_toy\n{before}\n{ASK}"]
    unset = ("NUMBA_CACHE_DIR", "XDG_CACHE_HOME")
    settings = {key: value for key, value in os.environ.items() if key not in unset} | settings
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen(command, cwd=folder, env=settings, text=True, **pipes)


def outcome(process):
    """What it printed, and its errors."""
    printed, errors = process.communicate(timeout=120)
    assert process.returncode == 0, errors
    return printed.strip(), errors


def run(*arguments, **settings):
    return outcome(start(*arguments, **settings))


def test_the_cache_is_used_until_any_imported_file_changes(toy):
    assert run(toy) == (ANSWER, ONCE)
    assert run(toy) == (ANSWER, "")
    old_code = set(toy.rglob("*.nbc"))
    (toy / "rts_toy_figures.py").write_text("FACTOR = 3\n")
    assert run(toy) == ("31 3", ONCE)
    new_code = set(toy.rglob("*.nbc"))
    assert len(new_code) == len(new_code - old_code) == 2  # no old code can be under a new name


USERS_CODE = """
import os
import numpy as np
import settings
from rts_gym.compiled import entry, kernel
from helpers import doubled

TABLE = np.arange(2000) * int(os.environ["STEP"])

@kernel
def scaled(number: int) -> int:
    return settings.FACTOR * number

@entry
def answer(number: int) -> int:
    return doubled(number) + np.sum(TABLE[1000:1001])

twin = entry(scaled)
"""
USERS_HELPER = """
from rts_gym.compiled import kernel

@kernel
def doubled(number: int) -> int:
    return 2 * number
"""


AS_AN_AGENT = """
from pathlib import Path
from rts_gym.user_code import import_source

bot = import_source(str(Path(__file__).with_name("bot.py")))
answer, twin = bot.answer, bot.twin
"""


@pytest.mark.parametrize("main", [USERS_CODE, AS_AN_AGENT], ids=["imported", "an agent's file"])
def test_a_users_constants_and_callees_are_followed_wherever_they_come_from(toy, main):
    (toy / "rts_toy.py").write_text(main)
    (toy / "bot.py").write_text(USERS_CODE)
    (toy / "helpers.py").write_text(USERS_HELPER)
    (toy / "settings.py").write_text("FACTOR = 2\n")
    assert run(toy, STEP="1") == ("1020 2", ONCE)
    assert run(toy, STEP="1") == ("1020 2", "")
    (toy / "settings.py").write_text("FACTOR = 3\n")
    assert run(toy, STEP="2") == ("2020 3", ONCE)
    (toy / "helpers.py").write_text(USERS_HELPER.replace("2 *", "4 *"))
    assert run(toy, STEP="2") == ("2040 3", ONCE)


def test_processes_and_machines_that_compile_at_once_leave_code_for_each(toy):
    machines = [{}, {}, {"NUMBA_CPU_NAME": "generic"}]
    processes = [start(toy, "print(flush=True); input()", **machine) for machine in machines]
    for process in processes:
        process.stdout.readline()  # it is about to compile
    for process in processes:
        print(file=process.stdin, flush=True)
    assert [outcome(process)[0] for process in processes] == [ANSWER] * 3
    assert len(list(toy.rglob("*.nbi"))) == 2 * 2  # an index shared by two machines could be raced
    assert [run(toy, **machine) for machine in machines[1:]] == [(ANSWER, "")] * 2


def test_a_damaged_cache_is_replaced(toy):
    run(toy)
    (index,), (code,) = toy.rglob("*answer*.nbi"), toy.rglob("*scaled*.nbc")
    index.write_bytes(b"")
    code.write_bytes(code.read_bytes()[:100])
    assert run(toy) == (ANSWER, ONCE)
    assert run(toy) == (ANSWER, "")


@pytest.mark.skipif(sys.platform != "linux", reason="it knows only Linux's cache folder")
def test_a_read_only_install_caches_in_the_users_home_or_says_that_it_cannot(toy):
    home = toy.with_name("home")
    home.mkdir()
    home.chmod(0o777)
    toy.chmod(0o555)
    assert run(toy, AS_A_USER, HOME=str(home)) == (ANSWER, ONCE)
    assert run(toy, AS_A_USER, HOME=str(home)) == (ANSWER, "")
    assert len(list((home / ".cache" / "numba").rglob("*.nbc"))) == 2
    printed, errors = run(toy, AS_A_USER, HOME=str(toy))
    assert (printed, errors.count("set NUMBA_CACHE_DIR")) == (ANSWER, 1)
