import copy
import pickle

import numpy as np
import pytest
from arena.fights import HEROES, SCRIPTS, Stage, attack, scenarios
from hypothesis import given, settings
from hypothesis import strategies as st

from rts_gym.arena.batch import Batch
from rts_gym.arena.match import Fixture, play
from rts_gym.arena.orders import Verb, order_to
from rts_gym.arena.registry import agent_names, load_agent

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=100)
seeds, scripts = st.integers(0, 2**63 - 1), st.sampled_from(SCRIPTS)


def started(scenario, seed, a, b, seat=0):
    batch = Batch(1)
    batch.start(0, scenario, seed, (load_agent(a), load_agent(b)), seat)
    return batch


@seeded
@given(scenarios(64) | scenarios(names=HEROES), seeds, scripts, scripts)
def test_swapping_seats_gives_the_same_fight_turned_round(scenario, seed, a, b):
    batches = [started(scenario, seed, a, b, seat) for seat in (0, 1)]
    for batch in batches:
        batch.advance()
    one, other = (batch.bouts[0].fight for batch in batches)
    assert (one.frame, one.ending) == (other.frame, other.ending)
    for army, image in zip(one.armies, other.armies[::-1], strict=True):
        assert np.array_equal([army.hp, army.x, army.y], [image.hp, -image.x, -image.y])


@seeded
@given(scenarios() | scenarios(names=HEROES), seeds, scripts, scripts, st.integers(5, 90))
def test_fights_stay_sound_and_end_alike_however_time_is_cut(scenario, seed, a, b, frames):
    whole, cut = started(scenario, seed, a, b), started(scenario, seed, a, b)
    whole.advance()
    armies, has_magic = cut.bouts[0].fight.armies, cut.bouts[0].fight.has_magic
    while not cut.over[0]:
        before, began = armies["hp"].copy(), cut.bouts[0].fight.frame
        cut.advance(frames)
        assert cut.over[0] or cut.bouts[0].fight.frame == began + frames
        assert np.all((armies["shields"] >= 0) & (armies["shields"] <= armies["hp"]))
        whole_hp = cut.units.table[0].kinds["hp"][armies["kind"]]
        assert np.all(armies["hp"] <= (whole_hp * (before > 0) if has_magic else before))
        assert np.all(armies["mana"] >= 0)
        assert np.all((abs(armies["x"]) <= 640) & (abs(armies["y"]) <= 480))
    assert cut.bouts[0].fight.frame == whole.bouts[0].fight.frame <= scenario.time_limit
    assert np.array_equal(armies["hp"], whole.bouts[0].fight.armies["hp"])
    for army in armies:
        assert army.alive == sum(1 << slot for slot in np.flatnonzero(army.hp).tolist())


def test_a_fight_does_not_depend_on_the_one_before():
    last = Fixture("protoss-5", 7, 1)
    records = play("random", "kiter", [Fixture("zergling:64", 1, 0), last])
    assert records[1:] == play("random", "kiter", [last])


def test_a_record_is_from_the_first_agents_side():
    for seat in (0, 1):
        [record] = play("kiter", "kiter", [Fixture("scout:2 vs zealot:3", 0, seat)])
        assert (record.outcome, record.cause, record.seat) == ("win", "destruction", seat)
        assert (record.units_lost, record.units_killed, record.hp_left) == (0, 3, 500)
        assert 3 < record.mean_units < 5


class FocusFire:
    period = 10

    def __init__(self):
        self.calls = 0

    def act(self, view):
        assert view.frame == self.calls * self.period
        assert view.frame or all(unit.x < 0 for unit in view.own)
        self.calls += 1
        for unit in view.own:
            view.attack(unit, min(view.enemies, key=lambda enemy: enemy.hp))


def test_a_python_agent_plays_each_fight_afresh_from_either_seat():
    records = play(FocusFire, "random", [Fixture("marines-3", 3, seat) for seat in (0, 1)])
    assert records[0].outcome == "win"
    assert records[0]._replace(seat=1) == records[1]


def test_an_agent_comes_from_a_file(tmp_path):
    (tmp_path / "idle.py").write_text("class Idle:\n    def act(self, view): pass\n")
    [record] = play(f"{tmp_path}/idle.py:Idle", "kiter", [Fixture("marines-3", 0, 0)])
    assert (record.outcome, record.opponent_hp_left) == ("loss", 120)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda batch: pickle.loads(pickle.dumps(batch))])
def test_a_copy_of_a_batch_goes_on_alike(clone):
    batch = started("protoss-5", 0, "random", "kiter")
    batch.advance(50)
    twin = clone(batch)
    for each in (batch, twin):
        each.advance()
    assert np.array_equal(*(each.bouts["fight"]["armies"]["hp"] for each in (batch, twin)))


def test_every_name_loads():
    assert [load_agent(name).name for name in agent_names()] == list(agent_names())


def test_a_view_refuses_to_attack_a_friend():
    class Traitor:
        def act(self, view):
            view.attack(view.own[0], view.own[1])

    with pytest.raises(ValueError, match="not one of this view's `enemies`"):
        play(Traitor, "kiter", [Fixture("marines-3", 0, 0)])


@pytest.mark.parametrize(
    "orders", [[attack(1)], [order_to(Verb.MOVE, 8)], [-1], [1], [10_000], [0, 0]]
)
def test_bad_orders_are_refused(orders):
    with pytest.raises(ValueError, match="order"):
        Stage([("marine", 0, 0)], [("marine", 0, 0)]).run(1, orders)


@pytest.mark.parametrize(
    ("agent", "fixture", "message"),
    [
        ("soldiers-rush", Fixture("marines-3", 0, 0), "unknown arena agent"),
        ("no.such:module", Fixture("marines-3", 0, 0), "cannot load"),
        ("kiter", Fixture("marines-3", 0, 2), "seat 0 or 1"),
        ("kiter", Fixture("marines-3", -1, 0), "seed"),
        ("kiter", Fixture("ghost:3", 0, 0), "'ghost' is not one of zealot"),
    ],
)
def test_bad_matches_are_refused(agent, fixture, message):
    with pytest.raises(ValueError, match=message):
        play(agent, "kiter", [fixture])
