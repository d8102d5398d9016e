"""`evaluate --out` and `reproduce baselines` go on after `kill -9`."""

import json
from pathlib import Path

import pytest
from clusters import kill_command

from rts_baselines.evaluation import evaluate_into
from rts_baselines.matches import Venue

STALL_IN_THE_SECOND_PAIRING = """
import pathlib, time
from rts_baselines.matches import Venue

def stall(*arguments, **options):
    pathlib.Path("stalled").touch(), time.sleep(100)

def first(*arguments, play=Venue.suite_match, **options):
    Venue.suite_match = stall
    return play(*arguments, **options)

Venue.suite_match = first
"""


class StoppedError(Exception):
    pass


@pytest.fixture
def played(monkeypatch):
    """The places of each pairing that is played. It stops after `played.limit` of them."""

    class Pairings(list):
        limit = None

    def counted(venue, a, b, places, *terms, play=Venue.suite_match, **options):
        if len(pairings) == pairings.limit:
            raise StoppedError
        pairings.extend(places)
        return play(venue, a, b, places, *terms, **options)

    pairings = Pairings()
    monkeypatch.setattr(Venue, "suite_match", counted)
    return pairings


@pytest.mark.parametrize(
    "line", ["evaluate kiter --suite micro-v0", "reproduce baselines --row kiter"]
)
def test_kill_9_loses_only_the_pairing_under_way(run, played, line):
    line += " --games 4 --out"
    kill_command(f"{line} out", Path("stalled").exists, STALL_IN_THE_SECOND_PAIRING)
    [journal] = Path("out").rglob("*.jsonl")
    journal.write_text(journal.read_text() + '{"key":"12')  # as if it had died while writing
    code, table, _ = run(f"{line} out")
    assert (code, played) == (0, ["protoss-5", "kiting"])
    assert not journal.exists()
    assert run(f"{line} unbroken")[1] == table
    [resumed], [unbroken] = (Path(out).rglob("*.csv") for out in ("out", "unbroken"))
    assert resumed.read_bytes() == unbroken.read_bytes()


@pytest.mark.parametrize("change", ["nothing", "agent", "games", "split"])
def test_a_pairing_is_kept_only_while_its_terms_stand(tmp_path, played, change):
    order, terms = tmp_path / "mine.toml", {"games": 1, "maps": ["small"], "split": "validation"}
    passive = Path(__file__).parents[2] / "agents/rts_agents/scripted/orders/passive.toml"
    order.write_text(passive.read_text())
    played.limit = 2
    with pytest.raises(StoppedError):
        evaluate_into(tmp_path, "found", order, "full-v0", **terms)
    order.write_text(passive.read_text() + "# edited" * (change == "agent"))
    terms |= {"games": {"games": 2}, "split": {"split": "train"}}.get(change, {})
    played.limit = None
    evaluate_into(tmp_path, "found", order, "full-v0", **terms)
    assert len(played) == (3 if change == "nothing" else 5)
    assert len(json.loads((tmp_path / "found.json").read_text())["results"]) == 3


def test_a_pairing_with_code_is_played_again_as_its_weights_may_have_changed(tmp_path, played):
    (tmp_path / "bot.py").write_text("class Bot:\n    def act(self, view): pass\n")
    call = tmp_path, "found", f"{tmp_path}/bot.py:Bot", "micro-v0"
    played.limit = 2
    with pytest.raises(StoppedError):
        evaluate_into(*call, games=1)
    played.limit = None
    evaluate_into(*call, games=1)
    assert played == ["marines-3", "protoss-5"] * 2 + ["kiting"]
