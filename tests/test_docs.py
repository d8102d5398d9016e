"""The manual's examples run, and its links lead somewhere."""

import re
import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize(
    "page", [page for page in PAGES if examples(page)], ids=lambda page: page.name
)
def test_the_snippets_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for example in examples(page):
        exec(example, {"__name__": "__main__"})


@pytest.mark.parametrize(
    ("name", "printed"),
    [("own_reward", "workers: 0.1"), ("own_opponent", "boomer"), ("look_ahead", "0 train_peasant")],
)
def test_the_short_examples_run(name, printed, capsys):
    runpy.run_path(str(ROOT / "examples" / f"{name}.py"))
    assert printed in capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors(target), f"{target.name}#{anchor}"


def test_the_readme_lists_every_page():
    assert [
        page.name for page in PAGES[1:] if f"docs/{page.name}" not in PAGES[0].read_text()
    ] == []


def test_the_tables_of_indexes_are_up_to_date():
    """After a change: python docs/spaces.py"""
    writer = runpy.run_path(str(ROOT / "docs" / "spaces.py"))
    assert writer["text"]() == writer["PAGE"].read_text("utf-8")
