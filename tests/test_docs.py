"""The manual's examples run, and its links lead somewhere."""

import re
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("name", ["agents.md", "managers.md", "modelling.md", "tournaments.md"])
def test_the_examples_run(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    found = examples(ROOT / "docs" / name)
    assert found
    for example in found:
        exec(example, {"__name__": "__main__"})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_example_runs_from_the_wheel_without_torch(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory"]
    subprocess.run([*build, tmp_path], cwd=ROOT, check=True, capture_output=True)
    (wheel,) = tmp_path.glob("*.whl")
    zipfile.ZipFile(wheel).extractall(tmp_path / "site")
    # -S leaves out the editable install; the libraries come from this environment.
    paths = [str(tmp_path / "site"), sysconfig.get_path("purelib")]
    program = f"import sys; sys.path += {paths}; sys.modules['torch'] = None\n"
    program += examples(PAGES[0])[0] + "print(rts_gym.__file__)"
    done = subprocess.run(
        [sys.executable, "-S", "-c", program], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert re.search(r"^(win|loss|draw) ", done.stdout)
    assert str(tmp_path / "site") in done.stdout
    assert done.stderr.count("compiling the engine") == 1
