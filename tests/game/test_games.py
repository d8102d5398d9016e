"""Whole games: their endings, their fairness, and that they repeat."""

import copy
import json
import pickle
import random
from pathlib import Path

import numpy as np
import pytest
from game.audit import audit, living
from staging import Stage

from rts_gym.game.batch import Batch, Side
from rts_gym.game.digest import state_hash
from rts_gym.game.grid import STRIDE, tile_at
from rts_gym.game.maps import open_map
from rts_gym.game.match import Fixture, play
from rts_gym.game.registry import load_agent
from rts_gym.game.start import Terms
from rts_gym.game.state import Order
from rts_gym.rules import load_rules

GOLDEN_FILE = Path(__file__).with_name("golden_games.json")
GOLDEN_GAMES = [
    ("soldiers-rush", "knights-rush-2004", "medium", 1),
    ("knights-rush", "land-attack", "small", 2),
    ("land-attack", "land-attack", "coast", 3),
]


def started(first, second, map_name, seed, count=1):
    """The game is the batch's last."""
    batch = Batch(count, load_rules())
    sides = [Side(load_agent(name), seat, Terms(True)) for seat, name in enumerate((first, second))]
    for index in range(count):
        game_seed = seed + count - 1 - index
        batch.start(index, open_map(map_name).draw(game_seed), game_seed, tuple(sides))
    return batch


def played(batch, steps):
    for _ in range(steps):
        batch.step()
    return batch.games[-1]


def ending(stage):
    batch = Batch(1, stage.rules)
    batch.games[:] = stage.games
    return [batch.ending(0, seat)[:2] for seat in range(2)]


def test_a_game_starts_with_a_hall_a_farm_and_a_peasant():
    view = Stage(map="small").view(1)
    assert [unit.name for unit in view.units] == ["hall", "farm", "peasant"]
    assert (view.gold, view.wood, view.spare_food) == (2000, 1000, 4)


def test_a_player_without_buildings_loses_whatever_its_army():
    stage = Stage("KKK")
    for building in stage.units(1)[:2]:
        building.remove()
    stage.run(100)
    assert stage.tick == 1
    assert ending(stage) == [("win", "destruction"), ("loss", "destruction")]


def test_a_site_counts_as_a_building():
    stage = Stage("P")
    stage.drawn[0].command(Order.BUILD, (1, 0), "farm")
    stage.run(1)
    for building in stage.units(1)[:2]:
        building.remove()
    stage.run(100)
    assert not stage.game.over


def test_mutual_destruction_is_a_draw():
    stage = Stage()
    for seat, at in (0, (57, 2)), (1, (6, 61)):
        stage.units(seat, "farm")[0].remove()
        stage.units(seat, "peasant")[0].remove()
        stage.units(seat, "hall")[0].record.hp = 1
        stage.place(seat, "footman", at)
    stage.run(100)
    assert ending(stage) == [("draw", "destruction")] * 2


def test_idle_players_draw_at_45_minutes():
    (record,) = play("passive", "passive", [Fixture("small", 0, 0)])
    assert (record.outcome, record.cause, record.ticks) == ("draw", "time_limit", 45 * 60 * 30)
    assert record.mean_units == 6


def test_the_time_limit_is_exact_and_a_win_in_the_last_tick_counts(toml_file):
    stage = Stage(rules=toml_file("game.time_limit = 77"))
    stage.run(76)
    assert not stage.game.over
    for building in stage.units(0)[:2]:
        building.remove()
    stage.run(100)
    assert stage.tick == 77
    assert ending(stage)[1] == ("win", "destruction")


def as_seen_by_its_owner(game, seat):
    player, last = game.players[seat], tile_at(int(game.width) - 1, int(game.height) - 1)
    units = living(player)
    tiles = units["tile"].astype(int)
    if seat == 1:
        tiles = tile_at(0, 0) + last - tiles - (units["side"].astype(int) - 1) * (STRIDE + 1)
    fields = units[["kind", "hp", "order", "load", "wake_at"]].tolist()
    return player.gold, player.wood, tiles.tolist(), fields


