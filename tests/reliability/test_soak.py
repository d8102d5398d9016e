"""A short soak, and proof that each of its checks can fail."""

import mmap
import os
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from game.books import closed_rules
from reliability.courses import COURSES
from reliability.drivers import VectorDriver
from reliability.endurance import Runner, endure
from reliability.invariants import check_step

from rts_gym.game.lookup import SEAT_AND_SLOT_MASK


def test_a_short_soak_with_bounds_checks():
    command = [sys.executable, "-m", "pytest", "--quiet", Path(__file__).with_name("soak.py")]
    settings = os.environ | {"NUMBA_BOUNDSCHECK": "1"}
    done = subprocess.run(command, env=settings, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_shares_make_up_the_whole_soak():
    shares = [course.share for make in COURSES.values() for course in make(random.Random(0))]
    assert sum(shares) == 10_000


def endure_with(fault, env_id="RTS-Full-v0", **options):
    """`fault` gets the batch and the result after each step."""
    driver = VectorDriver(env_id, 0, 2, **options)
    sound_step = driver.step

    def step(actions):
        result = sound_step(actions)
        fault(driver.batches[0], result)
        return result

    driver.step = step
    return endure([Runner(driver, calls_a_lap=13)], 0)


def pay(amount):
    def fault(batch, _):
        batch.games["players"]["wood"][1, 0] += amount

    return fault


def share_a_tile(batch, _):
    """As a faulty step would: the newcomer is written over the one who stood there."""
    game = batch.games[1]
    first, second = (player.units[3] for player in game.players)
    second.tile, first.inside, second.inside = first.tile, False, False
    game.occupants[0, first.tile] = second.id & SEAT_AND_SLOT_MASK


def miscount_food(batch, _):
    batch.games["players"]["food_made"] += 1


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (pay(1), "came from nowhere"),
        (pay(-1), "vanished"),
        (share_a_tile, "tiles to itself"),
        (miscount_food, "course 0"),  # which only the sampled audit sees
        (lambda _, step: step.observations.put(7, 1.001), "outside its space"),
        (lambda _, step: step.observations.put(7, np.nan), "outside its space"),
        (lambda _, step: step.rewards.put(0, np.inf), "not a number"),
    ],
)
def test_a_fault_in_a_game_is_caught(fault, message):
    with pytest.raises(AssertionError, match=message):
        endure_with(fault, rules=closed_rules(), map="small")


def test_a_leak_is_caught():
    def leak(*_):
        kept.append(mmap.mmap(-1, 200_000))  # new pages, which what other tests freed cannot hide
        kept[-1].write(bytes(200_000))

    kept = []
    with pytest.raises(AssertionError, match="memory grows"):
        endure_with(leak)


@pytest.mark.parametrize(
    ("column", "value", "message"),
    [("hp", 9999, "hit points"), ("x", 9999, "left the field"), ("mana", -1, "spent mana")],
)
def test_a_fault_in_a_fight_is_caught(column, value, message):
    def fault(batch, _):
        batch.bouts["fight"]["armies"][column][1, 0, 2] = value

    with pytest.raises(AssertionError, match=message):
        endure_with(fault, "RTS-Micro-v0")


def test_a_head_without_a_legal_choice_is_caught():
    driver = VectorDriver("RTS-Micro-v0", 0, 2)
    step, masks = driver.step(np.zeros((2, 5), int)), driver.masks()
    masks[1, driver.heads.starts[-1] :] = False
    with pytest.raises(AssertionError, match="no legal choice"):
        check_step(driver, step, masks)
