"""Fog of war, memory, and that nothing hidden shows."""

import pytest
from game.audit import unpacked, visible_by_brute_force
from staging import Stage

from rts_gym.game.commands import Refusal
from rts_gym.game.digest import state_hash
from rts_gym.game.state import MAX_SIGHTINGS, Order
from rts_gym.game.terrain import Terrain
from rts_gym.game.vision import VISION_TICKS
from rts_gym.rules.tables import MAX_SIGHT


def known(stage):
    return [(enemy.name, enemy.place, enemy.in_sight) for enemy in stage.view().enemies]


def look(stage, at):
    """Seat 0 sees a place for a moment."""
    stage.place(0, "flying_machine", at).remove()
    stage.run(VISION_TICKS)


@pytest.mark.parametrize("sight", range(1, MAX_SIGHT + 1))
def test_sight_is_a_circle(sight):
    stage = Stage(".\n\n" + "@T" * 20)
    stage.player().kinds["sight"] = sight
    for name, at in ("footman", (0, 0)), ("footman", (63, 63)), ("barracks", (35, 25)):
        stage.place(0, name, at)
    visible = unpacked(stage.game, stage.player().visible)
    assert (visible == visible_by_brute_force(stage.game, 0)).all()


def test_a_unit_is_remembered_as_it_was_last_seen():
    stage = Stage("p...P")
    enemy = stage.drawn[1]
    assert known(stage) == [("peasant", (4, 0), True)]
    label = enemy.label
    enemy.command(Order.MOVE, (20, 0))
    stage.run(300)
    enemy.record.hp = 1
    assert stage.view().enemies == [(label, "peasant", (4, 0), 30, 0, False)]
    look(stage, (20, 5))
    assert stage.view().enemies == [(label, "peasant", (20, 0), 1, 300, False)]


def test_a_death_is_known_only_if_it_is_seen():
    stage = Stage("p...P" + "." * 15 + "P")
    look(stage, (20, 5))
    for enemy in stage.drawn[1:]:
        enemy.remove()
    assert known(stage) == [("peasant", (20, 0), False)]


def test_a_building_is_remembered_until_its_place_is_seen_empty():
    stage = Stage()
    farm = stage.place(1, "farm", (20, 0))
    assert stage.view().terrain[0, 20] == Terrain.GRASS
    look(stage, (20, 5))
    farm.remove()
    stage.run(60)
    assert known(stage) == [("farm", (20, 0), False)]
    assert stage.view().terrain[0, 20] == Terrain.BUILDING
    look(stage, (20, 5))
    assert (known(stage), stage.view().terrain[0, 20]) == ([], Terrain.GRASS)


def test_felled_trees_and_spent_gold_are_known_once_seen():
    stage = Stage("H...PT.P$")
    stage.drawn[1].command(Order.HARVEST, (5, 0))
    stage.drawn[2].command(Order.HARVEST, (8, 0))
    stage.run(1300)
    assert (stage.view().terrain[0, 5], stage.view().mines[0].gold) == (Terrain.FOREST, 10_000)
    look(stage, (6, 5))
    assert stage.view().terrain[0, 5] == Terrain.GRASS
    assert stage.view().mines[0].gold < 10_000


def test_a_worker_in_a_mine_neither_sees_nor_is_seen():
    stage = Stage("p...P$")
    stage.drawn[1].command(Order.HARVEST, (5, 0))
    stage.run(30)
    assert not any(enemy.in_sight for seat in (0, 1) for enemy in stage.view(seat).enemies)
    assert stage.drawn[0].command(Order.ATTACK, subject=stage.drawn[1]) == Refusal.BAD_TARGET


def test_a_shooter_gives_itself_away():
    stage = Stage("h" + "." * 10 + "B")
    stage.run(60)
    assert [name for name, *_ in known(stage)] == ["ballista"]


def test_without_fog_everything_is_in_sight():
    assert [in_sight for *_, in_sight in known(Stage(fog=False))] == [True] * 3


def test_a_full_memory_drops_the_oldest_unit_and_no_building():
    stage = Stage()
    stage.place(1, "farm", (40, 40))
    look(stage, (40, 35))
    for _ in range(MAX_SIGHTINGS + 10):
        enemy = stage.place(1, "peasant", (20, 0))
        look(stage, (20, 5))
        enemy.remove()
    assert len(stage.view().enemies) == MAX_SIGHTINGS
    assert stage.view().enemy_counts["farm"] == 1


def knowledge_after_acting(hides_things):
    """Seat 0 uses its skills on places where something may be hidden, but never sees them."""
    stage = Stage("h...pppp.$\n....ff\n\n\n\n\nTTTTTT", habits=True)
    stage.fund()
    if hides_things:
        stage.fund(1)
        stage.research(1, "shield_1")
        stage.place(1, "hall", (44, 0))
        stage.place(1, "farm", (30, 30))
        for y in range(8):
            stage.place(1, "footman", (17, y)).command(Order.STAND_GROUND)
    view, (builder, _, _, _, walker, guard) = stage.view(), stage.drawn[1:]
    answers = [
        builder.command(Order.BUILD, (30, 30), "farm"),
        view.make("barracks", near=(45, 1)),
        walker.command(Order.MOVE, (20, 3)),
        [guard.command(Order.ATTACK, subject=enemy.id) for enemy in stage.units(1)[:3]],
        view.assign(guard.id),
        view.attack(),
        view.scout(),
    ]
    stage.run(60)
    # The engine's own notes of what the player does not know.
    stage.player().outdated[:] = stage.player().outdated_bands = 0
    return answers, state_hash(stage.player())


def test_hidden_things_change_no_answer_route_or_skill():
    assert knowledge_after_acting(True) == knowledge_after_acting(False)


def test_a_remembered_enemy_is_refused_alike_dead_or_alive():
    stage = Stage("f" + "." * 19 + "PP")
    look(stage, (20, 5))
    footman, dead, living = stage.drawn
    dead.remove()
    for enemy in dead, living:
        assert footman.command(Order.ATTACK, subject=enemy) == Refusal.BAD_TARGET