@pytest.mark.parametrize("map_name", ["small", "medium", "large", "coast"])
def test_mirrored_scripts_give_mirrored_states_until_they_meet(map_name):
    batch = started("knights-rush", "knights-rush", map_name, 5)
    game = batch.games[0]
    while not game.players[0].tally.first_attack_at:
        assert as_seen_by_its_owner(game, 0) == as_seen_by_its_owner(game, 1), game.tick
        played(batch, 10)


@pytest.mark.parametrize("map_name", ["large", "coast"])
def test_mirrored_skills_give_mirrored_states(map_name):
    stage, rng = Stage(map=map_name, seed=8, habits=True), random.Random(0)
    for player in stage.game.players:  # a fight would roll dice
        player.kinds["weapon"]["targets"] = player.kinds["spell"]["effect"] = 0
    names = [name for name in stage.rules.names if name != "hall"]
    for _ in range(130):  # later, workers of the two seats meet in the middle
        wishes, percent = [*rng.choices(names, k=5), "peasant"], rng.randrange(100)
        stance = rng.choice(["gather", "defend", "retreat"])
        for seat in range(2):
            stage.fund(seat)
            view = stage.view(seat)
            view.set_gold_percent(percent)
            getattr(view, stance)(view.home if percent < 50 else None)
            for name in wishes:
                view.make(name)
        stage.run(60)
        assert as_seen_by_its_owner(stage.game, 0) == as_seen_by_its_owner(stage.game, 1)
    assert stage.player().mobiles > 10


def test_neither_seat_wins_the_race_for_a_tile():
    wins = 0
    for seed in range(100):
        stage = Stage("p.P\n@@@@", seed=seed)
        for peasant in stage.drawn:
            peasant.command(Order.MOVE, (1, 0))
        stage.run(5)
        wins += stage.drawn[0].place == (1, 0)
    assert 35 <= wins <= 65


def test_a_game_is_the_same_in_any_batch_and_after_any_copy():
    alone, in_company = (started(*GOLDEN_GAMES[1], count) for count in (1, 3))
    played(alone, 200)
    copies = [copy.deepcopy(alone), pickle.loads(pickle.dumps(alone))]
    hashes = {state_hash(played(batch, 100)) for batch in [alone, *copies]}
    assert hashes == {state_hash(played(in_company, 300))}


def test_scratch_memory_changes_neither_the_game_nor_its_hash():
    clean, dirty = started(*GOLDEN_GAMES[0]), started(*GOLDEN_GAMES[0])
    scratch, rng = dirty.games[0].scratch, np.random.default_rng(0)
    for _ in range(30):
        for values in scratch.tops, scratch.visited, scratch.nodes["tile"], scratch.queue:
            values[:] = rng.integers(0, 1000, values.shape)
        games = played(clean, 10), played(dirty, 10)
    assert state_hash(games[0]) == state_hash(games[1])
    games[1].players[1].units[2].hp -= 1
    assert state_hash(games[0]) != state_hash(games[1])


def test_a_place_in_a_batch_keeps_nothing_of_its_last_game():
    fixtures = [Fixture("small", seed % 17, 0) for seed in range(18)]
    records = play("soldiers-rush", "land-attack", fixtures)
    assert records[17] == records[0]


def playthrough(setting):
    """A line for every five minutes."""
    batch, lines = started(*setting), []
    while not batch.games[0].over:
        game = played(batch, 150)
        audit(game)
        sides = [f"{side.mobiles} units, {side.buildings} buildings" for side in game.players]
        lines.append(f"tick {game.tick}: {' against '.join(sides)}; {state_hash(game)}")
    return lines


def test_golden_games_are_unchanged(request):
    """After a deliberate change: pytest tests/game/test_games.py -k golden --regenerate"""
    games = {" ".join(map(str, setting)): playthrough(setting) for setting in GOLDEN_GAMES}
    if request.config.getoption("regenerate"):
        GOLDEN_FILE.write_text(json.dumps(games, indent=2) + "\n")
    assert games == json.loads(GOLDEN_FILE.read_text())
