"""The skills of ships and bombards, and of those who face them."""

from staging import Stage

from rts_gym.game.state import ARMY, Stance

CANAL = "\n".join(["W" * 40] * 2)


def test_a_hunting_ship_passes_over_what_it_cannot_shell():
    stage = Stage(CANAL, fog=False)
    stage.place(0, "destroyer", (0, 0), ARMY)
    inland, ashore = stage.place(1, "farm", (0, 12)), stage.place(1, "farm", (36, 4))
    stage.player().squads[ARMY].stance = Stance.HUNT
    stage.run_until(lambda: not ashore.alive, limit=9000, step=30)
    assert inland.hp == 400


def test_only_those_who_can_shoot_at_a_ship_answer_its_blows():
    stage = Stage(CANAL)
    (footman,) = stage.army(0, "footman", 1, (10, 20))
    (archer,) = stage.army(0, "archer", 1, (12, 20))
    stage.view().defend((10, 20))
    stage.place(0, "barracks", (10, 3))
    ship = stage.place(1, "destroyer", (10, 0))
    stage.run_until(lambda: archer.record.foe == ship.id)
    assert footman.place[1] >= 18


def test_a_bombard_spends_its_shells_on_buildings():
    stage = Stage(fog=False)
    stage.place(0, "bombard", (0, 40))
    passer_by, farm = stage.place(1, "peasant", (15, 40)), stage.place(1, "farm", (30, 40))
    stage.run_until(lambda: not farm.alive, step=30)
    assert passer_by.hp == 30
