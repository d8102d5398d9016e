"""Work for the clock: agents that play whole games against each other, with the resets."""

import itertools

from rts_baselines.arena_matches import arena_fixtures
from rts_baselines.matches import fixtures
from rts_baselines.speed.clock import Clock, Rounds
from rts_gym.arena import match as arena
from rts_gym.arena.scenarios import load_scenario
from rts_gym.game import match as full_game


def games(clock: Clock, a: str, b: str, map_name: str = "medium", count: int = 16) -> Rounds:
    """Counts ticks. A round is `count` games."""
    full_game.play(a, b, fixtures(["small"], 1, "train"))
    for seed in itertools.count():
        yield
        chosen = fixtures([map_name], count, "train", seed)
        with clock:
            records = full_game.play(a, b, chosen)
        clock.count += sum(record.ticks for record in records)
        clock.units += [record.mean_units for record in records]


def fights(clock: Clock, a: str, b: str, scenario: str) -> Rounds:
    """Counts frames. A fight of scripts is too short to time alone, so rounds double in length."""
    arena.play(a, b, arena_fixtures([load_scenario(scenario, time_limit=1)], 1, "train"))
    for seed in itertools.count():
        yield
        chosen = arena_fixtures([scenario], min(2**seed, 1024), "train", seed)
        with clock:
            records = arena.play(a, b, chosen)
        clock.count += sum(record.ticks for record in records)
        clock.units += [record.mean_units for record in records]
