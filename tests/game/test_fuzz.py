"""Random commands, legal and not, on odd maps and under odd rules.

A long run with bounds checks: NUMBA_BOUNDSCHECK=1 pytest tests/game/test_fuzz.py --fuzz-games 30
"""

import random

import numpy as np
import pytest
from game.audit import audit, unpacked, visible_by_brute_force
from game.books import Ledger, closed_rules
from rules.extremes import extreme_rules
from staging import Stage

from rts_gym.game.grid import tile_at
from rts_gym.game.maps import open_map
from rts_gym.game.state import NOBODY, SQUADS, Order
from rts_gym.game.terrain import GameMap, Terrain
from rts_gym.game.vision import VISION_TICKS
from rts_gym.rules import load_rules
from rts_gym.rules.tables import Domain

ROUNDS = 100


def odd_map(rng, width, height, clutter, mines):
    """Speckled with obstacles, and with the halls anywhere that the map checks allow."""
    while True:
        kinds = rng.choices([Terrain.GRASS] * 5 + clutter, k=width * height)
        terrain = np.array(kinds, np.uint8).reshape(height, width)
        starts = [(rng.randint(1, width - 5), rng.randint(1, height - 5)) for _ in range(2)]
        corners = [(0, 0), (width - 3, height - 3), (width - 3, 0)][:mines]
        for x, y in starts + corners:
            terrain[max(y - 4, 0) : y + 6, max(x - 4, 0) : x + 6] = Terrain.GRASS
        rows = np.array([(x, y, rng.choice([1, 250, 5000])) for x, y in corners], np.int64)
        try:
            return open_map(GameMap(terrain, np.array(starts), rows)).draw(0)
        except ValueError:
            continue


MAPS = {
    "small": lambda rng: "small",
    "coast": lambda rng: "coast",
    "bare": lambda rng: odd_map(rng, 16, 16, [], 0),
    "tiny": lambda rng: odd_map(rng, 16, 16, [Terrain.FOREST, Terrain.WATER], 2),
    "wide": lambda rng: odd_map(rng, 128, 17, [Terrain.FOREST], 3),
    "tall": lambda rng: odd_map(rng, 19, 128, [Terrain.ROCK], 3),
    "full": lambda rng: odd_map(rng, 128, 128, [Terrain.FOREST, Terrain.WATER], 3),
}


def brisk_rules():
    """Quick and cheap, so that a short game meets everything, and with nothing gained or lost."""
    spec = load_rules().spec.model_dump()
    spec["game"] |= {"start_gold": 20_000, "start_wood": 10_000, "chop_ticks": 130}
    for product in (spec["units"] | spec["buildings"] | spec["upgrades"]).values():
        product["cost"] = {key: amount // 10 for key, amount in product["cost"].items()}
    for building in spec["buildings"].values():
        building["feeds"] = 10
    return closed_rules(spec)


def any_place(rng, stage):
    """Often on the map's edge."""
    sides = int(stage.game.width), int(stage.game.height)
    return tuple(rng.choice([0, side - 1, *rng.choices(range(side), k=4)]) for side in sides)


def scatter_units(rng, stage):
    for name in [*stage.rules.spec.units, "peasant", "peasant"] * 4:
        domain, place = stage.player().kinds[stage.rules.kind(name)].domain, any_place(rng, stage)
        is_free = not stage.game.occupants[int(domain == Domain.AIR), tile_at(*place)]
        if is_free and stage.game.terrain[tile_at(*place)] & domain:
            stage.place(rng.randrange(2), name, place, rng.randrange(3))


def command_at_random(rng, stage, view, units, enemies):
    unit, order = rng.choice(units), rng.choice([*Order, Order.BUILD, Order.PRODUCE])
    width, height = int(stage.game.width), int(stage.game.height)
    x, y = (along + rng.randint(-4, 4) for along in unit.place)
    nearby = min(max(x, 0), width - 1), min(max(y, 0), height - 1)
    place = rng.choice([None, nearby, nearby, any_place(rng, stage)])
    if order in (Order.BUILD, Order.PRODUCE):
        subject = rng.choice(stage.rules.names)
    else:
        known = enemies if order == Order.ATTACK and enemies else units
        subject = rng.choice([NOBODY, rng.randrange(2**31), *[rng.choice(known).id] * 4])
    return view.command(rng.choice([rng.randrange(2**31), *[unit.id] * 9]), order, place, subject)


def act_at_random(rng, stage, seat):
    view = stage.view(seat)
    units, enemies = view.units, view.enemies
    refusals = [command_at_random(rng, stage, view, units, enemies) for _ in range(4)]
    for name in rng.choices(stage.rules.names, k=3):
        refusals.append(view.make(name, rng.choice([None, None, any_place(rng, stage)])))
    view.assign(rng.choice(units).id, rng.randrange(1, SQUADS))
    stance = rng.choice([view.gather, view.defend, view.attack, view.retreat])
    stance(rng.choice([None, any_place(rng, stage)]), rng.randrange(1, SQUADS))
    if rng.random() < 0.05:
        view.scout()
        view.set_gold_percent(rng.choice([0, 50, 100]))
        view.set_drilled(rng.random() < 0.5, rng.randrange(1, SQUADS))
    return refusals


def fuzz(rng, map_choice, rules):
    stage = Stage(map=map_choice, rules=rules, seed=rng.randrange(2**63), habits=True)
    audit(stage.game)
    scatter_units(rng, stage)
    ledger = Ledger(stage.games, stage.rules)
    for _ in range(ROUNDS):
        for seat in range(2):
            act_at_random(rng, stage, seat)
        stage.run(VISION_TICKS * rng.randint(1, 6))
        audit(stage.game)
        ledger.check()
        if stage.game.over:
            return stage
    for seat in range(2):
        visible = unpacked(stage.game, stage.player(seat).visible)
        assert (visible == visible_by_brute_force(stage.game, seat)).all()
    return stage


def pytest_generate_tests(metafunc):
    if "seed" in metafunc.fixturenames:
        metafunc.parametrize("seed", range(metafunc.config.getoption("fuzz_games")))


@pytest.mark.parametrize("name", MAPS)
def test_random_commands_keep_the_books(name, seed):
    rng = random.Random(f"{name} {seed}")
    stage = fuzz(rng, MAPS[name](rng), brisk_rules())
    assert stage.player().units_made > 10


@pytest.mark.parametrize("name", ["small", "coast", "tiny", "wide"])
def test_extreme_rules_break_nothing(name, seed):
    rng = random.Random(f"extreme {name} {seed}")
    fuzz(rng, MAPS[name](rng), extreme_rules(rng))


def test_bases_that_are_close_do_not_overlap():
    rng = random.Random(0)
    for _ in range(40):
        audit(Stage(map=MAPS["bare"](rng)).game)
