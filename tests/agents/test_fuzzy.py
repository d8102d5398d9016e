"""The integrals against hand-worked values, the value of a fight, and the measure's file."""

import json
import math
from collections.abc import Sequence

import numpy as np
import pytest

from rts_agents.micro.fuzzy import Measure, MeasureTable, fuzzy_value, load_measure
from rts_agents.micro.fuzzy.measure import SET_NAMES
from rts_gym.arena.batch import Batch
from rts_gym.arena.bout import Bout
from rts_gym.arena.state import UnitTable
from rts_gym.arena.units import PROTOSS
from rts_gym.compiled import entry

# Not monotonic. Every other set is worth 1000, so that using one shows.
VALUES = {
    "zealot": 1,
    "dragoon": 2,
    "carrier": 9,
    "zealot+dragoon": 5,
    "zealot+carrier": 3,
    "dragoon+carrier": 11,
    "zealot+dragoon+carrier": 7,
}


def measure_for(integral, **changes):
    values = dict.fromkeys(SET_NAMES, 1000) | VALUES
    return Measure(format_version=1, integral=integral, most_units=10, values=values, **changes)


def power(integral, **army):
    return measure_for(integral).powers(np.array([[army.get(name, 0) for name in PROTOSS]])).item()


@entry
def _value(
    bouts: Sequence[Bout], tables: Sequence[UnitTable], seat: int, measures: Sequence[MeasureTable]
) -> float:
    return fuzzy_value(bouts[0].fight, tables[0], seat, measures[0])


def value(batch, measure, seat=0):
    return _value(batch.bouts, batch.units.table, seat, measure.table())


def staged(scenario):
    batch = Batch(1)
    batch.start(0, scenario, 0, (None, None))
    return batch


@pytest.mark.parametrize(
    ("integral", "expected"),
    [
        ("choquet", 0.2 * 7 + 0.1 * 5 + 0.2 * 1),
        ("max", 0.5 * 7 + 0.3 * 11 + 0.2 * 11),
        ("mean", 0.5 * 16 / 4 + 0.3 * 25 / 4 + 0.2 * 30 / 4),
        ("order", 0.5 * 7 + 0.3 * 11 + 0.2 * 9),
    ],
)
def test_three_types_in_python_and_in_a_fight(integral, expected):
    assert power(integral, zealot=5, dragoon=3, carrier=2) == pytest.approx(expected)
    batch = staged("zealot:5,dragoon:3,carrier:2 vs dragoon:4")
    assert value(batch, measure_for(integral)) == pytest.approx(expected - 0.4 * 2)
    assert value(batch, measure_for(integral), seat=1) == pytest.approx(0.4 * 2 - expected)


@pytest.mark.parametrize(
    ("integral", "expected"),
    [
        ("choquet", 0.2 * 7 + 0.2 * 9),
        ("max", 0.2 * 7 + 0.2 * 11 + 0.4 * 11),
        ("mean", 0.2 * 16 / 4 + 0.2 * 25 / 4 + 0.4 * 30 / 4),
        ("order", 0.2 * 5 + 0.2 * 5 + 0.4 * 7),
    ],
)
def test_equal_types_and_an_empty_army(integral, expected):
    assert power(integral, zealot=2, dragoon=2, carrier=4) == pytest.approx(expected)
    assert power(integral) == 0


@pytest.mark.parametrize(("exponent", "worth"), [(1, 0.25), (0.5, 0.5)])
def test_wounds_count_with_shields_and_the_dead_do_not(exponent, worth):
    batch = staged("zealot:2,carrier:1 vs dragoon:1")
    army = batch.bouts[0].fight.armies[0]
    army.hp[1], army.hp[2], army.alive = 40, 0, 0b011  # of 160
    measure = measure_for("order", hp_exponent=exponent)
    assert value(batch, measure) == pytest.approx((1 + worth) / 10 - 0.2)


def test_other_unit_types_get_no_value():
    batch = staged("zealot:2 vs zealot:1,marine:3")
    assert math.isnan(value(batch, load_measure()))
    with pytest.raises(ValueError, match="this fight has marine"):
        load_measure().check(batch.bouts[0].fight, batch.units)


@pytest.mark.parametrize("army", [[1] * 7, [-1] + [1] * 7, [math.nan] * 8])
def test_an_army_is_checked(army):
    with pytest.raises(ValueError, match="a row of 8"):
        load_measure().powers(np.array([army]))


def test_the_shipped_measure_ranks_plain_cases():
    assert value(staged("carrier:5 vs dragoon:5"), load_measure()) > 0
    assert value(staged("zealot:6,dragoon:6 vs zealot:3,dragoon:3"), load_measure()) > 0
    assert value(staged("protoss-24"), load_measure()) == 0


def test_a_file_gives_its_measure_back(tmp_path):
    (tmp_path / "measure.json").write_text(measure_for("mean").model_dump_json(), "utf-8-sig")
    assert load_measure(tmp_path / "measure.json") == measure_for("mean")


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"format_version": 2}, "format_version"),
        ({"integral": "sugeno"}, "integral"),
        ({"most_units": 0}, "most_units"),
        ({"hp_exponent": 0}, "hp_exponent"),
        ({"values": VALUES}, "248 sets have no value"),
        ({"values": {"marine": 1}}, "'marine' is not a set"),
        ({"values": dict.fromkeys(SET_NAMES, 1) | {"scout": math.nan}}, "values.scout"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, changes, cause):
    (tmp_path / "bad.json").write_text(json.dumps(load_measure().model_dump() | changes))
    with pytest.raises(ValueError, match=f"bad.json.*{cause}"):
        load_measure(tmp_path / "bad.json")
