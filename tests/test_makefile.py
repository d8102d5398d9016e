"""`make install` finds its Python. Stubs stand in for the interpreters and for pip."""

import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
WANTED = (ROOT / ".python-version").read_text().strip()
PYTHON = """#!/bin/sh
if [ "$1" = -c ]; then case "$2" in *'"{version}."'*) exit 0;; *) exit 1;; esac; fi
rm -rf .venv && mkdir -p .venv/bin && cp {path} .venv/bin/python && touch .venv/pyvenv.cfg
cp {pip} .venv/bin/pip
"""

pytestmark = pytest.mark.skipif(not shutil.which("make"), reason="there is no make")


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)
    return path


def python(path, version):
    pip = script(Path("pip").absolute(), "#!/bin/sh\necho installed >> pip.log")
    return script(Path(path), PYTHON.format(version=version, path=path, pip=pip))


def make(*arguments):
    settings = {"PATH": str(Path("bin").absolute()), "HOME": str(Path.cwd())}
    return subprocess.run(["make", *arguments], env=settings, capture_output=True, text=True)


@pytest.fixture(autouse=True)
def _in_a_clone_with_a_later_python(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "Makefile", ".python-version", "pyproject.toml", "constraints.txt":
        shutil.copy(ROOT / name, name)
    script(Path("rts_gym/__init__.py"), "")
    python("bin/python3", "3.99")
    for tool in "make", "cat", "cp", "echo", "mkdir", "rm", "test", "touch":
        Path("bin", tool).symlink_to(shutil.which(tool))


@pytest.mark.parametrize(
    "place", [f"bin/python{WANTED}", f".pyenv/versions/{WANTED}.2/bin/python", "uv/python"]
)
def test_it_replaces_a_venv_of_another_version_and_installs_once(place):
    wanted = python(place, WANTED)
    script(Path("bin/uv"), "#!/bin/sh\necho uv/python")
    subprocess.run(["bin/python3", "-m", "venv"], check=True)
    Path(".venv/installed").touch()
    assert [make("install").returncode for _ in range(2)] == [0, 0]
    assert Path(".venv/bin/python").read_text() == wanted.read_text()
    assert Path("pip.log").read_text() == "installed\n"


@pytest.mark.parametrize("arguments", [["train"], ["test", "PYTHON=python3"], ["lowest"]])
def test_without_that_python_it_says_how_to_get_it_and_removes_nothing(arguments):
    kept = python(".venv/bin/python", "3.99")
    done = make(*arguments)
    assert (done.returncode, kept.exists(), Path("pip.log").exists()) == (2, True, False)
    assert f"uv python install {WANTED}" in done.stderr
