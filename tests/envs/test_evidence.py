"""What is gathered of an opponent, in staged games."""

import numpy as np
import pytest
from staging import Stage

from rts_gym.compiled import new_records
from rts_gym.envs.classify.evidence import COUNT_SCALE, Evidence, amounts, evidence_names, look
from rts_gym.game.state import Order

AT_HOME, AFAR = (14, 54), (48, 14)  # of seat 0


class Watcher:
    def __init__(self, stage):
        self.stage, self.names = stage, evidence_names(stage.rules)
        self.evidence = new_records(Evidence, 1)
        self.features = np.zeros((1, len(self.names)), np.float32)

    def watch(self, seconds, every=2):
        for _ in range(seconds // every):
            self.stage.run(30 * every)
            look(self.stage.games, np.zeros(1, np.int64), self.evidence, self.features)
        return dict(zip(self.names, self.features[0].tolist(), strict=True))


def count(feature):
    return pytest.approx(amounts(feature, COUNT_SCALE), abs=0.03)


def beside(place, tiles=3):
    return place[0] + tiles, place[1]


def test_only_what_is_in_sight_is_met():
    stage = Stage()
    stage.place(0, "flying_machine", AFAR)
    stage.place(1, "aviary", beside(AFAR))
    stage.place(1, "church", (5, 5))
    seen = Watcher(stage).watch(4)
    assert count(seen["met_aviary"]) == count(seen["sighted_aviary"]) == 1
    assert seen["met_church"] == 0
    assert seen["base_explored"] > 0


@pytest.mark.parametrize("every", [2, 5])
def test_the_dead_stay_met_and_halve_in_freshness_every_two_minutes(every):
    stage = Stage()
    stage.place(0, "flying_machine", AFAR)
    knights = [stage.place(1, "knight", beside(AFAR, tiles)) for tiles in (3, 4)]
    watcher = Watcher(stage)
    assert count(watcher.watch(every, every)["fresh_knight"]) == 2
    for knight in knights:
        knight.remove()
    seen = watcher.watch(120, every)
    assert [count(seen[f"{name}_knight"]) for name in ("sighted", "met", "fresh")] == [0, 2, 1]


def test_a_hall_that_becomes_a_keep_is_met_again():
    stage = Stage()
    stage.place(0, "flying_machine", (50, 10))
    stage.place(1, "barracks", (30, 2))
    watcher = Watcher(stage)
    watcher.watch(2)
    stage.fund(1)
    stage.view(1).make("keep")
    seen = watcher.watch(44)
    assert count(seen["met_hall"]) == count(seen["met_keep"]) == 1


@pytest.mark.parametrize(("place", "is_attack"), [(AT_HOME, True), (AFAR, False)])
def test_a_fight_is_an_attack_only_near_home(place, is_attack):
    stage = Stage()
    stage.place(0, "footman", place)
    stage.place(1, "knight", beside(place))
    seen = Watcher(stage).watch(10)
    assert seen["met_knight"] > 0
    assert (seen["attack_share"] > 0.5) == (seen["raiding_knight"] > 0) == is_attack
    assert (seen["attack_age"] < 1) == is_attack
    assert seen["shelling_age"] == 1


def test_a_scout_is_no_attack():
    stage = Stage()
    stage.place(1, "peasant", (8, 58))
    seen = Watcher(stage).watch(4)
    assert seen["met_peasant"] > 0
    assert seen["attack_share"] == 0


def test_shells_from_nowhere_are_noted():
    stage = Stage()
    stage.place(0, "barracks", (20, 20))
    stage.place(1, "flying_machine", (26, 20))
    stage.place(1, "bombard", (50, 20)).command(Order.CAST, (21, 21))
    seen = Watcher(stage).watch(10)
    assert seen["shelling_age"] < 0.2
    assert seen["met_bombard"] == 0
