"""A tournament's journal of any version opens, and is then written as the latest."""

import json
import shutil
from pathlib import Path

import pytest

from rts_baselines.tournament.journal import open_journal
from rts_baselines.tournament.records import Terms


def header(path):
    return json.loads(path.read_text().splitlines()[0])


@pytest.mark.parametrize(
    ("version", "files"), [("v1", {}), ("v2", {"/class/weights.npz": "0c", "/class/log.txt": None})]
)
def test_a_later_release_opens_it(tmp_path, version, files):
    path = Path(shutil.copy(Path(__file__).with_name(version) / "journal.jsonl", tmp_path))
    terms = Terms(**header(path)["terms"] | {"rts_gym_version": "9.0", "agents_revision": 9})
    games = open_journal(path, terms, start_again=False)
    assert (games[0].winner, games[0].files, header(path)["format_version"]) == (1, files, 2)
    assert open_journal(path, terms, start_again=False) == games
