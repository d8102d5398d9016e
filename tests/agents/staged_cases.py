"""Small cases and fights for `cbr`. A unit is (name, hit points, x, y)."""

import itertools

from envs.fighting import Pacifist

from rts_agents.micro.cases import PAPER, CaseBase, Lesson
from rts_agents.micro.cases.cycle import begin_fight
from rts_gym.arena.scenarios import load_scenario


def case_of(own, enemies, actions=(), **fields):
    def described(army, actions=()):
        return [
            dict(zip(("unit", "hp", "x", "y"), unit, strict=True), slot=slot, **action)
            for slot, (unit, action) in enumerate(
                itertools.zip_longest(army, actions, fillvalue={})
            )
        ]

    return {
        "name": "staged",
        "own": described(own, actions),
        "enemies": described(enemies),
    } | fields


def base_of(*cases, **settings):
    return CaseBase(settings=PAPER.model_dump() | settings, cases=cases)


def staged(own, enemies, base):
    """A lesson at frame 0, whose enemies follow `lesson.batch.order`."""
    first, second = ([unit[0] for unit in army] for army in (own, enemies))
    scenario = load_scenario("heroes-5", first=first, second=second, stagger=False)
    lesson = Lesson(base, scenario, Pacifist)
    for army, placed in zip(lesson.batch.bouts[0].fight.armies, (own, enemies), strict=True):
        for slot, (_, *figures) in enumerate(placed):
            army.hp[slot], army.x[slot], army.y[slot] = figures
    begin_fight(lesson.mind.memories, lesson.batch.bouts, 0)
    return lesson
