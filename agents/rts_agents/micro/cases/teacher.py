"""An automatic teacher in the place of the paper's expert.

It finds mistakes by watching: a case is added a few seconds before a unit is lost in a fight that
went badly. It finds corrections by an estimation-of-distribution search: each case holds odds for
every choice in its solution, each trial fight draws from them, and the options of the cases used in
better fights grow more likely. All cases are searched together, so old ones make room for new.
"""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field
from scipy.special import softmax

from rts_agents.micro.cases.agent import Neighbour
from rts_agents.micro.cases.choices import AMOUNTS, FIRST_ACTION, MOST_AMOUNTS, Option, Shared
from rts_agents.micro.cases.lesson import Lesson
from rts_agents.micro.cases.records import DECISION_FRAMES, HABITS, Habit
from rts_agents.micro.cases.schema import Case, CaseBase, Settings
from rts_agents.micro.cases.storage import case_from
from rts_agents.micro.cases.trials import ODDS, play_trials
from rts_gym.arena.agents import ScriptAgent
from rts_gym.arena.orders import DIRECTIONS
from rts_gym.arena.registry import load_agent
from rts_gym.arena.scenarios import load_scenario
from rts_gym.arena.schema import UnitSpec
from rts_gym.arena.units import UnitsChoice, load_units
from rts_gym.errors import InputError
from rts_gym.files import Strict
from rts_gym.game.splits import GAMES_PER_SPLIT, game_seed

PAPER_STEPS = (7, 6, 5, 3, 3, 1)  # the cases that its expert added between tests
GENERATION = 256  # trial fights between updates of the odds
WATCHED = 8  # fights, of which the worst gives a mistake
WARNING_SECONDS = (1, 6)  # how long before a loss the mistake is taken to be
RATE = 1.0  # of learning: the log odds gained for a standard deviation of the score
DOUBT = 20  # trials of no effect, which an option's own must outweigh
BOLDEST = 12.0  # log odds; no option falls further behind, so that it can come back
INHERITED = 4.0  # the same for a new case's

Odds = NDArray[np.float64]  # log odds, by choice and option; -inf for an option that there is not


class Course(Strict):
    scenario: str = "heroes-14"
    opponent: str = "computer"
    settings: Settings = Settings()
    seed: int = Field(default=0, ge=0)


def steps(cases: int) -> Iterator[int]:
    """How many cases to add at a time: as the paper did, and then in fives."""
    for step in itertools.chain(PAPER_STEPS, itertools.repeat(5)):
        if cases <= 0:
            return
        yield min(step, cases)
        cases -= step


