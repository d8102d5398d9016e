"""Whatever a format can hold comes back from its file."""

import csv
import io

import numpy as np
import pytest
from formats import as_toml, file_of, quick, read_back
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from rules.extremes import extreme_rules

from rts_agents.micro.cases import CaseBase, Settings, load_cases, save_cases
from rts_agents.micro.fuzzy import Measure, load_measure
from rts_agents.micro.fuzzy.battle_files import COLUMNS, DELIMITERS, read_battles
from rts_agents.micro.fuzzy.measure import SET_NAMES
from rts_agents.scripted import load_build_order
from rts_gym.files import write_json
from rts_gym.game.maps import open_map, save_map
from rts_gym.game.terrain import GameMap, Terrain
from rts_gym.replays import save_replay
from rts_gym.replays.files import GameReplay, printable, read_replay
from rts_gym.rules import load_rules

few = settings(quick, max_examples=15)
TILES = st.sampled_from([Terrain.GRASS, Terrain.FOREST, Terrain.WATER, Terrain.ROCK])


def through_file(save, load, thing):
    with file_of("") as path:
        save(thing, path)
        return load(path)


@few
@given(
    arrays(np.uint8, st.tuples(st.integers(16, 128), st.integers(24, 128)), elements=TILES),
    st.integers(1, 1_000_000),
)
def test_a_map(terrain, gold):
    terrain[:12] = Terrain.GRASS
    drawn = open_map(GameMap(terrain, [[1, 1], [18, 6]], [[10, 0, gold]])).draw(0)
    found = through_file(save_map, open_map, drawn).draw(0)
    assert all(map(np.array_equal, vars(found).values(), vars(drawn).values(), strict=True))


@few
@given(st.randoms(use_true_random=True))
def test_rules(rng):
    rules = extreme_rules(rng)
    assert read_back(load_rules, as_toml(rules.spec.model_dump())).digest == rules.digest


@few
@given(st.lists(st.tuples(st.integers(0, 1000), st.integers(2, 1000)), max_size=20))
def test_a_build_order(pauses):
    ranges = [(low, low + width) for low, width in pauses]
    text = as_toml({"format_version": 1, "steps": [{"pause": each} for each in ranges]})
    assert [step.pause for step in read_back(load_build_order, text).order.steps] == ranges


@few
@given(st.text(min_size=1, max_size=200), st.floats(0, 1000), st.integers(0, 24))
def test_a_case_base(text, weight, number):
    case = load_cases().cases[number].model_copy(update={"name": text, "note": text})
    base = CaseBase(origin=text, settings=Settings(weights={"x": weight}), cases=[case])
    assert through_file(save_cases, load_cases, base) == base


@few
@given(arrays(float, len(SET_NAMES), elements=st.floats(-1e9, 1e9)), st.text())
def test_a_measure(values, origin):
    values = dict(zip(SET_NAMES, values.tolist(), strict=True))
    measure = Measure(format_version=1, integral="max", most_units=3, origin=origin, values=values)
    assert (
        through_file(lambda data, path: write_json(path, data), load_measure, measure.model_dump())
        == measure
    )


@pytest.mark.parametrize("delimiter", DELIMITERS)
@few
@given(arrays(float, (3, 9), elements=st.floats(0, 1e9)), st.permutations(COLUMNS[1:]))
def test_battles(delimiter, table, columns):
    table[0, 0] = 0.5  # or else every point might part thousands
    writer = csv.DictWriter(text := io.StringIO(), columns, delimiter=delimiter)
    writer.writeheader()
    writer.writerows(dict(zip(COLUMNS[1:], row, strict=True)) for row in table.tolist())
    battles = read_back(read_battles, text.getvalue())
    assert np.array_equal(np.c_[battles.armies, battles.scores], table)


@few
@given(st.text(st.characters(), max_size=600), st.integers(0, 2**63 - 1), st.floats(-1, 1))
def test_a_replay(name, seed, handicap):
    replay = GameReplay(
        players=(printable(name), printable(name + "\udc80\n")),
        seat=1,
        seed=seed,
        rules_digest="",
        terrain=[[5]],
        starts=[],
        mines=[],
        terms=((True, handicap), (False, 0)),
        moments=[(0, [(1, 2, 3, 4)], [("units.squad", 5, 6)])],
    )
    assert through_file(save_replay, read_replay, replay) == replay
