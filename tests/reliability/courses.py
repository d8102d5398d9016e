"""What the soak plays: each env under options that between them reach all of its code."""

import functools
import random
from collections.abc import Callable
from typing import Any, NamedTuple

from envs.fighting import MIXED, Fickle
from envs.playing import SHORT_RULES, Forgetful
from game.books import closed_rules
from game.test_fuzz import MAPS, brisk_rules
from reliability.drivers import ParallelDriver, VectorDriver
from rules.extremes import extreme_rules

from rts_gym.arena.registry import agent_names as arena_names
from rts_gym.arena.scenarios import SCENARIOS, random_mix
from rts_gym.envs.classify.styles import STYLES
from rts_gym.game.maps import MapSpec

NAMED_MAPS = ["small", "medium", "large", "coast"]
SCRIPTS = ["passive", "random", "soldiers-rush", "knights-rush", "knights-rush-2004", "land-attack"]
SCRIPTS += STYLES
THINKERS = ["manager", "manager-2008", "manager-macro", "manager-no-model", "ppo", Forgetful]
SEARCHES = ["alpha-beta", "uct", "portfolio", "tactician"]
FUZZY_SEARCHES = ["alpha-beta-fuzzy", "uct-fuzzy", "portfolio-fuzzy"]
HEROES = ["heroes-5", "heroes-14"]
ARENA_SCRIPTS = [
    name for name in arena_names() if name not in (*SEARCHES, *FUZZY_SEARCHES, "cbr", "ppo")
]


class Course(NamedTuple):
    share: int  # of every 10,000 steps of the soak; the slower, the less
    games: int  # that a step of its driver advances
    start: Callable[[int], Any]  # a driver, from a seed


def _batch(env_id: str, share: int, games: int, **options: Any) -> Course:
    return Course(share, games, functools.partial(VectorDriver, env_id, games=games, **options))


def _agents(env_id: str, share: int, **options: Any) -> Course:
    return Course(share, 1, functools.partial(ParallelDriver, env_id, **options))


def _maps(rng: random.Random) -> list[Any]:
    poor = MapSpec(size=64, base_distance=40, chokes=1, home_gold=3000, expansion_gold=250)
    odd = [MAPS[name](rng) for name in ("bare", "tiny", "tiny", "wide", "tall", "full")]
    return [*NAMED_MAPS, poor, *odd]


def full(rng: random.Random) -> list[Course]:
    course = functools.partial(_batch, "RTS-Full-v0", opponent=SCRIPTS, map=_maps(rng))
    return [
        course(900, 16, rules=closed_rules(), map=NAMED_MAPS, threads=2),
        course(200, 16, rules=brisk_rules(), opponent=["random", "passive", "land-attack"]),
        course(200, 8, rules=closed_rules(), fog=False, split="test", planes=True, cell_tiles=4),
        course(300, 8, handicap=-1.0, shaping=0.0, autoreset_mode="SameStep"),
        course(40, 4, rules=SHORT_RULES, handicap=1.0),
        *(course(50, 4, rules=extreme_rules(rng), opponent="random") for _ in range(3)),
        course(60, 16, rules=closed_rules(), opponent=THINKERS),
    ]


def units(rng: random.Random) -> list[Course]:
    course = functools.partial(_batch, "RTS-FullUnits-v0", opponent=SCRIPTS, map=_maps(rng))
    brisk = functools.partial(course, rules=brisk_rules(), opponent=["random", "passive"])
    return [
        course(300, 16, rules=closed_rules(), map="small", threads=2),
        brisk(300, 16, cell_tiles=8, habits=True, own_rows=20, enemy_rows=4),
        brisk(300, 8, planes=False, ticks_per_step=7, fog=False, own_rows=400, enemy_rows=512),
        course(150, 16, planes=False, ticks_per_step=1, own_rows=1, enemy_rows=1),
        course(30, 2, cell_tiles=2, ticks_per_step=600, habits=True, handicap=0.5),
        *(brisk(40, 4, rules=extreme_rules(rng), cell_tiles=4) for _ in range(3)),
    ]


def micro(rng: random.Random) -> list[Course]:
    course = functools.partial(_batch, "RTS-Micro-v0", opponent=ARENA_SCRIPTS)
    mixes = [random_mix(rng.randint(3, 12), 3, rng.randrange(1000)) for _ in range(6)]
    return [
        course(3400, 128, scenario=["marines-3", "protoss-5", "kiting", "zergling:1"], threads=2),
        course(1500, 64, scenario=[MIXED, *mixes], mirrored=False, autoreset_mode="SameStep"),
        course(1238, 64, scenario=HEROES, scatter=False, shift=False, stagger=False, shaping=0.0),
        course(200, 16, scenario=list(SCENARIOS), split="validation"),
        course(50, 4, scenario=["marine:64 vs zergling:64", "archon:1 vs marine:64"]),
        course(20, 16, scenario=HEROES, opponent=["cbr", Fickle]),
        course(2, 8, scenario="protoss-5", opponent=[*SEARCHES, *FUZZY_SEARCHES, "ppo"]),
    ]


def classify(rng: random.Random) -> list[Course]:
    course = functools.partial(_batch, "RTS-Classify-v0")
    return [
        course(200, 8, threads=2),
        course(100, 8, map=_maps(rng), then=list(STYLES), split="test"),
        course(100, 8, rules=closed_rules(), host="land-attack", map=NAMED_MAPS),
    ]


def pettingzoo(rng: random.Random) -> list[Course]:
    maps = _maps(rng)
    return [
        _agents("RTS-Full-v0", 50, rules=brisk_rules(), map=maps),
        _agents("RTS-FullUnits-v0", 40, rules=brisk_rules(), map=maps, cell_tiles=8, habits=True),
        _agents("RTS-Micro-v0", 30, scenario=[MIXED, "heroes-5"], opponent=ARENA_SCRIPTS),
        _agents("RTS-Micro-v0", 20, scenario="marines-3", sight=100, keep_dead=False),
    ]


COURSES = {
    "RTS-Full-v0": full,
    "RTS-FullUnits-v0": units,
    "RTS-Micro-v0": micro,
    "RTS-Classify-v0": classify,
    "PettingZoo": pettingzoo,
}
