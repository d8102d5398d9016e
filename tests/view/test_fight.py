"""Pictures of fights."""

import numpy as np
import pygame
import pytest

from rts_gym.arena.batch import Batch
from rts_gym.arena.registry import load_agent
from rts_gym.arena.scenarios import load_scenario
from rts_gym.arena.units import load_units
from rts_gym.view import FIGHT_SHAPE, draw_fight
from rts_gym.view.art import TEAM_COLOURS, drawing_of
from rts_gym.view.board import MANA_COLOUR
from rts_gym.view.picture import BAR_PIXELS


def picture(scenario, seat=0, frames=1, agent="attack-closest"):
    batch = Batch(1)
    batch.start(0, scenario, 0, (load_agent(agent), load_agent("kiter")), seat)
    batch.advance(frames)
    return draw_fight(batch.bouts[0], batch.units, seat)


def columns_of(team, pixels):
    return (pixels[BAR_PIXELS:] == pygame.Color(TEAM_COLOURS[team])[:3]).all(axis=2).nonzero()[1]


@pytest.mark.parametrize("field", [{}, {"width": 4000, "height": 400}, {"height": 4000}])
def test_the_own_army_is_blue_and_on_the_left_on_any_field(field):
    pixels = picture(load_scenario("protoss-5", **field))
    assert (pixels.shape, pixels.dtype) == (FIGHT_SHAPE, np.uint8)
    assert columns_of(0, pixels).mean() < FIGHT_SHAPE[1] / 2 < columns_of(1, pixels).mean()


def test_both_seats_see_alike():
    assert np.array_equal(*(picture("protoss-8", seat, frames=80) for seat in range(2)))


def test_hero_fights_show_mana_and_look_alike_from_both_seats():
    def mana_pixels(pixels):
        return (pixels == pygame.Color(MANA_COLOUR)[:3]).all(axis=2).sum()

    start = picture("heroes-14", agent="computer")
    spent, image = (picture("heroes-14", seat, 200, "computer") for seat in range(2))
    assert mana_pixels(start) > mana_pixels(spent) > mana_pixels(picture("protoss-5")) == 0
    assert np.array_equal(spent, image)


def test_the_dead_are_not_drawn():
    assert len(columns_of(1, picture("siege_tank:8 vs marine:1", frames=4800))) == 0


def test_every_standard_unit_has_its_own_drawing():
    assert all(drawing_of(name, "land")[1] == name for name in load_units().names)
    assert drawing_of("wyvern", "air") == ("units", "any_air")


def test_a_fight_must_have_started():
    batch = Batch(1)
    with pytest.raises(ValueError, match="reset"):
        draw_fight(batch.bouts[0], batch.units)
