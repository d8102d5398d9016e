"""Matches in the arena, with the schedule, the processes and the figures of the full game's."""

import functools
from collections.abc import Sequence
from typing import Any

from rts_baselines.matches import play_in_processes, schedule
from rts_baselines.results import Match, Player
from rts_gym.arena.match import Fixture, play
from rts_gym.arena.registry import load_agent
from rts_gym.arena.scenarios import ScenarioChoice, load_scenario
from rts_gym.arena.units import UnitsChoice
from rts_gym.files import FilePath
from rts_gym.game.splits import Split
from rts_gym.replays import FightRecorder, ReplayFolder


class ArenaMatch(Match):
    """Its records are `FightRecord`s. The arena has no masks to break and no bases to attack."""

    @property
    def illegal_actions(self) -> int:
        return 0

    @property
    def first_attack_ticks(self) -> tuple[float | None, ...]:
        return ()


def arena_fixtures(
    scenarios: Sequence[ScenarioChoice], games: int, split: Split, seed: int = 0
) -> list[Fixture]:
    """The first agent has each scenario's first army, from either seat in turn."""
    return [Fixture(*fight) for fight in schedule(scenarios, games, split, seed)]


def play_arena_match(
    a: Any,
    b: Any,
    fights: Sequence[Fixture],
    units: UnitsChoice = None,
    jobs: int = 1,
    replays: FilePath | None = None,
) -> ArenaMatch:
    """Play each fight to its end in up to `jobs` processes."""
    players = arena_player(a), arena_player(b)
    play_share = functools.partial(play, a, b, units=units)
    # One frame of a real fight has both agents think, which compiles or loads them.
    opening = Fixture(load_scenario(fights[0].scenario, time_limit=1), 0, 0)
    warm_up = functools.partial(play_share, [opening])
    if replays is not None:
        recorder = functools.partial(FightRecorder, keep=ReplayFolder(replays))
        play_share = functools.partial(play_share, new_batch=recorder)
    return ArenaMatch(*players, *play_in_processes(play_share, warm_up, fights, jobs))


def arena_player(choice: Any) -> Player:
    """Scripts and searches have no period: they act in any frame in which a unit is ready."""
    agent = load_agent(choice)
    return Player(agent.name, "all", "units", getattr(agent, "period", 1))
