"""Each sample as people would save it, and damaged. What is still accepted is also played, so that
NUMBA_BOUNDSCHECK=1 shows any value that would lead a kernel outside an array."""

import json
import lzma
import tomllib
from pathlib import Path

import numpy as np
import pytest
from formats import (
    ODD_VALUES,
    SAVINGS,
    as_toml,
    damaged_bytes,
    damaged_data,
    quick,
    read_back,
    read_or_refuse,
)
from hypothesis import given
from hypothesis import strategies as st

from rts_agents.micro.cases import Cbr, load_cases
from rts_agents.micro.fuzzy import load_measure
from rts_agents.micro.fuzzy.battle_files import read_battles
from rts_agents.scripted import load_build_order
from rts_agents.strategies import load_strategy
from rts_gym.arena import match as arena
from rts_gym.arena.scenarios import load_scenario
from rts_gym.game.batch import Batch, Side
from rts_gym.game.maps import open_map
from rts_gym.game.registry import load_agent
from rts_gym.game.start import Terms
from rts_gym.replays import open_replay
from rts_gym.rules import load_rules

SAMPLES = Path(__file__).with_name("v1")
VALUES = [*ODD_VALUES, 2, 15, 63, 64, 200, 500, 4000, 30_000, "hall", "priest", [0, 200]]


def play_a_minute(agent="random", rules=None, map_file=SAMPLES / "duel.map"):
    batch, side = Batch(1, load_rules(rules)), Side(load_agent(agent), 0, Terms())
    batch.start(0, open_map(map_file).draw(0), 0, (side, side._replace(seat=1)))
    batch.step(1800)


def use_map(path):
    play_a_minute(map_file=path)
    return [part.tolist() for part in vars(open_map(path).draw(0)).values()]


def use_rules(path):
    rules = load_rules(path)
    play_a_minute(rules=rules)
    return rules.spec


def use_order(path):
    play_a_minute(agent=path)
    return load_build_order(path).order


def use_strategy(path):
    agent = load_strategy(path)
    play_a_minute(agent=agent)
    return agent.file


def use_cases(path):
    base = load_cases(path)
    arena.play(
        Cbr(base), "computer", [arena.Fixture(load_scenario("heroes-5", time_limit=240), 0, 0)]
    )
    return base


def use_battles(path):
    battles = read_battles(path)
    assert np.isfinite(load_measure().powers(battles.armies)).all()
    return battles.armies.tolist(), battles.scores.tolist(), battles.numbers.tolist()


def use_measure(path):
    measure = load_measure(path)
    assert np.isfinite(measure.powers(np.ones((1, 8)))).all()
    return measure


USES = {
    "duel.map": use_map,
    "rules.toml": use_rules,
    "order.toml": use_order,
    "strategy.toml": use_strategy,
    "cases.toml": use_cases,
    "battles.csv": use_battles,
    "measure.json": use_measure,
}


@pytest.mark.parametrize("name", USES)
def test_the_way_it_was_saved_does_not_matter(name):
    text, meaning = (SAMPLES / name).read_text("utf-8"), USES[name](SAMPLES / name)
    for way, save in SAVINGS.items():
        assert read_back(USES[name], save(text), name) == meaning, way


def damaged(name):
    content = (SAMPLES / name).read_bytes()
    if name.endswith(".toml"):
        edited = damaged_data(tomllib.loads(content.decode()), VALUES).map(as_toml)
    elif name.endswith(".json"):
        edited = damaged_data(json.loads(content), VALUES).map(json.dumps)
    else:
        edited = st.nothing()
    return damaged_bytes(content) | edited


@pytest.mark.parametrize("name", USES)
@quick
@given(data=st.data())
def test_a_damaged_text_is_used_or_refused_by_name(name, data):
    read_or_refuse(USES[name], data.draw(damaged(name)), name)


@pytest.mark.parametrize("name", ["game.replay", "fight.replay", "../v2/game.replay"])
@quick
@given(data=st.data())
def test_a_damaged_or_edited_replay_is_played_or_refused_by_name(name, data):
    packed = (SAMPLES / name).read_bytes()
    replay = json.loads(lzma.decompress(packed))
    deeds = {key: replay[key] for key in ("moments", "orders") if key in replay}
    edited = damaged_data(replay, VALUES) | damaged_data(deeds, VALUES).map(replay.__or__)
    repacked = edited.map(lambda each: lzma.compress(json.dumps(each).encode(), preset=0))
    read_or_refuse(open_replay, data.draw(damaged_bytes(packed) | repacked), Path(name).name)
