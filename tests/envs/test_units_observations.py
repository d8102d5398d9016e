"""The planes and the entity table show what the learner knows, and nothing else."""

import copy

import numpy as np
import pytest
from envs import playing
from envs.commanding import Command, make, random_action, rush
from envs.playing import assert_same, scramble_what_is_hidden
from game.audit import unpacked
from staging import Stage

from rts_gym.envs.full.planes import PLANE_NAMES
from rts_gym.game.maps import MapSpec
from rts_gym.game.state import Order
from rts_gym.game.terrain import Terrain


def named(planes):
    return dict(zip(PLANE_NAMES, planes, strict=True))


@pytest.mark.parametrize("cell_tiles", [1, 2, 8])
@pytest.mark.parametrize("map_choice", ["coast", MapSpec(size=67)], ids=["coast", "odd"])
def test_the_ground_is_the_learners_chart_in_both_seats(map_choice, cell_tiles):
    stage = Stage(map=map_choice, habits=True)
    stage.view(0).scout(), stage.view(1).scout()
    stage.run(900)
    for seat in range(2):
        game = Command(stage, seat, map=[map_choice, "medium"], cell_tiles=cell_tiles)
        planes, chart = named(game.look()["planes"]), stage.view(seat).terrain
        truth = {name: chart == Terrain[name.upper()] for name in ("grass", "water", "forest")}
        truth |= {
            name: unpacked(stage.game, stage.player(seat)[name]) for name in ("visible", "explored")
        }
        cells = len(chart) // cell_tiles
        middles = slice(cell_tiles // 2, cells * cell_tiles, cell_tiles)
        for name, tiles in truth.items():
            expected = np.zeros_like(planes[name])
            expected[:cells, :cells] = 255 * np.rot90(tiles, 2 * seat)[middles, middles]
            assert np.array_equal(planes[name], expected), name
        assert (planes["explored"] > planes["visible"]).any()


def test_units_show_their_health_and_add_up_in_a_cell():
    stage = Stage("ffP.$")
    stage.drawn[1].record.hp = 30
    fine, coarse = (named(Command(stage, cell_tiles=n).look()["planes"]) for n in (1, 2))
    assert fine["own_soldiers"][0, :3].tolist() == [255, 127, 0]
    assert fine["enemy_workers"][0, :3].tolist() == fine["freshness"][0, :3].tolist() == [0, 0, 255]
    assert fine["worth"][0, :3].tolist() == [95, 95, 72]
    assert (fine["gold"][:3, 4:7] == 85).all()
    assert np.count_nonzero(fine["own_buildings"]) == 4 * 4 + 2 * 2
    assert (coarse["own_soldiers"][0, 0], coarse["worth"][0, 0]) == (63 + 31, 95)


def test_rows_are_as_documented():
    game = Command(stage := Stage("p..P"))
    (worker, enemy), hall = stage.drawn, stage.units(0, "hall")[0]
    body = {"kind": 1 / 48, "worker": 1, "worth": 400 / 1400, "health": 1, "freshness": 1}
    assert game.entity(worker) == pytest.approx(body | {"own": 1, "idle": 1})
    assert game.entity(enemy) == pytest.approx(body | {"enemy": 1, "x": 3 / 64})
    hall.command(Order.PRODUCE, subject="peasant")
    stage.run(90)
    assert (game.entity(hall)["making"], game.entity(hall)["work_left"]) == pytest.approx(
        (1, 2 / 3)
    )


def test_an_own_unit_keeps_its_row_and_enemies_in_sight_come_first():
    game = Command(stage := Stage("P..f................P"), enemy_rows=2)
    left_behind, footman, ahead = stage.drawn
    row, farm = game.row(footman), stage.place(1, "farm", (3, 3))
    stage.units(0, "peasant")[0].remove()
    assert game.row(left_behind) == "enemy_0"
    footman.command(Order.MOVE, (17, 0))
    stage.run(240)
    assert [game.row(piece) for piece in (footman, ahead, farm)] == [row, "enemy_0", "enemy_1"]
    assert game.entity(farm)["freshness"] < 1 == game.entity(ahead)["freshness"]


def test_altering_what_is_hidden_changes_no_observation_or_mask():
    env, scrambled, met = make(handicap=0.3, ticks_per_step=60), 0, 0
    observation, info = env.reset(seed=0)
    while "outcome" not in info:
        if info["tick"] % 600 == 0:
            core = copy.deepcopy(env.core)
            scrambled += scramble_what_is_hidden(core.batch.games[0], core.seats[0])
            core.look()
            assert_same(observation, core.observation(0))
            assert_same(info["action_mask"], core.report.masks[0])
            met += observation["entities"][96:].any()
        observation, *_, info = env.step(rush(env, observation, info["action_mask"]))
    assert scrambled > 100
    assert met > 0


def test_nothing_tells_unseen_opponents_apart():
    def opening(opponent):
        env, dice = make(opponent=opponent, map="large"), np.random.default_rng(0)
        results = [env.reset(seed=0)]
        for _ in range(60):
            results.append(env.step(random_action(env, results[-1][-1]["action_mask"], dice, 0.9)))
        return results

    assert_same(opening("passive"), opening("knights-rush"))


def test_planes_are_an_option_of_the_macro_env_that_changes_nothing_else():
    plain, with_planes = playing.make(), playing.make(planes=True, cell_tiles=2)
    for env in (plain, with_planes):
        env.reset(seed=0)
    for action in range(60):
        (features, *rest), (parts, *same) = plain.step(action % 20), with_planes.step(action % 20)
        assert_same((features, rest), (parts["features"], same))
        assert parts in with_planes.observation_space
    assert parts["planes"].shape == (14, 32, 32)
    assert named(parts["planes"])["own_buildings"].any()