class Teacher:
    """It plays only training seeds. The same course and calls give the same base."""

    def __init__(self, course: Course, units: UnitsChoice = None) -> None:
        if not isinstance(load_agent(course.opponent), ScriptAgent):
            raise InputError(f"the teacher's opponent must be a script, not {course.opponent!r}")
        self.course, self.units = course, load_units(units)
        self.base = CaseBase(settings=course.settings)
        self._scenario = load_scenario(course.scenario)
        self._setups = self._scenario.setup(self.units)
        self._names = list(dict.fromkeys(self._scenario.first))
        self._dice = np.random.default_rng(course.seed)
        self._odds: list[Odds] = []

    def teach(self, cases: int, fights: int) -> CaseBase:
        """Add cases at so many mistakes, then search all solutions for about so many fights."""
        for case, odds in [self._find_mistake(number) for number in range(cases)]:
            self.base = self.base.with_cases(*self.base.cases, case)
            self._odds.append(odds)
        if self._odds:
            self._search(-(-fights // GENERATION))
        return self.base

    def _lesson(self, seed: int) -> Lesson:
        return Lesson(self.base, self._scenario, self.course.opponent, seed, units=self.units)

    def _seeds(self, count: int) -> list[int]:
        numbers = self._dice.integers(GAMES_PER_SPLIT, size=count).tolist()
        return [game_seed("train", number) for number in numbers]

    def _losses(self, seed: int) -> list[tuple[int, str]]:
        """The second and the name of each unit lost; a fight not won is a loss as well."""
        lesson, losses = self._lesson(seed), []
        army = lesson.batch.bouts[0].fight.armies[0]
        for second in itertools.count():
            before = army.hp > 0
            lesson.play()
            fallen = np.flatnonzero(before & (army.hp == 0))
            losses += [(second, f"losing a {self._scenario.first[slot]}") for slot in fallen]
            if lesson.outcome:
                break
        return losses + [(second, f"a {lesson.outcome}")] * (lesson.outcome != "win")

    def _find_mistake(self, number: int) -> tuple[Case, Odds]:
        watched = {seed: self._losses(seed) for seed in self._seeds(WATCHED)}
        seed = max(watched, key=lambda seed: len(watched[seed]))
        losses = watched[seed] or [(0, "a flawless win")]
        second, event = losses[self._dice.integers(len(losses))]
        paused = max(second - int(self._dice.integers(*WARNING_SECONDS)), 0)
        lesson = self._lesson(seed)
        if paused:
            lesson.play(paused * DECISION_FRAMES)
        nearest = lesson.explain(1)
        own, enemies = len(lesson.view.own), len(lesson.view.enemies)
        name = f"{len(self.base.cases) + number + 1}: {own} against {enemies} at {paused} s"
        case = lesson.add_case(name, f"{second + 1 - paused} s before {event}")
        odds = self._even_odds(case)
        return case, odds + self._inheritance(nearest[0], odds.shape) if nearest else odds

    def _even_odds(self, case: Case) -> Odds:
        specs, enemies = self.units.spec.units, [enemy.slot for enemy in case.enemies]
        options = [enemies, enemies, range(DIRECTIONS)]
        options += [range(Option.CAST + bool(specs[name].spell)) for name in self._scenario.first]
        options += [
            range(len(AMOUNTS[habit]) if _has(specs[name], habit) else 1)
            for name in self._names
            for habit in Habit
        ]
        width = max(len(self._scenario.second), DIRECTIONS, len(Option), MOST_AMOUNTS)
        return np.array([np.where(np.isin(range(width), each), 0.0, -np.inf) for each in options])

    def _inheritance(self, parent: Neighbour, shape: tuple[int, ...]) -> Odds:
        """A new case leans to what the case that it corrects would have done, unit for unit."""
        old, new = self._odds[parent.number].clip(-INHERITED), np.zeros(shape)
        habits = slice(-len(self._names) * HABITS, None)
        new[habits], new[Shared.DIRECTION] = old[habits], old[Shared.DIRECTION]
        new[: Shared.DIRECTION] = -INHERITED
        for slot, then in parent.enemies.items():
            new[: Shared.DIRECTION, slot] = old[: Shared.DIRECTION, then]
        for slot, then in parent.own.items():
            new[FIRST_ACTION + slot] = old[FIRST_ACTION + then]
        return new

    def _search(self, generations: int) -> None:
        lesson, odds = self._lesson(0), np.concatenate(self._odds)
        for _ in range(generations):
            gains = _gains(*self._try(lesson, softmax(odds, axis=1), GENERATION), odds.shape[1])
            odds = odds + RATE * gains
            odds -= odds.max(axis=1, keepdims=True)
            odds = np.where(np.isfinite(odds), odds.clip(-BOLDEST), odds)
        self._odds = np.split(odds, len(self._odds))
        self._try(lesson, np.eye(odds.shape[1])[odds.argmax(axis=1)], 1)  # writes the likeliest
        self.base = self.base.with_cases(
            *(
                case_from(case.name, case.note, stored.situation, stored.solution, self.units)
                for case, stored in zip(self.base.cases, lesson.mind.stored, strict=True)
            )
        )

    def _try(self, lesson: Lesson, chances: Odds, fights: int) -> tuple[Any, Any, Any]:
        """Each fight's choices, the cases that it used, and its score."""
        totals = chances.cumsum(axis=1)
        thresholds = (ODDS * (totals / totals[:, -1:])).astype(np.int64)
        kinds = np.array([self.units.kind(name) for name in self._names])
        choices = np.zeros((fights, len(chances)), np.int8)
        used, scores = np.zeros((fights, len(self._odds)), np.bool_), np.zeros(fights)
        mind, seeds = lesson.mind, np.array(self._seeds(fights))
        arena = mind.memories, lesson.batch.bouts, self.units.table, self._setups
        play_trials(*arena, mind.stored, kinds, thresholds, seeds, choices, used, scores)
        return choices, used, scores


def _has(unit: UnitSpec, habit: Habit) -> bool:
    heals = unit.spell is not None and unit.spell.effect == "heal"
    needs = {
        Habit.SPARE_FRIENDS: unit.hurts_friends,
        Habit.CAST: unit.spell is not None and not heals,
        Habit.HEAL: heals,
        Habit.DRINK: unit.potion > 0,
    }
    return needs.get(habit, True)


def _gains(choices: Any, used: Any, scores: Any, width: int) -> Odds:
    """By choice and option: how much better than its case's other fights those with it went."""
    gains = []
    for own, is_used in zip(np.split(choices, used.shape[1], axis=1), used.T, strict=True):
        picks, results = own[is_used], scores[is_used]
        leads = (results - results.sum() / max(len(results), 1)) / (scores.std() + 1e-9)
        cells, size = (picks + width * np.arange(own.shape[1])).ravel(), width * own.shape[1]
        totals = np.bincount(cells, leads.repeat(own.shape[1]), size)
        gains.append(totals / (np.bincount(cells, minlength=size) + DOUBT))
    return np.concatenate(gains).reshape(-1, width)
