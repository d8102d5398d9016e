import pytest
from arena.fights import Stage

from rts_gym.arena.match import Fixture, play


@pytest.mark.parametrize(
    ("script", "victim"),
    [
        ("attack-closest", 0),
        ("kiter", 0),
        ("attack-weakest", 1),
        ("attack-value", 2),
        ("no-overkill", 2),
        ("kiter-value", 2),
    ],
)
def test_each_script_has_its_target(script, victim):
    enemies = [("archon", 50, 0), ("marine", 90, 0), ("dark_templar", 120, 0), ("zergling", 300, 0)]
    stage = Stage([("dragoon", 0, 0)], enemies, agents=(script, None))
    stage.run(1)
    assert [slot for slot, wound in enumerate(stage.wounds(stage.east)) if wound] == [victim]


@pytest.mark.parametrize(("script", "left"), [("attack-value", [0, 40]), ("no-overkill", [0, 34])])
def test_only_no_overkill_spares_the_doomed(script, left):
    stage = Stage([("marine", 0, 0)] * 2, [("marine", 100, 0)] * 2, agents=(script, None))
    stage.east.hp[0] = 5
    stage.run(1)
    assert stage.east.hp[:2].tolist() == left


def test_a_script_passes_over_enemies_that_it_cannot_hit():
    enemies = [("scout", 10, 0), ("marine", -200, 0)]
    stage = Stage([("zealot", 0, 0)], enemies, agents=("attack-closest", None))
    stage.run(4)
    assert stage.west.x[0] == -16


def wins(a, b, scenario):
    fixtures = [Fixture(scenario, seed, seed % 2) for seed in range(40)]
    return sum(record.outcome == "win" for record in play(a, b, fixtures))


def test_kiting_needs_kiting():
    assert wins("kiter", "attack-closest", "kiting") == 40
    assert wins("no-overkill", "attack-closest", "kiting") == 0


def test_better_scripts_win():
    assert wins("attack-closest", "random", "protoss-8") == 40
    assert wins("no-overkill", "attack-closest", "protoss-8") >= 28
