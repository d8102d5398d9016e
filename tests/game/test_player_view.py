import contextlib
import inspect

import numpy as np
import pytest
from formats import ODD_VALUES, quick
from game.audit import audit
from hypothesis import given
from hypothesis import strategies as st
from staging import Stage

from rts_agents.scripted import agent as scripted
from rts_gym.game.commands import Refusal
from rts_gym.game.match import Fixture, play
from rts_gym.game.registry import agent_names, load_agent
from rts_gym.game.state import ARMY, NO_SQUAD, Order, Stance
from rts_gym.game.terrain import Terrain

AGENT_FILE = """
class Greedy:
    def act(self, view):
        view.make("peasant")
"""


def test_a_view_tells_of_the_start():
    view = Stage(map="small").view(1)
    assert (view.tick, view.gold, view.wood, view.spare_food) == (0, 2000, 1000, 4)
    assert sorted(unit.name for unit in view.units) == ["farm", "hall", "peasant"]
    assert {name for name, count in view.counts.items() if count} == {"farm", "hall", "peasant"}
    assert (view.enemies, view.alarm, view.soldier_ids) == ([], None, [])
    assert view.terrain.shape == (64, 64)
    assert view.terrain[view.home[::-1]] == Terrain.BUILDING
    assert view.terrain[view.enemy_home[::-1]] == Terrain.GRASS  # not seen yet


def test_money_promised_to_a_building_cannot_be_spent():
    view = Stage(map="small").view()
    assert not view.make("barracks")
    assert (view.gold, view.wood, view.coming("barracks")) == (1300, 550, 1)
    assert view.why_not("farm") == Refusal.NEEDS_MAKER  # the one worker is taken


def test_enemies_are_remembered_where_they_were_last_seen():
    stage = Stage("p..P")
    watcher, stranger = stage.drawn
    assert [(e.name, e.place, e.in_sight) for e in stage.view().enemies] == [
        ("peasant", (3, 0), True)
    ]
    watcher.command(Order.MOVE, (0, 20))
    stage.run(200)
    stranger.command(Order.MOVE, (20, 0))
    stage.run(400)
    assert [(e.place, e.in_sight) for e in stage.view().enemies] == [((3, 0), False)]
    assert stage.view().enemy_counts == {"peasant": 1}


def test_a_commanded_soldier_leaves_its_squad_until_it_is_assigned():
    stage = Stage()
    (footman,) = stage.army(0, "footman", 1, (20, 20))
    footman.command(Order.MOVE, (25, 20))
    stage.run(300)
    assert (footman.place, footman.record.squad) == ((25, 20), NO_SQUAD)
    view = stage.view()
    assert not view.assign(footman.id, ARMY + 1)
    view.gather((30, 30), squad=ARMY + 1)
    stage.run(600)
    assert stage.view().squad(ARMY + 1) == (Stance.GATHER, 1, (30, 30), None)


def test_an_enemy_cannot_be_commanded():
    stage = Stage("f.........F")
    view, enemy = stage.view(), stage.drawn[1]
    assert view.command(enemy.id, Order.MOVE, (5, 5)) == Refusal.NO_SUCH_UNIT
    assert view.assign(enemy.id) == Refusal.NO_SUCH_UNIT
    assert view.command(511, Order.STOP) == Refusal.NO_SUCH_UNIT  # past the last slot


def test_forces_are_worth_less_when_wounded_and_workers_nothing():
    stage = Stage("fp..K")
    stage.drawn[0].record.hp = 15
    assert stage.view().forces_near((2, 0), 5) == (300, 900)
    assert stage.view().forces_near((30, 30), 5) == (0, 0)


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda view: view.make("dragon"), "'dragon' is not one of"),
        (lambda view: view.make("farm", (64, 3)), "x must be from 0 to 63"),
        (lambda view: view.attack(squad=8), "squad must be from 1 to 7"),
        (lambda view: view.set_gold_percent(101), "percent must be from 0 to 100"),
        (lambda view: view.command(1, Order.PRODUCE), "PRODUCE takes a name"),
        (lambda view: view.command(1, 99), "an Order must be from 0 to 11"),
        (lambda view: view.command(-1, Order.STOP), "an id must be from 0"),
    ],
)
def test_misuse_is_a_clear_error(misuse, message):
    with pytest.raises(ValueError, match=message):
        misuse(Stage().view())


