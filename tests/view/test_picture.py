"""Pictures show what is there, hide what a seat cannot know, and change nothing."""

import itertools
import os
import subprocess
import sys

import numpy as np
import pytest
from envs.playing import game_of, make, rush, scramble_what_is_hidden, steps
from staging import Stage

from rts_gym.game.state import Order
from rts_gym.game.terrain import Terrain
from rts_gym.rules import load_rules
from rts_gym.view import PICTURE_SHAPE, draw_game
from rts_gym.view.picture import BAR_PIXELS

RULES = load_rules()
TILE_PIXELS = 12  # on a stage


def patch(stage, place, seat=None, reach=2):
    """The part of the picture around a tile."""
    left, top = ((axis - reach) * TILE_PIXELS for axis in place)
    side = (2 * reach + 1) * TILE_PIXELS
    board = draw_game(stage.game, stage.rules, seat)[BAR_PIXELS:]
    return board[top : top + side, left : left + side].tobytes()


def look_of(name, seat=0, rules=None):
    stage = Stage("\n".join(["." * 9] * 8 + ["........W"]), rules=rules)
    is_ship = name in ("destroyer", "battleship")
    stage.place(seat, name, (8, 8) if is_ship else (7, 7))
    return patch(stage, (8, 8))


@pytest.mark.parametrize("map_name", ["small", "medium", "large", "coast"])
def test_every_map_gives_a_fresh_picture_of_one_size(map_name):
    env = make(map=map_name, render_mode="rgb_array")
    env.reset(seed=0)
    first, second = env.render(), env.render()
    assert (first.shape, first.dtype) == (PICTURE_SHAPE, np.uint8)
    assert np.array_equal(first, second)
    assert not np.shares_memory(first, second)
    assert first[BAR_PIXELS:].std() > 5


def test_every_kind_and_team_has_a_look_of_its_own():
    names = [*RULES.spec.units, *RULES.spec.buildings]
    looks = {look_of(name, seat) for name in names for seat in (0, 1)}
    assert len(looks) == 2 * len(names)


def test_kinds_that_a_rules_file_adds_are_drawn(tmp_path):
    rules = tmp_path / "rules.toml"
    body = "cost = { gold = 50, ticks = 70 }\nhp = 9\npriority = 9\n"
    unit = f'made_at = "hall"\nsight = 3\nstep_ticks = 8\n{body}'
    rules.write_text(
        f'[units.dog]\n{unit}[units.bat]\ndomain = "air"\n{unit}[buildings.den]\n{body}'
    )
    looks = {look_of(name, rules=rules) for name in ("dog", "bat", "den", "footman")}
    assert len(looks) == 4


def test_wounds_and_shots_are_shown():
    stage = Stage()
    archer, farm = stage.place(0, "archer", (10, 10)), stage.place(1, "farm", (14, 10))
    whole, calm = patch(stage, farm.place), patch(stage, (12, 10), reach=0)
    farm.record.hp -= 100
    assert patch(stage, farm.place) != whole
    archer.command(Order.ATTACK, subject=farm)
    stage.run_until(lambda: stage.game.shot_count)
    stage.run_until(lambda: patch(stage, (12, 10), reach=0) != calm, limit=30)


def test_mana_and_training_are_shown():
    stage = Stage()
    mage, hall = stage.place(0, "mage", (10, 10)), stage.place(0, "hall", (20, 10))
    hall.command(Order.PRODUCE, subject="peasant")
    before = patch(stage, mage.place), patch(stage, hall.place)
    mage.record.mana_from -= 3000
    stage.run(100)
    assert patch(stage, mage.place) != before[0]
    assert patch(stage, hall.place) != before[1]


def test_a_felled_tree_leaves_the_picture():
    stage = Stage("..T")
    before = patch(stage, (2, 2))
    stage.game.terrain[stage.game.terrain == Terrain.FOREST] = Terrain.GRASS
    assert before != patch(stage, (2, 2)) == patch(Stage(), (2, 2))


def test_a_seat_sees_an_enemy_only_as_it_last_saw_it():
    stage = Stage()
    unexplored = patch(stage, (30, 30), seat=0)
    farm = stage.place(1, "farm", (30, 30))
    assert patch(stage, (30, 30), seat=0) == unexplored
    scout = stage.place(0, "flying_machine", (25, 30))
    in_sight = patch(stage, (30, 30), seat=0)
    scout.remove()
    stage.run(30)
    remembered = patch(stage, (30, 30), seat=0)
    farm.remove()
    assert len({unexplored, in_sight, remembered}) == 3
    assert patch(stage, (30, 30), seat=0) == remembered


def test_drawing_neither_changes_a_game_nor_shows_what_is_hidden():
    env = make(render_mode="rgb_array", handicap=0.3)
    for _ in itertools.islice(steps(env, rush), 0, None, 25):
        games, seat = env.unwrapped.core.batch.games, int(env.unwrapped.core.seats[0])
        before, picture = games.tobytes(), env.render()
        draw_game(game_of(env), RULES, None)
        assert games.tobytes() == before
        altered = games.copy()[0]
        scramble_what_is_hidden(altered, seat)
        assert np.array_equal(draw_game(altered, RULES, seat), picture)


def test_a_bad_seat_or_a_game_not_begun_is_an_error():
    with pytest.raises(ValueError, match="seat"):
        draw_game(Stage().game, RULES, 2)
    with pytest.raises(ValueError, match="reset"):
        make(render_mode="rgb_array").unwrapped.render()


def test_drawing_needs_no_display_and_prints_nothing():
    program = """
import gymnasium
env = gymnasium.make("rts_gym:RTS-Full-v0", render_mode="rgb_array")
env.reset()
env.render()
import pygame
assert not pygame.display.get_init()
pygame.quit()
env.render()
"""
    unset = ("DISPLAY", "PYGAME_HIDE_SUPPORT_PROMPT")
    variables = {key: value for key, value in os.environ.items() if key not in unset}
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, env=variables)
    assert (done.returncode, done.stdout) == (0, b""), done.stderr
