"""Maps that users supply: our text files, Moving AI terrain and arrays."""

import contextlib
import pickle
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rts_gym.game.maps import MAP_NAMES, open_map, read_terrain, save_map
from rts_gym.game.match import Fixture, play
from rts_gym.game.terrain import GameMap, Terrain

HEADER = "rts-gym map 1\nwidth 30\nheight 16\nstart 2 2\nstart 24 10\nmine 10 1 500\nmap\n"
ROW = "." * 30 + "\n"
DUEL = HEADER + ROW * 15 + "TW@" + ROW[3:]
quickly = settings(max_examples=100, deadline=None, derandomize=True)


@pytest.fixture(scope="module")
def write(tmp_path_factory):
    path = tmp_path_factory.mktemp("maps") / "duel.map"

    def write(content):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


def load(choice):
    return open_map(choice).draw(0)


def as_lists(game_map):
    return game_map.terrain.tolist(), game_map.starts.tolist(), game_map.mines.tolist()


def moving_ai(rows):
    return f"type octile\nheight {len(rows)}\nwidth {len(rows[0])}\nmap\n" + "\n".join(rows)


def test_a_file_means_what_it_shows(write):
    game_map = load(write(DUEL))
    assert game_map.terrain.shape == (16, 30)
    assert game_map.terrain[15, :3].tolist() == [Terrain.FOREST, Terrain.WATER, Terrain.ROCK]
    assert (game_map.terrain[1:4, 10:13] == Terrain.MINE).all()
    assert as_lists(game_map)[1:] == ([[2, 2], [24, 10]], [[10, 1, 500]])


@pytest.mark.parametrize("name", MAP_NAMES)
def test_a_saved_map_reads_back_unchanged(name, tmp_path):
    save_map(load(name), tmp_path / "saved.map")
    assert as_lists(load(tmp_path / "saved.map")) == as_lists(load(name))


@pytest.mark.parametrize(
    "text",
    [
        "\n# a title\n" + DUEL.replace("\n", " \t\n\n"),
        DUEL.upper(),
        DUEL.lower().rstrip(),
        DUEL.replace(" ", "\t").replace("500", "500  # nearly empty"),
    ],
    ids=["blanks", "upper", "lower", "tabs"],
)
def test_the_way_a_file_is_saved_does_not_matter(write, text):
    assert as_lists(load(write(text))) == as_lists(load(write(DUEL)))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (DUEL, "", "holds no map"),
        ("map 1", "map 2", "line 1: expected 'rts-gym map 1'"),
        ("width 30", "widht 30", "line 2: expected width"),
        ("width 30", "width 129", "line 2: the width must be 1 to 128"),
        ("width 30\n", "", "line 6: the width must be given"),
        ("height 16", "width 30", "line 3: the width is given twice"),
        ("height 16", "height 17", "line 23: the map has 16 rows"),
        ("height 16", "height 15", "line 23: the map has 16 rows"),
        ("500", "1,500", "line 6: expected 'mine X Y GOLD'"),
        ("500", "0", "line 6: .* must hold 1 to"),
        ("TW@", "TW#", "line 23: unknown tile '#' at x 2"),
        ("TW@", "TW", "line 23: the row has 29 tiles"),
        ("start 2 2\n", "", "needs 2 starts, not 1"),
        ("start 24 10", "start 26 10", "line 5: .* the map's edge"),
        ("start 24 10", "start 4 4", "line 5: .* x 3, y 3 is building"),
        ("start 2 2", "start 1 11", "line 4: .* x 0, y 15 is forest"),
        ("mine 10 1", "mine 28 1", "line 6: .* the map's edge"),
        ("mine 10 1", "mine 6 1", "line 4: .* is mine"),
        ("500\n", "500\nmine 12 3 9\n", "line 7: .* is mine"),
        (ROW[3:], "." * 13 + "W" + "." * 13 + "\n", "line 5: .* no land route"),
        (ROW[3:], "." * 5 + "T" + "." * 21 + "\n", "line 5: .* no land route"),
    ],
    ids=lambda text: text[:20],
)
def test_a_fault_is_named_with_its_file_and_line(write, old, new, message):
    with pytest.raises(ValueError, match=rf"duel\.map.*{message}"):
        open_map(write(DUEL.replace(old, new)))


@quickly
@given(st.lists(st.sampled_from([*range(-2, 30), -(2**63), 2**63 - 1]), min_size=6, max_size=6))
def test_accepted_halls_and_mines_lie_apart_and_on_the_map(numbers):
    terrain = np.full((24, 30), Terrain.GRASS)
    with contextlib.suppress(ValueError):
        game_map = load(GameMap(terrain, [numbers[:2], numbers[2:4]], [[*numbers[4:], 1]]))
        taken = game_map.terrain == Terrain.MINE
        for x, y in game_map.starts:
            taken[y : y + 4, x : x + 4] = True
        assert min(numbers) >= 0
        assert taken.sum() == 16 + 16 + 9


def test_moving_ai_terrain_is_read_as_drawn(write):
    terrain = read_terrain(write(moving_ai([".GST", "W@O."])))
    assert [[Terrain(tile).name[0] for tile in row] for row in terrain] == [[*"GGGF"], [*"WRRG"]]


