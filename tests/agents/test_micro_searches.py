import copy
import itertools
import pickle
from types import SimpleNamespace

import numpy as np
import pytest
from arena.fights import SCRIPTS, Stage, scenarios
from hypothesis import given, settings
from hypothesis import strategies as st

from rts_agents.micro import searches
from rts_agents.micro.searches import AlphaBeta, Portfolio, Uct
from rts_agents.micro.tactician.agent import Tactician
from rts_gym.arena.batch import Batch
from rts_gym.arena.match import Fixture, play
from rts_gym.arena.registry import load_agent
from rts_gym.arena.scenarios import load_scenario, random_mix

SEARCHES = [AlphaBeta, Uct, Portfolio]
THINKERS = [*SEARCHES, Tactician]


def wins(a, b, scenarios):
    fixtures = [Fixture(scenario, seed, seed % 2) for seed, scenario in enumerate(scenarios)]
    return sum(record.outcome == "win" for record in play(a, b, fixtures))


@pytest.mark.parametrize("thinker", THINKERS)
def test_a_search_beats_the_script_of_its_playouts(thinker):
    assert wins(thinker(work=400_000), "no-overkill", ["protoss-8"] * 6) >= 5


@pytest.mark.parametrize("script", SCRIPTS)
def test_the_tactician_beats_each_script_in_mixes(script):
    mixes = [random_mix(12, types, seed=types) for types in (1, 2, 3, 4)]
    assert wins(Tactician(work=300_000), script, mixes) == 4


@pytest.mark.parametrize("evaluation", ["ltd", "ltd2"])
def test_alpha_beta_finds_a_kill_that_no_script_sees(evaluation):
    """The scripts shoot the reaver, which survives. The marine would kill us if it lived."""
    agent = AlphaBeta(evaluation, work=200_000)
    stage = Stage([("dragoon", 0, 0)], [("reaver", 100, 0), ("marine", 120, 0)], (agent, None))
    stage.west.hp[0], stage.west.shields[0] = 5, 0
    stage.east.hp[:2], stage.east.shields[0] = (30, 10), 0
    stage.east.loaded_at[:2] = 200, 2
    stage.run(1)
    assert stage.east.hp[:2].tolist() == [30, 0]


@pytest.mark.parametrize("search", SEARCHES)
def test_the_evaluation_matters(search):
    fixtures = [Fixture("zealot:3,dragoon:3,archon:2", seed, 0) for seed in range(3)]
    agents = [search(evaluation, work=100_000) for evaluation in ("ltd", "ltd2", "fuzzy")]
    assert len({tuple(play(agent, "kiter-value", fixtures)) for agent in agents}) == 3


@settings(derandomize=True, deadline=None, database=None, max_examples=40)
@given(st.sampled_from(THINKERS), scenarios(), st.sampled_from(SCRIPTS), st.integers(1, 60_000))
def test_counted_work_repeats_exactly_from_either_seat(thinker, scenario, script, work):
    scenario = load_scenario(scenario, time_limit=300)
    west, east = play(thinker(work=work), script, [Fixture(scenario, 1, seat) for seat in (0, 1)])
    assert west._replace(seat=1) == east


@pytest.mark.parametrize("thinker", THINKERS)
@pytest.mark.parametrize("clone", [copy.deepcopy, lambda batch: pickle.loads(pickle.dumps(batch))])
def test_a_copy_of_a_full_fight_goes_on_alike(thinker, clone):
    batch = Batch(1)
    batch.start(0, "archon:32,dragoon:32", 0, (thinker(work=300_000), load_agent("kiter")))
    batch.advance(30)
    twin = clone(batch)
    for each in (batch, twin):
        each.advance(30)
    assert np.array_equal(*(each.bouts["fight"]["armies"]["x"] for each in (batch, twin)))


@pytest.mark.parametrize("search", [AlphaBeta, Uct])
def test_a_search_stops_early_when_its_tree_is_spent(search):
    agents = search(work=10**12), "kiter"
    stage = Stage([("marine", 0, 0)], [("marine", 100, 0)], agents, time_limit=5)
    stage.east.hp[0] = 1
    stage.run(1)
    assert stage.batch.outcome(0, 0) == "win"


@pytest.mark.parametrize("thinker", THINKERS)
def test_a_budget_in_milliseconds_is_used_and_kept(thinker, monkeypatch):
    """On a clock by which each slice of thought takes a millisecond."""
    clock = itertools.count()
    monkeypatch.setattr(searches, "time", SimpleNamespace(perf_counter=lambda: next(clock) / 1000))
    batch = Batch(1)
    batch.start(0, "protoss-24", 0, (thinker(milliseconds=10), None))
    batch.advance(1)
    assert 8 <= next(clock) - 1 <= 10


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"evaluation": "ltd3"}, "evaluation"),
        ({"work": 0}, "work"),
        ({"milliseconds": float("inf")}, "milliseconds"),
        ({"playout_frames": -1}, "playout_frames"),
        ({"measure": "measure.json"}, "for the fuzzy evaluation"),
    ],
)
def test_bad_settings_are_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        Uct(**arguments)


def test_the_fuzzy_evaluation_refuses_units_that_it_does_not_know():
    with pytest.raises(ValueError, match="marine"):
        play("uct-fuzzy", "kiter", [Fixture("marines-3", 0, 0)])
