"""The engine's table against the figures of Wargus (April 2007)."""

import operator

import pytest

from rts_gym.rules import load_rules

BODY_FIELDS = """hp armour sight priority gold wood ticks step_ticks side feeds weapon.basic
weapon.piercing weapon.min_range weapon.range weapon.reload weapon.windup"""
BODIES = """
peasant           30    0    4   50  400    0  270   16    1    0    3    2    0    1   25    9
footman           60    2    4   60  600    0  360   16    1    0    6    3    0    1   25    9
archer            40    0    5   55  500   50  420   16    1    0    3    6    0    4   65   10
knight            90    4    4   63  800  100  540   12    1    0    8    4    0    1   25    9
ballista         110    0    9   70  900  300 1500   32    1    0   80    0    2    8  200   25
paladin           90    4    5   65  800  100  540   12    1    0    8    4    0    1   25    9
mage              60    0    9   70 1200    0  720   18    1    0    0    9    0    2   40   10
flying_machine   150    2    9   40  500  100  390   10    1    0    0    0    0    0    0    0
gryphon_rider    100    5    6   65 2500    0 1500   12    1    0    0   16    0    4  190   37
destroyer        100   10    8   65  700  350  540   16    1    0   35    0    0    4  120    0
battleship       150   15    8   63 1000  500  840   26    1    0  130    0    0    6  230    0
hall            1200   20    1   35 1200  800 1530    0    4    1    0    0    0    0    0    0
keep            1400   20    3   37 2000 1000 1200    0    4    1    0    0    0    0    0    0
castle          1600   20    6   40 2500 1200 1200    0    4    1    0    0    0    0    0    0
farm             400   20    1   20  500  250  600    0    2    4    0    0    0    0    0    0
barracks         800   20    1   30  700  450 1200    0    3    0    0    0    0    0    0    0
lumber_mill      600   20    1   25  600  450  900    0    3    0    0    0    0    0    0    0
blacksmith       775   20    1   15  800  450 1200    0    3    0    0    0    0    0    0    0
stables          500   20    1   15 1000  300  900    0    3    0    0    0    0    0    0    0
church           700   20    1   15  900  500 1050    0    3    0    0    0    0    0    0    0
mage_tower       500   20    1   35 1000  200  750    0    3    0    0    0    0    0    0    0
inventor         500   20    1   15 1000  400  900    0    3    0    0    0    0    0    0    0
aviary           500   20    1   15 1000  400  900    0    3    0    0    0    0    0    0    0
shipyard        1100   20    1   30  800  450 1200    0    3    0    0    0    0    0    0    0
guard_tower      130   20    9   40  500  150  840    0    2    0    4   12    0    6   60    0
cannon_tower     160   20    9   40 1000  300 1140    0    2    0   50    0    2    7  151    0
watch_tower      100   20    9   55  550  200  360    0    2    0    0    0    0    0    0    0
"""
UPGRADE_FIELDS = "gold wood ticks armour weapon.piercing"
UPGRADES = """
sword_1    800    0 1200    0    2
sword_2   2400    0 1500    0    2
arrow_1    300  300 1200    0    1
arrow_2    900  500 1500    0    1
shield_1   300  300 1200    2    0
shield_2   900  500 1500    2    0
"""


def parsed(fields, table):
    rows = map(str.split, table.strip().splitlines())
    return {name: dict(zip(fields.split(), map(int, row), strict=True)) for name, *row in rows}


def wargus_figures():
    """Here a tower costs as much as it and a watch tower there, and halls are armed."""
    figures = parsed(BODY_FIELDS, BODIES) | parsed(UPGRADE_FIELDS, UPGRADES)
    watch_tower = figures.pop("watch_tower")
    for tower in "guard_tower", "cannon_tower":
        for cost in "gold", "wood", "ticks":
            figures[tower][cost] += watch_tower[cost]
    arrows = {field: value for field, value in figures["guard_tower"].items() if "weapon" in field}
    for hall in "hall", "keep", "castle":
        figures[hall] |= arrows | {"sight": arrows["weapon.range"]}
    return figures


@pytest.mark.parametrize(("name", "figures"), wargus_figures().items())
def test_figures_are_those_of_wargus(name, figures):
    rules = load_rules()
    kind = rules.table[0].kinds[rules.kind(name)]
    assert {field: operator.attrgetter(field)(kind) for field in figures} == figures


def test_only_the_bombard_is_new():
    assert set(load_rules().names) - set(wargus_figures()) == {"bombard"}
