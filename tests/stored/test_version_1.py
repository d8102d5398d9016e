"""Files that users have stored keep their meaning. Never edit a sample in v1/ to make a test pass:
a change that needs that is a new format_version.

A game's replay keeps playing because each change to a standing skill has a revision. After a
deliberate change to the arena, record the fight again with:
pytest tests/stored/test_version_1.py --regenerate
"""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from rts_agents.learned.storage import read_policy
from rts_agents.micro.cases import load_cases
from rts_agents.micro.fuzzy import load_measure
from rts_agents.micro.fuzzy.battle_files import read_battles
from rts_agents.scripted import load_build_order
from rts_agents.scripted.interpreter import Operation
from rts_agents.strategies import load_strategy
from rts_agents.strategies.parameters import LIMITS
from rts_baselines.tournament.journal import open_journal
from rts_baselines.tournament.records import Terms
from rts_baselines.training.config import configure
from rts_baselines.training.folder import read_record
from rts_gym.arena.registry import load_agent as load_arena_agent
from rts_gym.arena.units import load_units
from rts_gym.game.maps import open_map
from rts_gym.game.terrain import Terrain
from rts_gym.replays import FightRecorder, open_replay, save_replay
from rts_gym.rules import load_rules

SAMPLES = Path(__file__).with_name("v1")


def test_a_map():
    game_map = open_map(SAMPLES / "duel.map").draw(0)
    assert game_map.starts.tolist() == [[2, 2], [18, 10]]
    assert game_map.mines.tolist() == [[2, 10, 20_000], [19, 3, 20_000]]
    kinds = [Terrain.FOREST, Terrain.ROCK, Terrain.GRASS, Terrain.WATER]
    assert game_map.terrain[[0, 4, 6, 10], 11].tolist() == kinds


def test_rules():
    spec = load_rules(SAMPLES / "rules.toml").spec
    druid, granary = spec.units["druid"], spec.buildings["granary"]
    assert (spec.game.start_gold, spec.units["footman"].cost.gold) == (5000, 500)
    assert (druid.eats, druid.weapon.range, druid.spell.mana) == (1, 2, 5)
    assert (granary.armour, granary.upgrades, spec.upgrades["bark"].armour) == (20, "farm", 3)


def test_a_build_order():
    drawn = load_build_order(SAMPLES / "order.toml").program(load_rules()).draw(0)
    steps = " ".join(f"{Operation(row.operation).name.lower()}:{row.amount}" for row in drawn)
    assert steps == (
        "guards_return:0 gold_percent:80 want:6 want:1 wait:2 skip_unless:1 want:1 disband_home:0 "
        "home:1 not_before:300 add:1 wave:2 send_wave:0 pause:521 jump:10"
    )


def test_a_strategy():
    agent = load_strategy(SAMPLES / "strategy.toml")
    numbers = dict(zip(LIMITS, agent.file.ranges(), strict=True))
    assert agent.description == "A raid, a forward tower, and then archers."
    assert (numbers["raiders"], numbers["archer"]) == ((3, 5), (7, 7))
    assert (numbers["footman"], numbers["attack_size"]) == ((10, 10), (20, 20))  # left out


def test_arena_units():
    units = load_units(SAMPLES / "units.toml").spec.units
    assert (units["dragoon"].range, units["hydralisk"].speed) == (192, 3.66)
    assert (units["hydralisk"].weapon.type, units["hydralisk"].weapon.hits) == ("explosive", 1)


def test_a_case_base():
    base = load_cases(SAMPLES / "cases.toml")
    [case] = base.cases
    assert (base.settings.matching, base.settings.weights.hp) == ("similar", 2.5)
    assert [(unit.do, unit.target, unit.to) for unit in case.own] == [
        ("cast", 4, None),
        ("move", None, (-300, 30)),
        ("attack", 4, None),
    ]
    assert (case.condition.enemies, case.behaviours["rifleman"].kite) == (("priest",), 150)


def test_battles():
    battles = read_battles(SAMPLES / "battles.csv")
    assert battles.armies[1:3, :3].tolist() == [[2, 8, 1.25], [12, 0, 3]]
    assert battles.scores.tolist() == [1250, 900, 0, 2100]
    assert battles.numbers.tolist() == [0, 0, 1, 1]


def test_a_measure():
    powers = load_measure(SAMPLES / "measure.json").powers(np.array([[3, 1, 0, 0, 0, 0, 0, 0]]))
    assert powers == pytest.approx([(3 * 2 + 1 * 1) / 10])


def test_a_policy():
    scores = read_policy(SAMPLES / "policy").scores(np.array([[1, 9, 2]], np.float32))
    assert scores.tolist() == [[10.5, 15]]


def test_a_tournament_s_journal(tmp_path):
    path = Path(shutil.copy(SAMPLES / "journal.jsonl", tmp_path))  # opening it writes it again
    terms = Terms(**json.loads(path.read_text().splitlines()[0])["terms"])
    won, forfeited = open_journal(path, terms, start_again=False)
    assert (won.agents, won.winner, won.ticks) == (("a", "b"), 1, 9000)
    assert (forfeited.forfeit.seat, forfeited.forfeit.fault) == (1, "hung")


def test_training_settings_and_a_runs_config():
    config = configure(algorithm="mine", settings_file=SAMPLES / "training.toml")
    assert read_record(SAMPLES / "run").config == config
    assert config.env_keywords == {"opponent": ["passive"], "fog": False}
    assert (config.base, config.budget.minutes, config.aids.reward.loss) == ("maskable-ppo", 2, 0)


def record_fight(keep):
    batch = FightRecorder(1, SAMPLES / "units.toml", keep)
    batch.start(0, "heroes-5", 1, (load_arena_agent("cbr"), load_arena_agent("computer")), 1)
    batch.advance(480)
    batch.flush()


@pytest.mark.parametrize(
    ("name", "players", "ticks"),
    [
        ("game.replay", ("order", "random"), 4500),
        ("fight.replay", ("computer", "cbr"), 480),
    ],
)
def test_a_replay(name, players, ticks, pytestconfig):
    if pytestconfig.getoption("regenerate") and name == "fight.replay":
        record_fight(lambda replay: save_replay(replay, SAMPLES / name))
    replay = open_replay(SAMPLES / name).replay  # which plays it through, and checks its end
    assert (replay.players, replay.ticks) == (players, ticks)
