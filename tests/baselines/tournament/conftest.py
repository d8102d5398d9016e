"""Fixtures for tournaments."""

import textwrap
from pathlib import Path

import pytest

from rts_baselines.tournament import ratings
from rts_baselines.tournament.round_robin import play_tournament


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def fight(monkeypatch):
    """Plays a quick tournament in the arena."""
    monkeypatch.setattr(ratings, "RESAMPLES", 20)

    def fight(*agents, out="out", **options):
        return play_tournament(agents, out, **{"scenarios": ["marines-3"], "games": 2} | options)

    return fight


@pytest.fixture
def enter():
    """Writes class/NAME.py, with an agent whose `act` has the given body."""

    def enter(name, body="pass", top=""):
        path = Path("class", f"{name}.py")
        path.parent.mkdir(exist_ok=True)
        head = (
            f"import ctypes, os, random, sys, time\n{top}\nclass Bot:\n    def act(self, view):\n"
        )
        path.write_text(head + textwrap.indent(body, " " * 8) + "\n", "utf-8")
        return path

    return enter
