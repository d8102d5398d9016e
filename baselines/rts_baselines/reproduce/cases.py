"""Szczepanski and Aamodt's experiments, with the automatic teacher as their expert."""

import itertools
import statistics
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, get_args

from rts_agents.micro.cases import PAPER, CaseBase, Cbr, Lesson, Settings
from rts_agents.micro.cases.schema import MatchingName
from rts_agents.micro.cases.teacher import PAPER_STEPS, Course, Teacher
from rts_agents.micro.searches import Portfolio
from rts_agents.micro.tactician.agent import Tactician
from rts_baselines.matches import Arena, schedule, wilson_interval
from rts_baselines.workers import run_jobs
from rts_gym.arena.scenarios import ScenarioChoice, load_scenario
from rts_gym.arena.state import FRAMES_PER_SECOND, NEVER
from rts_gym.game.splits import Split

PAPER_LOST, PAPER_KILLED = (14, 14, 14, 14, 14, 5), (7, 11, 6, 7, 7, 14)  # after each step
ENOUGH_WINS, MOST_CASES = 0.9, 10  # for the matchings
REMEDY_STEPS = PAPER_STEPS[:2]
RUNNER = "kiter-value"  # the opponent that tempts an agent to chase
SCRIPTS = ("attack-closest", "no-overkill", RUNNER, "no-overkill-caster")
SEARCH_WORK = 300_000  # a decision, since a hero battle has a thousand of them
SWAP_GAMES = 20

Row = dict[str, Any]


class Terms(NamedTuple):
    games: int  # of each test
    fights: int  # of search in each step of teaching
    teachers: int  # with different seeds, for each matching and remedy
    split: Split
    jobs: int


def _test(
    base: CaseBase, terms: Terms, opponent: Any = "computer", scenario: ScenarioChoice = "heroes-14"
) -> list[Any]:
    fights = schedule([scenario], terms.games, terms.split)
    return list(Arena().match(Cbr(base), opponent, fights).records)


def _figures(records: list[Any]) -> Row:
    wins = sum(record.outcome == "win" for record in records)
    return {
        "games": len(records),
        "wins": wins,
        "interval": wilson_interval(wins, len(records)),
        "units_lost": statistics.fmean(record.units_lost for record in records),
        "units_killed": statistics.fmean(record.units_killed for record in records),
    }


def training(terms: Terms) -> tuple[CaseBase, list[Row]]:
    """Table 1. With the usual number of fights this teaches the shipped base again."""
    teacher, rows = Teacher(Course()), []
    for added, lost, killed in zip(PAPER_STEPS, PAPER_LOST, PAPER_KILLED, strict=True):
        paper = {"cases_added": added, "paper_lost": lost, "paper_killed": killed}
        rows.append(paper | _figures(_test(teacher.teach(added, terms.fights), terms)))
    return teacher.base, rows


def controls(base: CaseBase, terms: Terms) -> list[Row]:
    """What is left without the cases, or without choosing among them."""
    bases = {
        f"{len(base.cases)} cases": base,
        "no case": base.with_cases(),
        "its first case alone": base.with_cases(base.cases[0]),
        "one case, searched as long": Teacher(Course()).teach(1, terms.fights * len(PAPER_STEPS)),
        "random retrieval": Cbr(base, retrieval="random").base,
    }
    return [{"base": name} | _figures(_test(each, terms)) for name, each in bases.items()]


def strangers(base: CaseBase, terms: Terms) -> list[Row]:
    """Opponents, starts and an army that it was not taught on."""
    tests: dict[str, tuple[Any, ...]] = {name: (name,) for name in SCRIPTS}
    tests |= {search.name: (search(work=SEARCH_WORK),) for search in (Portfolio, Tactician)}
    tests["computer, unmirrored start"] = "computer", load_scenario("heroes-14", mirrored=False)
    tests["computer, intermixed start"] = "computer", load_scenario("heroes-14", gap=0)
    tests["computer, heroes-5"] = "computer", "heroes-5"
    return [{"against": name} | _figures(_test(base, terms, *test)) for name, test in tests.items()]


def _by_each_teacher[Variant](
    trial: Callable[[Variant, int, Terms], Any], variants: list[Variant], terms: Terms
) -> Iterable[tuple[Variant, Any]]:
    """Each variant, with each part of its trials' results as a tuple over the teachers."""
    courses = list(itertools.product(variants, range(terms.teachers)))
    results = run_jobs(lambda course: trial(*course, terms), courses, terms.jobs)
    for first, variant in zip(itertools.count(0, terms.teachers), variants):
        yield variant, zip(*results[first : first + terms.teachers], strict=True)


def _joined(tests: Iterable[list[Any]]) -> Row:
    return _figures(list(itertools.chain(*tests)))


def _cases_needed(matching: MatchingName, seed: int, terms: Terms) -> tuple[int | None, list[Any]]:
    settings = PAPER.model_copy(update={"matching": matching})
    teacher = Teacher(Course(scenario="heroes-5", settings=settings, seed=seed))
    tuning, needed = terms._replace(split="validation"), None
    while needed is None and len(teacher.base.cases) < MOST_CASES:
        base = teacher.teach(1, terms.fights // 4)
        if _figures(_test(base, tuning, scenario="heroes-5"))["wins"] >= ENOUGH_WINS * terms.games:
            needed = len(base.cases)
    return needed, _test(teacher.base, terms, scenario="heroes-5")


def matchings(terms: Terms) -> list[Row]:
    """Five a side, adding one case at a time until the base wins enough validation games."""
    found = _by_each_teacher(_cases_needed, list(get_args(MatchingName)), terms)
    return [{"matching": name, "cases": needed} | _joined(tests) for name, (needed, tests) in found]


def _swaps_a_second(base: CaseBase, split: Split) -> float:
    swaps = frames = 0
    for scenario, seed, seat in schedule(["heroes-14"], SWAP_GAMES, split):
        lesson = Lesson(base, scenario, "computer", seed, seat)
        lesson.play(NEVER)
        swaps, frames = swaps + int(lesson.mind.memories[0].swaps), frames + lesson.view.frame
    return swaps * FRAMES_PER_SECOND / frames


def _try_remedies(remedies: Row, seed: int, terms: Terms) -> tuple[list[Any], list[Any], float]:
    teacher = Teacher(Course(settings=PAPER.model_copy(update=remedies), seed=seed))
    for added in REMEDY_STEPS:
        base = teacher.teach(added, terms.fights)
    return _test(base, terms), _test(base, terms, RUNNER), _swaps_a_second(base, terms.split)


def remedies(terms: Terms) -> list[Row]:
    """The paper's method, each remedy alone, and all three. Each is taught afresh."""
    every = Settings().model_dump(include={"matching", "formation", "activity"})
    variants = [{}, *({key: value} for key, value in every.items()), every]
    return [
        {
            "remedies": ["steady" if key == "matching" else key for key in variant],
            "units_lost_by_teacher": [_figures(test)["units_lost"] for test in tests],
            "against_runner": _joined(chases),
            "swaps_a_second": statistics.fmean(swaps),
        }
        | _joined(tests)
        for variant, (tests, chases, swaps) in _by_each_teacher(_try_remedies, variants, terms)
    ]
