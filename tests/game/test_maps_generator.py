"""What every generated map promises."""

import math
import pickle

import numpy as np
import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st
from scipy import ndimage

from rts_gym.game.maps import MAP_NAMES, MapSpec, open_map
from rts_gym.game.maps.checks import checked
from rts_gym.game.maps.grids import Square, gaps_to, places_for, regions_of, steps_from
from rts_gym.game.maps.spec import NAMED_SPECS
from rts_gym.game.terrain import Terrain

SEEDS = st.integers(0, 2**63 - 1)


@st.composite
def specs(draw):
    try:
        return MapSpec(
            size=draw(st.integers(64, 128)),
            base_distance=draw(st.none() | st.integers(38, 100)),
            chokes=draw(st.none() | st.integers(0, 4)),
            mines=draw(st.integers(1, 8)),
            sea=draw(st.booleans()),
        )
    except ValueError:
        reject()


def hall_of(game_map, seat=0):
    return Square(*game_map.starts[seat].tolist(), 4)


def mines_of(game_map):
    return [Square(x, y, 3) for x, y, _ in game_map.mines.tolist()]


def gaps_from_hall(game_map, side=1):
    return gaps_to(hall_of(game_map), side, game_map.terrain.shape)


def assert_playable_and_symmetric(game_map, spec):
    terrain, starts, mines = game_map.terrain, game_map.starts, game_map.mines
    assert terrain.shape == (spec.size, spec.size)
    assert (checked(game_map).terrain == terrain).all()
    assert (terrain == terrain[::-1, ::-1]).all()
    assert (starts.sum(axis=0) == spec.size - 4).all()
    assert (mines[::2, :2] + mines[1::2, :2] == spec.size - 3).all()
    assert mines[:, 2].tolist() == [80_000] * 2 + [60_000] * (2 * spec.mines - 2)


def assert_wide_routes_and_no_pockets(game_map, spec):
    assert regions_of(game_map.terrain == Terrain.GRASS).max() == 1
    open_ground = np.isin(game_map.terrain, [Terrain.GRASS, Terrain.MINE])
    lanes = regions_of(places_for(1, open_ground))  # the middles of ways three tiles wide
    sites = [hall_of(game_map), hall_of(game_map, 1), *mines_of(game_map)]
    assert {lanes[site.y, site.x] for site in sites} == {lanes[sites[0].y, sites[0].x]} != {0}


def assert_resources_at_home(game_map, spec):
    x, y, _ = game_map.mines[0]
    assert 4 <= gaps_from_hall(game_map, 3)[y, x] <= 6
    trees = gaps_from_hall(game_map)[game_map.terrain == Terrain.FOREST]
    assert 4 <= trees.min() <= 9
    assert (trees <= 24).sum() >= 150


def assert_room_for_halls_at_every_mine(game_map, spec):
    shape = game_map.terrain.shape
    gaps = np.array([gaps_to(mine, 4, shape) for mine in mines_of(game_map)])
    places = places_for(4, game_map.terrain == Terrain.GRASS) & (gaps > 3).all(axis=0)
    assert (places & (gaps <= 6)).any(axis=(1, 2)).all()


def count_buildings_that_fit(game_map):
    """Build farms and 3x3 buildings in turn, each with a free ring, clear of the mines."""
    free = game_map.terrain == Terrain.GRASS
    for square in [hall_of(game_map), *mines_of(game_map)]:
        free[square.tiles(1)] = False
    window = hall_of(game_map).tiles(22)
    free, gaps = free[window], gaps_from_hall(game_map)[window]
    for count in range(35):
        side = 2 + count % 2
        places = places_for(side, free)
        if not places.any():
            return count
        y, x = np.unravel_index(np.where(places, gaps, 999).argmin(), free.shape)
        free[Square(x, y, side).tiles()] = False
    return 35


def assert_room_to_build(game_map, spec):
    assert count_buildings_that_fit(game_map) >= (30 if spec.sea else 35)


def assert_one_sea_by_the_halls(game_map, spec):
    water = game_map.terrain == Terrain.WATER
    assert regions_of(water).max() == spec.sea
    if spec.sea:
        assert gaps_from_hall(game_map)[water].min() + 1 <= 4  # the shortest range of a ship
        free = (game_map.terrain == Terrain.GRASS) & (gaps_from_hall(game_map) >= 1)
        shipyards = places_for(1, free)  # by their middle tiles
        by_the_sea = ndimage.binary_dilation(water, np.ones((5, 3)))
        by_the_sea |= ndimage.binary_dilation(water, np.ones((3, 5)))
        assert (shipyards & by_the_sea & (gaps_from_hall(game_map) <= 10)).any()


def assert_base_distance(game_map, spec):
    if spec.base_distance:
        assert math.dist(*game_map.starts) == pytest.approx(spec.base_distance, abs=1.5)


PROMISES = [
    assert_playable_and_symmetric,
    assert_wide_routes_and_no_pockets,
    assert_resources_at_home,
    assert_room_for_halls_at_every_mine,
    assert_room_to_build,
    assert_one_sea_by_the_halls,
    assert_base_distance,
]


@settings(max_examples=120, deadline=None, derandomize=True)
@given(st.sampled_from(list(NAMED_SPECS.values())) | specs(), SEEDS)
def test_every_map_keeps_the_promises(spec, seed):
    game_map = open_map(spec).draw(seed)
    for promise in PROMISES:
        promise(game_map, spec)


@pytest.mark.parametrize("name", MAP_NAMES)
def test_a_seed_gives_one_map_even_after_pickling(name):
    source = open_map(name)
    twin = pickle.loads(pickle.dumps(source))
    assert twin.name == name
    assert (twin.draw(np.int64(2**63 - 1)).terrain == source.draw(2**63 - 1).terrain).all()
    assert (source.draw(0).terrain != source.draw(2**32).terrain).any()


def test_bases_and_routes_vary():
    maps = [open_map("medium").draw(seed) for seed in range(30)]
    walks = [steps_from(hall_of(m), m.terrain == Terrain.GRASS)[*m.starts[1, ::-1]] for m in maps]
    assert len({tuple(m.starts[0] > 46) for m in maps}) == 4
    assert max(walks) > 1.4 * min(walks)


def test_no_chokes_means_no_ridge():
    def rocks(chokes):
        return (open_map(MapSpec(chokes=chokes)).draw(1).terrain == Terrain.ROCK).sum()

    assert rocks(1) > rocks(0) + 200


@pytest.mark.parametrize("seed", [-1, 2**63, 1.5, None])
def test_a_bad_seed_is_refused(seed):
    with pytest.raises(ValueError, match="seed"):
        open_map("small").draw(seed)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"size": 129}, "size"),
        ({"size": 64, "sea": True}, "at least 88"),
        ({"size": 64, "base_distance": 60}, "at most 53"),
        ({"size": 64, "mines": 8}, "mines can be at most"),
        ({"chokes": 5}, "chokes"),
        ({"choke": 1}, "choke"),
    ],
)
def test_an_impossible_spec_is_refused(fields, message):
    with pytest.raises(ValueError, match=message):
        MapSpec(**fields)
    with pytest.raises(ValueError, match=message):
        open_map(MapSpec().model_copy(update=fields))
