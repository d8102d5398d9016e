"""The fuzzy-integral paper's experiments: the integrals' fitness, and fuzzy against LTD2."""

import dataclasses
import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple, get_args

from rts_agents.micro.fuzzy import Measure
from rts_agents.micro.fuzzy.battles import Battles
from rts_agents.micro.fuzzy.genetic import Breeding
from rts_agents.micro.fuzzy.learning import Learned, Lesson, learn_measure
from rts_agents.micro.fuzzy.measure import IntegralName
from rts_agents.micro.searches import AlphaBeta, Portfolio, Uct
from rts_baselines.matches import Arena, Fixture, Match, schedule
from rts_gym.arena.scenarios import random_mix
from rts_gym.game.splits import Split

BATTLES = 1175  # which leaves the paper's 940 when a fifth is held out
SEARCHES = (AlphaBeta, Uct, Portfolio)
ARMY_SIZE = 24
TYPE_COUNTS = (1, 2, 3, 4)


class Terms(NamedTuple):
    """Both sides of every game get the same work and playouts."""

    games: int
    split: Split
    work: int
    playout_frames: int


class Cell(NamedTuple):
    search: str
    types: int | None  # None: the search's other cells together
    match: Match


def learn_each_integral(battles: Battles, breeding: Breeding) -> dict[str, Learned]:
    """With the paper's statistic, which is linear in hit points."""
    return {
        name: learn_measure(battles, Lesson(integral=name, hp_exponent=1, **dict(breeding)))
        for name in get_args(IntegralName)
    }


def against_ltd2(measure: Measure, terms: Terms, jobs: int) -> Iterator[Cell]:
    """Every cell has seeds of its own, and every measure gets the same ones."""
    blocks = itertools.count()
    for search in SEARCHES:
        fuzzy, ltd2 = (
            search(name, given, work=terms.work, playout_frames=terms.playout_frames)
            for name, given in [("fuzzy", measure), ("ltd2", None)]
        )
        matches = []
        for types in TYPE_COUNTS:
            fights = mirror_fights(types, terms.games, terms.split, next(blocks))
            matches.append(Arena().match(fuzzy, ltd2, fights, jobs=jobs))
            yield Cell(search.name, types, matches[-1])
        yield Cell(search.name, None, _together(matches))


def mirror_fights(types: int, games: int, split: Split, block: int) -> list[Fixture]:
    planned = schedule([types], games, split, block)
    return [Fixture(random_mix(ARMY_SIZE, types, seed), seed, seat) for _, seed, seat in planned]


def _together(matches: Sequence[Match]) -> Match:
    records = [record for match in matches for record in match.records]
    seconds = sum(match.seconds for match in matches)
    return dataclasses.replace(matches[0], records=records, seconds=seconds)
