"""Whatever a user gives the arena is played soundly, or refused with its cause."""

import contextlib
import re
import tomllib
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from arena.fights import rosters
from formats import (
    EDGES,
    SAVINGS,
    as_toml,
    damaged_bytes,
    damaged_data,
    quick,
    read_back,
    read_or_refuse,
)
from hypothesis import given, settings
from hypothesis import strategies as st

from rts_gym.arena.agents import ask_every
from rts_gym.arena.batch import Batch
from rts_gym.arena.match import Fixture, play
from rts_gym.arena.predict import Predictor
from rts_gym.arena.registry import load_agent
from rts_gym.arena.scenarios import load_scenario, random_mix
from rts_gym.arena.units import load_units
from rts_gym.rules import load_rules
from rts_gym.rules.tables import MAX_KINDS

MANUAL = (Path(__file__).parents[2] / "docs/arena.md").read_text("utf-8")
UNITS = re.search(r"```toml\n(.*?)```", MANUAL, re.DOTALL)[1]
CASTERS = "archmage", "mountain_king", "priest", "sorceress", "mortar_team"
few = settings(quick, max_examples=25)  # a table takes a while to fill


def assert_sound(batch):
    fight = batch.bouts[0].fight
    whole = batch.units.table[0].kinds["hp"]
    for army in fight.armies:
        assert ((army.shields >= 0) & (army.shields <= army.hp)).all()
        assert (army.hp <= whole[army.kind]).all()
        assert (abs(army.x) <= fight.half_width).all()
        assert (abs(army.y) <= fight.half_height).all()


def fight_soundly(scenario, units=None, frames=300):
    batch = Batch(1, units)
    batch.start(0, scenario, 0, (load_agent("computer"), load_agent("no-overkill-caster")))
    batch.advance(frames)
    assert_sound(batch)


@pytest.mark.parametrize("save", SAVINGS.values(), ids=SAVINGS)
def test_units_read_the_same_however_they_were_saved(save):
    assert read_back(load_units, save(UNITS)).digest == read_back(load_units, UNITS).digest


def test_the_whole_table_reads_back():
    units = load_units()
    assert read_back(load_units, as_toml(units.spec.model_dump())).digest == units.digest


@few
@given(damaged_bytes(UNITS) | damaged_data(tomllib.loads(UNITS)).map(as_toml))
def test_damaged_units_are_read_or_refused_by_name(content):
    read_or_refuse(load_units, content)


def casters():
    units = load_units().spec.units
    return {"units": {name: units[name].model_dump(exclude_none=True) for name in CASTERS}}


@few
@given(damaged_data(casters(), [0, 1, 16, 100, 500, 1000, 30_000]).map(as_toml))
def test_any_figures_that_are_read_can_fight(content):
    if units := read_or_refuse(load_units, content):
        fight_soundly(load_scenario(",".join(f"{name}:2" for name in CASTERS), gap=0), units)


def test_the_slowest_unit_still_walks():
    units = read_back(load_units, "[units.zealot]\nspeed = 0.1")
    assert units.table[0].kinds[units.kind("zealot")].stride == 1


def test_the_largest_rules_fit_the_arena():
    spec = load_rules().spec
    footman = spec.units["footman"].model_dump(exclude_none=True)
    more = {f"unit{number}": footman for number in range(MAX_KINDS - len(spec.products))}
    predictor = Predictor(read_back(load_rules, as_toml({"units": more})))
    assert predictor.predict([("unit0", 10**30)], [("footman", 60)]).advantage == 0


@pytest.mark.parametrize("text", ["Heroes-5", " heroes_5\r\n", "HEROES 5"])
def test_a_name_reads_the_same_however_it_is_typed(text):
    assert load_scenario(text) == load_scenario("heroes-5")


@quick
@given(rosters(), rosters(), st.sampled_from([",", ";", " ,\r\n"]), st.sampled_from(["vs", "Vs."]))
def test_armies_read_back_from_text(first, second, comma, versus):
    def text(army):
        return "".join(f"{name.title()} :\t{size}{comma}" for name, size in Counter(army).items())

    scenario = load_scenario(f"{text(first)} {versus}\n{text(second)}")
    assert (sorted(scenario.first), sorted(scenario.second)) == (sorted(first), sorted(second))


@quick
@given(damaged_bytes("zealot:3,dark templar:12 vs marine:64"))
def test_damaged_text_is_played_or_refused(content):
    with contextlib.suppress(ValueError):
        fight_soundly(content.decode("latin-1"), frames=8)


@pytest.mark.parametrize(
    "field",
    [
        {"width": 4000, "height": 4000, "gap": 1, "spread": 1333, "mirrored": False},
        {"width": 4000, "height": 64, "gap": 4000, "spread": 0},
        {"width": 65, "height": 65, "gap": 2, "spread": 21, "scatter": False},
    ],
)
def test_the_largest_armies_fight_on_the_oddest_fields(field):
    fight_soundly(load_scenario("archmage:32,siege_tank:32", **field))


@quick
@given(st.integers(-1, 2), st.lists(st.integers(-9, 450) | st.sampled_from(EDGES), max_size=2))
def test_any_orders_are_obeyed_or_refused(seat, orders):
    batch = Batch(1)
    batch.start(0, "priest:1,archmage:63 vs marine:64", 0, (None, None))
    with contextlib.suppress(ValueError):
        batch.order(0, seat, orders)
        batch.advance(24)
    assert_sound(batch)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: load_scenario("a" + " " * 10**6), "5,000 characters"),
        (lambda: random_mix(10**12, 1, 0), "from 1 to 64"),
        (lambda: ask_every(Batch(1).bouts, 0, -8), "period"),
        (lambda: Batch(1).advance(np.float64(0.5)), "at least 1"),
    ],
)
def test_sizes_beyond_the_limits_are_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_an_agent_may_change_its_lists_but_not_make_up_units():
    class Popper:
        def act(self, view):
            enemy = view.enemies.pop()
            while view.own:
                view.attack(view.own.pop(), enemy)

    class Forger:
        def act(self, view):
            view.enemies.append(view.enemies[0]._replace(slot=-56))
            view.attack(view.own[0], view.enemies[-1])

    fixtures = [Fixture("marine:4 vs marine:2", 0, 0)]
    assert play(Popper, "attack-closest", fixtures)[0].outcome == "win"
    with pytest.raises(ValueError, match="not one of this view's `enemies`"):
        play(Forger, "attack-closest", fixtures)
