"""Whatever a replay is allowed to say is safe to play, although no decider would have said it.

A long run: NUMBA_BOUNDSCHECK=1 pytest tests/replays/test_edited.py --fuzz-games 50
"""

import contextlib
import random
from pathlib import Path

import pytest
from game.audit import audit

from rts_gym.arena.orders import Verb, order_to
from rts_gym.arena.state import MAX_UNITS
from rts_gym.game.grid import TILES, tile_at
from rts_gym.game.state import Order
from rts_gym.game.tick import advance
from rts_gym.replays import FightPlayback, open_replay
from rts_gym.replays.files import Commander
from rts_gym.replays.settings import CHECKS

SAMPLES = Path(__file__).parents[1] / "stored" / "v1"
CORNERS = [tile_at(0, 0), tile_at(23, 0), tile_at(0, 15), tile_at(23, 15)]  # of the sample's map
NUMBERS = [*range(9), 30, 100, 400, 511, TILES - 1, TILES, 2**15, 2**31 - 1]


def pytest_generate_tests(metafunc):
    metafunc.parametrize("seed", range(metafunc.config.getoption("fuzz_games")))


def test_any_command_and_setting(seed):
    """An edited file would be refused at its first bad command, so these go in one by one."""
    rng, playback, taken = random.Random(seed), open_replay(SAMPLES / "game.replay"), 0
    playback.seek(3000)
    playback.game.constants.time_limit = 1_000_000
    for _ in range(150):
        ids = [each for each in playback.game.players["units"]["id"].ravel().tolist() if each]
        for _ in range(20):
            tile, subject, value = (
                rng.choice(rng.choice([ids, CORNERS, NUMBERS])) for _ in range(3)
            )
            with contextlib.suppress(ValueError):
                playback._give((rng.choice(ids), rng.randrange(Order.CANCEL), tile, subject))
                taken += 1
            with contextlib.suppress(ValueError):
                playback._settings.apply(rng.choice(list(CHECKS)), rng.randrange(16), value)
                taken += 1
        advance(playback.games, rng.randrange(60))
        audit(playback.game)
    assert taken > 500


def test_any_order_in_a_fight(seed):
    rng, replay = random.Random(seed), open_replay(SAMPLES / "fight.replay").replay
    things = {Verb.MOVE: 8, Verb.ATTACK: 5, Verb.FLEE: 5, Verb.DRINK: 1}
    orders = [
        (frame, rng.randrange(2), rng.randrange(5), order_to(verb, rng.randrange(things[verb])))
        for frame, verb in enumerate(rng.choices(list(things), k=replay.ticks))
    ]
    commanders = [Commander(period=rng.choice([0, 1, 1_000_000])) for _ in range(2)]
    edited = replay.model_copy(update={"orders": orders, "commanders": commanders})
    with pytest.raises(ValueError, match="different game"):
        FightPlayback(edited)
    for slot, order in [(5, 0), (0, order_to(Verb.ATTACK, 5)), (0, len(Verb) * MAX_UNITS)]:
        with pytest.raises(ValueError, match=r"not an order|orders for an army"):
            FightPlayback(edited.model_copy(update={"orders": [(0, 0, slot, order)]}))