def test_bases_go_to_the_far_ends_and_cramped_ones_get_a_clearing(write):
    path = write(moving_ai(["T" * 90] * 15 + ["." * 90] * 7 + ["T" * 90] * 15))
    game_map = load(path)
    assert abs(game_map.starts[0, 0] - game_map.starts[1, 0]) > 70
    assert game_map.mines[:, 2].tolist()[:4] == [80_000, 80_000, 60_000, 60_000]
    assert (abs(game_map.mines[:2, :2] - game_map.starts).max(axis=1) <= 8).all()
    assert (game_map.terrain == Terrain.GRASS).sum() > 90 * 7 + 200


def test_scarce_trees_are_not_felled(write):
    path = write(moving_ai(["T" * 50] + ["." * 50] * 14 + ["T" * 50]))
    assert (load(path).terrain[[0, -1]] == Terrain.FOREST).all()


@pytest.mark.parametrize(
    "rows",
    [
        ["." * 64] * 64,
        ["@" * 80] * 5 + ["." * 80] * 24 + ["@" * 80] * 5,
        ["W" * 80] * 5 + ["." * 80] * 24 + ["W" * 80] * 5,
        ["T" * 64] * 9 + ["W" * 64] + ["." * 64] * 40,
    ],
    ids=["plain", "cave", "island", "trees out of reach"],
)
def test_bare_terrain_gets_the_wood_that_a_win_needs(write, rows):
    path = write(moving_ai(rows))
    game_map = load(path)
    planted = (game_map.terrain == Terrain.FOREST) & (read_terrain(path) != Terrain.FOREST)
    assert 100 <= planted.sum() < 300
    records = play("soldiers-rush", "passive", [Fixture(game_map, 0, seat) for seat in range(2)])
    assert [record.outcome for record in records] == ["win", "win"]


@pytest.mark.parametrize("lacking", [DUEL.replace("TW@", ".W@"), DUEL.replace("mine 10", "# ")])
def test_a_file_with_its_own_bases_opens_as_drawn_without_trees_or_a_mine(write, lacking):
    game_map = load(path := write(lacking))
    assert (game_map.terrain == Terrain.FOREST).sum() + len(game_map.mines) == 1
    save_map(game_map, path)
    assert as_lists(load(path)) == as_lists(game_map)


def test_bases_that_we_place_are_refused_where_no_tree_can_be_planted(write, monkeypatch):
    monkeypatch.setattr("rts_gym.game.maps.planting.BASE_TREES", 0)
    with pytest.raises(ValueError, match="no trees that workers can reach"):
        load(write(moving_ai(["." * 64] * 64)))


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (["." * 8] * 8, "16 to 128 tiles a side, not 8x8"),
        (["..T" * 9] * 20, "no room for a hall"),
        (["." * 16] * 16, "no room for two halls"),
        (["." * 6 + "@" * 9 + "." * 6] * 8 + ["." * 21] + ["@" * 21] * 7, "room for a mine"),
    ],
)
def test_terrain_without_room_is_refused(write, rows, message):
    with pytest.raises(ValueError, match=message):
        open_map(write(moving_ai(rows)))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"terrain": np.full((129, 64), Terrain.GRASS)}, "not 64x129"),
        ({"terrain": np.full((64, 64), 256 + Terrain.GRASS)}, "is 261, not one of"),
        ({"terrain": np.ones(64, int)}, "two-dimensional"),
        ({"starts": np.ones((2, 2))}, "whole numbers: x, y"),
        ({"mines": np.ones((2, 2), int)}, "x, y, gold"),
        ({"mines": np.ones((33, 3), int)}, "32 mines"),
        ({"starts": [[1, 1], [2]]}, "rows of the starts differ in length"),
        ({"mines": []}, "no listed mine"),
    ],
)
def test_bad_arrays_are_refused(change, message):
    with pytest.raises(ValueError, match=message):
        open_map(replace(load("small"), **change))


def test_a_hall_needs_room_for_its_farm():
    terrain = np.full((16, 30), Terrain.ROCK)
    terrain[:6, :6] = terrain[0] = terrain[:, 16:] = Terrain.GRASS
    with pytest.raises(ValueError, match="x 1, y 1 has no room for a farm"):
        open_map(GameMap(terrain, [[1, 1], [20, 1]], []))


def test_a_fixed_map_is_safe_from_its_users():
    original = load("small")
    source = open_map(replace(original, terrain=np.asfortranarray(original.terrain, int)))
    original.starts[:] = source.draw(0).terrain[:] = 0
    drawn = pickle.loads(pickle.dumps(source)).draw(5)
    assert as_lists(drawn) == as_lists(load("small"))
    assert drawn.terrain.dtype == np.uint8
    assert drawn.terrain.flags.c_contiguous


def test_an_unknown_map_is_refused_with_the_choices():
    with pytest.raises(ValueError, match="'meduim': give small, medium, large, coast"):
        open_map("meduim")
    with pytest.raises(ValueError, match="unknown map"):
        open_map("~lock.map")
    with pytest.raises(TypeError, match="not int"):
        open_map(96)


def test_the_manual_shows_a_playable_file(write, pytestconfig):
    blocks = (pytestconfig.rootpath / "docs" / "maps.md").read_text("utf-8").split("```")
    (example,) = [block for block in blocks if block.startswith("\nrts-gym map")]
    assert len(load(write(example)).mines) == 2
