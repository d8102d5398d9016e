"""Journals, summaries and datasets, however they were saved, damaged or cut short."""

import json

import numpy as np
import pytest
from formats import SAVINGS, damaged_bytes, damaged_data, file_of, quick, read_back, read_or_refuse
from hypothesis import given
from hypothesis import strategies as st

from rts_baselines import journal
from rts_baselines.csv_files import spreadsheet_rows
from rts_baselines.datasets import write_dataset
from rts_baselines.evaluation import Evaluation
from rts_baselines.evaluation.checkpoints import Checkpoints
from rts_baselines.evaluation.reports import read_scores
from rts_baselines.evaluation.suites import Trial
from rts_baselines.matches import Arena, Match, Player
from rts_baselines.modelling.recording import Game as Recording
from rts_baselines.tournament.journal import open_journal
from rts_baselines.tournament.records import Forfeit, Game, Terms
from rts_gym.arena.match import FightRecord
from rts_gym.game.match import GameRecord

ARENA = Arena()
TERMS = Terms.of(ARENA, ["marines-3"], "test", 0)
GAME = Game(
    agents=("Zoë", "李"),
    versions=("a", "b"),
    number=0,
    place="marines-3",
    seed=2,
    winner=1,
    cause="forfeit",
    forfeit=Forfeit.of(0, "raised", "Traceback\nValueError"),
)
PLAYER = Player("a", "fog", "macro", 60)


def journal_of(games):
    with file_of("") as path:
        open_journal(path, TERMS, start_again=False)
        journal.append_to_journal(path, games)
        return path.read_text()


def read_games(path):
    return open_journal(path, TERMS, start_again=False)


def read_pairing(path):
    record = FightRecord("marines-3", 2, 0, "win", "defeat", 90, 4.5, 1, 3, 20, 0)
    match = ARENA.match_type(PLAYER, PLAYER, [record], 0.5)
    trial = Trial("random", ("marines-3",))
    return Checkpoints(path, ARENA, 1, "test").once("kiter", trial, lambda: match)()


def summary():
    record = GameRecord("small", 2, 0, "win", "defeat", 600, 4.0, 2, 0, None, None)
    return Evaluation("full-v0", "test", "0", False, [Match(PLAYER, PLAYER, [record], 1)]).summary()


def checkpoints():
    with file_of("") as path:
        read_pairing(path)
        return path.read_text()


def as_lines(items):
    return "".join(f"{json.dumps(item)}\n" for item in items)


def damaged_lines(text):
    return damaged_bytes(text) | damaged_data(list(map(json.loads, text.splitlines()))).map(
        as_lines
    )


JOURNAL, CHECKPOINTS = journal_of([GAME, GAME]), checkpoints()
SUMMARY = json.dumps(summary(), indent=2)


@pytest.mark.parametrize("save", SAVINGS.values(), ids=SAVINGS)
def test_they_read_the_same_however_they_were_saved(save):
    assert read_back(read_games, save(JOURNAL)) == [GAME, GAME]
    assert read_back(read_pairing, save(CHECKPOINTS)) == read_back(read_pairing, "")
    assert read_back(read_scores, save(SUMMARY)) == read_back(read_scores, SUMMARY)


@pytest.mark.parametrize("save", ["crlf", "cr", "bom", "utf-16", "blank-lines"])
def test_a_csv_file_reads_the_same_however_it_was_saved(save):
    saved = SAVINGS[save]("name,wins\nZoë,3\n,\n")
    rows = read_back(lambda path: list(spreadsheet_rows(path, ["name", "wins"])), saved)
    assert rows == [{"name": "Zoë", "wins": "3"}]


@quick
@given(st.text(), st.integers(0, 2**63))
def test_any_name_survives_a_journal(name, seed):
    game = GAME.model_copy(update={"agents": (name, "b"), "seed": seed})
    assert read_back(read_games, journal_of([game])) == [game]


def test_a_journal_cut_anywhere_in_its_last_line_keeps_the_rest():
    whole, first_game = JOURNAL.encode(), len(journal_of([GAME]).encode())
    for end in range(first_game, len(whole) - 1):
        assert read_back(read_games, whole[:end]) == [GAME]


@quick
@given(damaged_lines(JOURNAL))
def test_a_damaged_journal_is_read_or_refused_by_name(content):
    read_or_refuse(read_games, content)


@quick
@given(damaged_lines(CHECKPOINTS))
def test_damaged_checkpoints_are_read_or_refused_by_name(content):
    if match := read_or_refuse(read_pairing, content):
        assert match.summary()["games"] >= 1


@quick
@given(damaged_bytes(SUMMARY) | damaged_data(summary()).map(json.dumps))
def test_a_damaged_summary_is_read_or_refused_by_name(content):
    read_or_refuse(read_scores, content)


@pytest.mark.parametrize(
    ("read", "text", "cause"),
    [
        (read_games, JOURNAL.replace('_version":2', '_version":3'), "only version 1 or 2"),
        (read_games, JOURNAL.replace('"winner":1', '"winner":0'), "line 2: the winner is not"),
        (read_pairing, CHECKPOINTS.replace(':2,"agents', ':3,"agents'), "only version 1 or 2"),
        (read_games, JOURNAL + "[" * 100_000 + "\n", "line 4: not valid JSON: nested too deeply"),
        (read_scores, SUMMARY.replace('"win_rate": 1.0', '"win_rate": 7'), "results.0.win_rate"),
    ],
    ids=["version", "winner", "pairings", "nesting", "rate"],
)
def test_a_fault_is_named(read, text, cause):
    with pytest.raises(ValueError, match=cause):
        read_back(read, text)


def test_an_oversized_journal_is_refused_unread(tmp_path):
    with (tmp_path / "journal").open("wb") as file:
        file.truncate(journal.MAX_JOURNAL_BYTES + 1)
    with pytest.raises(ValueError, match="over the limit"):
        read_games(tmp_path / "journal")


def test_an_export_that_fails_leaves_the_old_dataset_whole(tmp_path):
    def export(label, failing_split=None):
        def record(split):
            if split == failing_split:
                raise KeyboardInterrupt
            return [Recording(np.zeros((2, 3)), np.full(2, label), np.arange(2), 0.0, {})]

        write_dataset(tmp_path, record, [], {})

    export(1)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(KeyboardInterrupt):
        export(2, "test")
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
