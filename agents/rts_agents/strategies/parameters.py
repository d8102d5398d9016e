"""The numbers of a strategy, and what its player remembers of a game.

A name that ends in `_at` is a number of workers, as in a player's build order: the thing is wanted
once there have been so many.
"""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

import numpy as np

from rts_gym.compiled import I16, I32, Vector, record
from rts_gym.game.skills.making import Request
from rts_gym.rules.tables import MAX_KINDS

NEVER = 100  # as a number of workers
SOLDIERS = ("footman", "archer", "knight", "ballista", "paladin", "mage", "gryphon_rider")
MOST_REQUESTS = 4 * MAX_KINDS


@record
class Parameters:
    workers: I32
    gold_percent: I32
    site_helpers: I32
    mill_at: I32
    halls: I32
    home_halls: I32
    hall_at: I32
    workers_per_hall: I32
    barracks: I32
    barracks_at: I32
    workers_per_barracks: I32
    guard: I32
    upgrades_at: I32
    blacksmiths: I32
    tech_at: I32
    towers: I32
    cannon_towers: I32
    towers_at: I32
    proxy_towers: I32
    proxy_barracks: I32
    builders: I32
    raiders: I32
    raid_at: I32
    raids: I32
    attack_size: I32
    attack_minute: I32
    retreat_percent: I32
    wave_size: I32
    aims_at_mines: I32
    kites: I32
    besieges: I32
    levy_percent: I32
    harassers: I32
    largest_mob: I32
    scout_seconds: I32
    match_percent: I32
    caution_percent: I32
    archers_per_flyer: I32
    shares: Annotated[Vector[np.int32], len(SOLDIERS)]


class Limits(NamedTuple):
    default: int
    low: int
    high: int


# In the order of `Parameters`. docs/strategies.md says what each does.
LIMITS = {
    "workers": Limits(30, 1, 90),
    "gold_percent": Limits(55, 10, 100),
    "site_helpers": Limits(0, 0, 4),
    "mill_at": Limits(NEVER, 1, NEVER),
    "halls": Limits(1, 1, 4),
    "home_halls": Limits(0, 0, 2),
    "hall_at": Limits(20, 1, 60),
    "workers_per_hall": Limits(15, 1, 40),
    "barracks": Limits(5, 1, 14),
    "barracks_at": Limits(12, 1, 60),
    "workers_per_barracks": Limits(6, 1, 16),
    "guard": Limits(0, 0, 20),
    "upgrades_at": Limits(20, 1, NEVER),
    "blacksmiths": Limits(1, 1, 2),
    "tech_at": Limits(20, 1, 70),
    "towers": Limits(0, 0, 10),
    "cannon_towers": Limits(0, 0, 6),
    "towers_at": Limits(12, 1, 50),
    "proxy_towers": Limits(0, 0, 1),
    "proxy_barracks": Limits(0, 0, 3),
    "builders": Limits(2, 1, 6),
    "raiders": Limits(0, 0, 30),
    "raid_at": Limits(7, 1, 40),
    "raids": Limits(1, 1, 5),
    "attack_size": Limits(20, 1, 120),
    "attack_minute": Limits(30, 3, 40),
    "retreat_percent": Limits(20, 0, 70),
    "wave_size": Limits(1, 1, 30),
    "aims_at_mines": Limits(0, 0, 1),
    "kites": Limits(0, 0, 1),
    "besieges": Limits(0, 0, 1),
    "levy_percent": Limits(0, 0, 100),
    "harassers": Limits(0, 0, 10),
    "largest_mob": Limits(10, 10, 60),
    "scout_seconds": Limits(0, 0, 300),
    "match_percent": Limits(0, 0, 150),
    "caution_percent": Limits(0, 0, 150),
    "archers_per_flyer": Limits(0, 0, 6),
    **{name: Limits(10 * (name == "footman"), 0, 10) for name in SOLDIERS},
}
# With these at 0, a strategy decides nothing by what it sees, except whom its raiders strike.
READS_THE_ENEMY = ("scout_seconds", "match_percent", "caution_percent", "archers_per_flyer")


@record
class Names:
    """The kinds that strategies make, under the rules in play."""

    barracks: I16
    blacksmith: I16
    lumber_mill: I16
    archer: I16
    guard_tower: I16
    cannon_tower: I16
    soldiers: Annotated[Vector[np.int16], len(SOLDIERS)]
    makers: Annotated[Vector[np.int16], len(SOLDIERS)]
    needs: Annotated[Vector[np.int64], MAX_KINDS]  # by kind, a set of all that must come before


@record
class Progress:
    most_workers: I16  # that it has had
    builders_sent: I16
    raids_sent: I16
    attack_size: I16  # of the attack under way
    has_levied: bool
    has_proxied: bool
    home_mine: I16
    enemy_mine: I16
    scouted_at: I32
    request_count: I16
    requests: Annotated[Sequence[Request], MOST_REQUESTS]