def test_numpy_values_are_as_good_as_plain_ones_and_fractions_are_named():
    view = Stage().view()
    view.gather(np.array([0, 0]), np.int8(2))
    assert view.squad(2).stance == Stance.GATHER
    with pytest.raises(TypeError, match=r"x must be an integer, not 2\.5"):
        view.attack((2.5, 3))
    with pytest.raises(TypeError, match=r"a place is a pair \(x, y\), not 0"):
        view.defend(0)


@quick
@given(st.randoms(use_true_random=True))
def test_any_argument_is_taken_or_refused_with_the_game_intact(rng):
    """Under NUMBA_BOUNDSCHECK=1 this also shows that none leads a kernel outside an array."""
    stage = Stage("fap..FA")
    view = stage.view()
    ids, places = [unit.id for unit in view.units], [None, (0, 0), (63, 0), (63, 63), (4, 0)]
    numbers, names = [*ids, 1, 2, 7, 100, 511, 2**31 - 1], stage.rules.names
    likely = {"unit": ids, "order": list(Order), "name": names, "subject": [*numbers, *names[:14]]}
    likely |= dict.fromkeys(["at", "to", "near", "place"], places) | {"squad": range(9)}
    requests = [("farm", 999, (63, 63)), ("hall", 2, None), ("peasant", 0, (0, 0))]
    likely |= {"requests": [requests, []], "queue": [view.queue(requests), view.queue([])]}
    odd = [*ODD_VALUES, None, (1, 2, 3), *((value, 1) for value in ODD_VALUES)]
    for name, method in inspect.getmembers(view, inspect.ismethod) * 4:
        if not name.startswith("_"):
            arguments = {
                key: rng.choice(odd if rng.random() < 0.2 else likely.get(key, numbers))
                for key in inspect.signature(method).parameters
            }
            with contextlib.suppress(ValueError, TypeError):
                method(**arguments)
            stage.run(5)
    audit(stage.game)


def test_reading_changes_nothing():
    stage = Stage("fa..FA")
    stage.run(40)
    before, view = stage.games.tobytes(), stage.view()
    view.terrain[:] = 0
    assert view.units and view.enemies and view.why_not("keep")  # noqa: PT018
    assert stage.games.tobytes() == before


class Diarist:
    period = 90

    def __init__(self):
        self.ticks = []

    def act(self, view):
        self.ticks.append(view.tick)
        assert self.ticks == list(range(0, view.tick + 1, 90))


def test_each_game_gets_its_own_copy_of_an_agent_at_the_agents_period():
    diarist = Diarist()
    records = play(diarist, "soldiers-rush", [Fixture("small", seed, 0) for seed in range(2)])
    assert [record.outcome for record in records] == ["loss", "loss"]
    assert diarist.ticks == []


def test_every_listed_agent_loads_under_its_name():
    assert [load_agent(name).name for name in agent_names()] == list(agent_names())
    assert all(agent_names().values())


def test_a_file_among_the_orders_is_an_opponent(tmp_path, monkeypatch):
    (tmp_path / "idler.toml").write_text('format_version = 1\ndescription = "Idles."\nsteps = []')
    monkeypatch.setattr(scripted, "ORDERS_FOLDER", tmp_path)
    uncached = scripted.built_in_orders.__wrapped__
    monkeypatch.setattr("rts_agents.toml_agents.built_in_orders", uncached)
    assert (agent_names()["idler"], load_agent("idler").name) == ("Idles.", "idler")


def test_an_agent_loads_from_a_file_or_a_module(tmp_path, monkeypatch):
    (tmp_path / "my_agents.py").write_text(AGENT_FILE)
    monkeypatch.syspath_prepend(tmp_path)
    assert load_agent(f"{tmp_path / 'my_agents.py'}:Greedy").name == "Greedy"
    assert load_agent("my_agents:Greedy").vision == "fog"
    with pytest.raises(
        ValueError, match=r"cannot load the agent .*my_agents\.py' has no .* 'Modest'"
    ):
        load_agent(f"{tmp_path / 'my_agents.py'}:Modest")


def test_what_is_no_agent_is_refused():
    with pytest.raises(ValueError, match=r"unknown agent 'zerg-rush'.*soldiers-rush"):
        load_agent("zerg-rush")
    with pytest.raises(ValueError, match="unknown agent ''"):
        load_agent("")
    with pytest.raises(TypeError, match="PolicyAgent"):
        load_agent(np.argmax)
    diarist = Diarist()
    for diarist.period in (0, 2**31):
        with pytest.raises(ValueError, match="period"):
            load_agent(diarist)
