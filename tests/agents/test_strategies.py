"""Parametric strategies: their files, and what each number does."""

import math
import pickle
import re
from pathlib import Path

import numpy as np
import pytest
from staging import Stage

from rts_agents.strategies import StrategyAgent, built_in_strategies, load_strategy, save_strategy
from rts_agents.strategies.fighting import BUILDERS, FIELD, HARASS, LEVY, RAID
from rts_agents.strategies.parameters import LIMITS, READS_THE_ENEMY, SOLDIERS, Parameters
from rts_gym.compiled import new_records
from rts_gym.errors import InputError
from rts_gym.game.batch import Side
from rts_gym.game.digest import state_hash
from rts_gym.game.grid import tile_at
from rts_gym.game.maps import open_map
from rts_gym.game.registry import load_agent
from rts_gym.game.start import Terms
from rts_gym.game.state import ARMY, Stance
from rts_gym.game.terrain import Terrain
from rts_gym.replays import GamePlayback, GameRecorder
from rts_gym.rules import load_rules

MINUTE = 1800
PEACEFUL = {"attack_size": 120, "attack_minute": 40}
ATTACKS = ["fast-expand", "footman-mass", "tower-rush", "worker-rush"]


class Game(Stage):
    """A strategy in seat 0, which attacks only if it is told when, against an idle enemy."""

    def __init__(self, *, fog=True, **numbers):
        super().__init__(map="medium", seed=1, habits=True, fog=fog)
        self.view(1).set_habits(harvest=False, repair=False, guard=False)
        agent = StrategyAgent("test", PEACEFUL | numbers)
        self.controller = agent.controller(self.games, self.rules)
        self.controller.start(0, 0, self.seed)

    def run(self, ticks):
        for _ in range(ticks // 60):
            self.controller.decide()
            super().run(60)
        return self

    def play_until(self, is_done, minutes=20):
        self.run_until(is_done, minutes * MINUTE, 60)

    def count(self, name):
        return self.view().count(name)

    def members(self, squad):
        return [unit for unit in self.units(0) if unit.record.squad == squad]

    def is_forward(self, unit):
        view = self.view()
        return math.dist(unit.place, view.enemy_home) < math.dist(unit.place, view.home)

    def add_enemies(self, name, count, place):
        x, y = place
        free = [(x + across, y + down) for down in range(-2, 3) for across in range(-2, 3)]
        free = [at for at in free if self.view().terrain[at[::-1]] == Terrain.GRASS]
        free = [at for at in free if not self.game.occupants[0, tile_at(*at)]]
        return [self.place(1, name, at) for at in free[:count]]


def test_the_record_has_the_numbers_in_the_order_of_their_limits():
    numbers = new_records(Parameters, 1)
    numbers.view(np.int32)[:] = range(len(LIMITS))
    named = {name: numbers[name][0] for name in numbers.dtype.names if name != "shares"}
    named |= dict(zip(SOLDIERS, numbers["shares"][0], strict=True))
    assert named == {name: place for place, name in enumerate(LIMITS)}
    assert all(low <= default <= high for default, low, high in LIMITS.values())


def test_the_manual_gives_every_number_with_its_limits():
    page = (Path(__file__).parents[2] / "docs" / "strategies.md").read_text()
    rows = re.findall(r"^\| `(\w+)` \| (\d+) \| (\d+) to (\d+) \|", page, re.MULTILINE)
    assert {name: tuple(map(int, limits)) for name, *limits in rows} == LIMITS


@pytest.mark.parametrize(
    ("numbers", "counts"),
    [
        ({"workers": 9}, {"peasant": 9, "lumber_mill": 0, "guard_tower": 0}),
        ({"mill_at": 8}, {"lumber_mill": 1}),
        ({"halls": 2, "hall_at": 8}, {"hall": 2}),
        ({"barracks": 2}, {"barracks": 2}),
        ({"towers": 3, "cannon_towers": 1}, {"guard_tower": 3, "cannon_tower": 1}),
        ({"blacksmiths": 2}, {"blacksmith": 2, "sword_2": 1, "shield_2": 1, "arrow_1": 0}),
        ({"upgrades_at": 100}, {"blacksmith": 0, "sword_1": 0}),
    ],
    ids=str,
)
def test_it_builds_what_its_numbers_say(numbers, counts):
    game = Game(**numbers).run(13 * MINUTE)
    assert {name: game.count(name) for name in counts} == counts


@pytest.mark.parametrize("name", SOLDIERS)
def test_it_climbs_to_any_soldier_with_a_share(name):
    game = Game(**{"footman": 0, name: 10})
    game.play_until(lambda: game.count(name) >= 3, 30)
    footmen = game.count("footman") + game.view().coming("footman")  # which fill in until then
    game.play_until(lambda: game.count(name) >= 6, 10)
    assert game.count("footman") <= footmen or name == "footman"
    assert all(game.count(other) == 0 for other in SOLDIERS[1:] if other != name)


def test_the_army_keeps_to_its_shares():
    game = Game(footman=3, archer=1)
    game.play_until(lambda: game.count("footman") >= 30)
    assert 8 <= game.count("archer") <= 12


@pytest.mark.parametrize("workers", [22, 30])
def test_a_barracks_waits_for_so_many_workers(workers):
    game = Game(barracks_at=workers)
    game.play_until(lambda: game.view().coming("barracks"))
    assert workers <= game.count("peasant") <= workers + 4


@pytest.mark.parametrize(
    ("numbers", "name"),
    [({"towers": 1, "proxy_towers": 1}, "guard_tower"), ({"proxy_barracks": 1}, "barracks")],
)
def test_a_proxy_stands_by_the_enemy_and_its_builders_go_back_to_work(numbers, name):
    game = Game(builders=3, **numbers)
    game.play_until(lambda: len(game.members(BUILDERS)) == 3)
    game.play_until(lambda: game.count(name))
    assert game.is_forward(game.units(0, name)[0])
    assert not game.run(120).members(BUILDERS)


def test_raiders_go_for_the_workers_while_the_guard_stays_at_home():
    game = Game(raiders=4, raid_at=14, barracks_at=5, guard=2)
    game.play_until(lambda: game.members(RAID))
    assert (len(game.members(RAID)), game.count("peasant")) == (4, 14)
    game.play_until(lambda: game.count("footman") >= 2)
    raider = game.members(RAID)[0]
    assert game.is_forward(raider)
    prey = game.add_enemies("peasant", 1, raider.place)[0]
    game.play_until(lambda: not prey.alive, 1)
    game.add_enemies("footman", 1, raider.place)
    game.play_until(lambda: game.player().squads[RAID].hit_at, 1)
    game.run(240)
    assert math.dist(game.view().squad(ARMY).centre, game.view().rally) < 4


def test_an_attack_sets_out_at_its_size_with_its_levy():
    game = Game(attack_size=7, levy_percent=50, workers=20)
    game.play_until(lambda: game.members(FIELD))
    assert len(game.members(FIELD)) in (7, 8)
    assert len(game.members(LEVY)) in (9, 10)
    game.play_until(lambda: game.game.over)
    assert game.player(1).buildings == 0


def test_a_late_attack_sets_out_whatever_its_size():
    game = Game(attack_minute=9)
    game.play_until(lambda: game.members(FIELD))
    assert game.tick == 9 * MINUTE + 60


def test_harassers_leave_the_guard_at_home():
    game = Game(harassers=3, guard=2)
    game.play_until(lambda: game.members(HARASS))
    assert (len(game.members(HARASS)), len(game.members(ARMY))) == (3, 2)
    game.play_until(lambda: all(map(game.is_forward, game.members(HARASS))), 2)
    assert game.members(HARASS)


@pytest.mark.parametrize("numbers", [{"caution_percent": 150}, {"retreat_percent": 70}], ids=str)
def test_an_attack_that_goes_badly_falls_back(numbers):
    game = Game(**{"attack_size": 10, "retreat_percent": 0, "wave_size": 30} | numbers)
    game.play_until(lambda: game.members(FIELD))
    game.add_enemies("footman", 12, game.run(900).view().squad(FIELD).centre)
    game.play_until(lambda: game.view().squad(FIELD).stance == Stance.RETREAT, 1)
    assert len(game.members(FIELD)) >= 4


def test_its_habits_are_set_at_the_start():
    player = Game(largest_mob=33, site_helpers=3, besieges=1, kites=1).run(60).player()
    assert (player.habits.largest_mob, player.habits.site_helpers) == (33, 3)
    assert player.squads[FIELD].besieges
    assert player.squads[FIELD].kites


@pytest.mark.parametrize("seconds", [0, 60])
def test_it_scouts_only_if_told_to(seconds):
    game = Game(scout_seconds=seconds).run(6 * MINUTE)
    assert ("hall" in game.view().enemy_counts) == (seconds > 0)


def orders_given(numbers, enemy):
    """A hash of all its commands in six minutes, in full view of an enemy that stays at home."""
    game = Game(fog=False, **numbers)
    game.add_enemies(enemy, 5, game.view(1).rally)
    return int(game.run(6 * MINUTE).player().tally.commands)


@pytest.mark.parametrize(
    ("numbers", "enemy", "reacts"),
    [
        ({}, "footman", False),
        ({}, "gryphon_rider", False),
        ({"match_percent": 100}, "footman", True),
        ({"archers_per_flyer": 2}, "gryphon_rider", True),
        ({"archers_per_flyer": 2}, "footman", False),
    ],
    ids=str,
)
def test_only_some_numbers_make_it_answer_the_enemys_army(numbers, enemy, reacts):
    assert set(numbers) <= set(READS_THE_ENEMY)
    assert (orders_given(numbers, enemy) != orders_given(numbers, "peasant")) == reacts


def test_the_shipped_attacks_are_agents_by_name():
    assert set(ATTACKS) <= set(built_in_strategies())
    assert [load_agent(name).name for name in ATTACKS] == ATTACKS


def any_strategy(seed):
    rng = np.random.default_rng(seed)
    numbers = {name: int(rng.integers(low, high + 1)) for name, (_, low, high) in LIMITS.items()}
    return StrategyAgent(f"drawn-{seed}", numbers)


@pytest.mark.parametrize(
    "pair", [ATTACKS[:2], ATTACKS[2:], *([any_strategy(n), any_strategy(n + 1)] for n in (0, 2, 4))]
)
def test_a_game_between_strategies_plays_back(pair):
    kept = []
    batch = GameRecorder(1, load_rules(), kept.append)
    sides = [Side(load_agent(agent), seat, Terms()) for seat, agent in enumerate(pair)]
    batch.start(0, open_map("small").draw(3), 3, tuple(sides))
    batch.step(15 * MINUTE)
    batch.flush()
    playback = GamePlayback(kept[0])
    playback.seek(kept[0].ticks)
    assert state_hash(playback.game) == state_hash(batch.games[0])


def test_a_copy_of_a_controller_has_the_same_numbers():
    controller = Game(workers=[10, 50]).controller
    assert pickle.loads(pickle.dumps(controller)).numbers.tobytes() == controller.numbers.tobytes()


def test_a_range_is_drawn_for_each_game():
    agent, place = StrategyAgent("test", {"workers": [10, 39]}), list(LIMITS).index("workers")
    drawn = {int(agent.lottery.draw(seed)[place]) for seed in range(50)}
    assert len(drawn) > 5
    assert drawn <= set(range(10, 40))


def test_a_saved_strategy_comes_back(tmp_path):
    agent = StrategyAgent("mine", {"workers": (10, 20), "knight": 4}, 'A "quoted"\nline, é.')
    save_strategy(agent, tmp_path / "mine.toml")
    loaded = load_agent(tmp_path / "mine.toml")
    assert (loaded.name, loaded.description) == (agent.name, agent.description)
    assert loaded.file.ranges() == agent.file.ranges()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[strategy]", "format_version"),
        ("format_version = 2\n[strategy]", "format_version: this rts-gym reads only version 1"),
        ("format_version = 1\nstrategy = 3", "strategy"),
        ("format_version = 1\nsteps = []\n[strategy]", "steps"),
        *(
            (f"format_version = 1\n[strategy]\n{line}", message)
            for line, message in [
                ("wrokers = 3", r"strategy\.wrokers: unknown key: give any of workers"),
                ("workers = 0", r"strategy\.workers: give an integer from 1 to 90"),
                ("workers = 2.5", r"strategy\.workers: give an integer"),
                ("besieges = true", r"strategy\.besieges: give an integer from 0 to 1"),
                ("workers = [20, 10]", r"strategy\.workers: \[20, 10\] must rise"),
            ]
        ),
    ],
)
def test_a_bad_file_is_refused_by_its_cause(text, message, toml_file):
    path = toml_file(text)
    with pytest.raises(InputError, match=rf"(?s){path.name}: .*{message}"):
        load_strategy(path)
