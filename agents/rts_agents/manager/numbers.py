"""The expert's numbers, which live in numbers.toml. The limits here also bound their tuning.

A name that ends in `_at` is a number of workers. A worth is in gold and wood.
"""

import functools
import random
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field

from rts_gym.errors import InputError
from rts_gym.files import FilePath, Strict, read_toml, validated

NUMBERS_FILE = Path(__file__).with_name("numbers.toml")

Workers = Annotated[float, Field(ge=1, le=90)]
Percent = Annotated[float, Field(ge=10, le=100)]
Ratio = Annotated[float, Field(ge=0, le=4)]
Share = Annotated[float, Field(ge=0, le=1)]
Few = Annotated[float, Field(ge=0, le=16)]
Worth = Annotated[float, Field(ge=0, le=80_000)]
Seconds = Annotated[float, Field(ge=0, le=600)]


class Numbers(Strict):
    """Those of one game. Every manager finds them in memory."""

    # Recon.
    scout_at: Workers
    scout_rest_seconds: Seconds  # after a scout's death
    scout_seconds: Seconds  # before a worker is relieved
    unseen_workers: Ratio  # the enemy has this many for each that was seen
    unseen_gold: Worth  # what it may have in hand, or have spent on things that are no threat
    army_seconds: Seconds  # when an enemy that nobody has seen begins its army
    army_growth: Ratio  # worth a tick at that time
    army_growth_per_minute: Share
    barracks_use: Share  # of the time, for which the enemy's barracks are at work
    growth_per_worker: Annotated[float, Field(ge=0, le=0.4)]  # the most that it can pay for
    trust_in_sight: Share  # how far each look at its mine brings the estimate down to what is seen
    castle_quality: Annotated[float, Field(ge=1, le=4)]  # of an unseen army that may have mages
    greedy_growth: Ratio  # the factor for an enemy that was seen to be greedy
    rush_worth_per_worker: Annotated[float, Field(ge=0, le=600)]  # more than this is a rush
    rush_workers_per_barracks: Annotated[float, Field(ge=3, le=30)]  # and so is fewer than this
    rush_seconds: Annotated[float, Field(ge=0, le=1200)]  # after which nothing is a rush
    # Economy.
    most_workers: Workers
    early_gold_percent: Percent
    saving_at: Workers  # from then it lays in wood for its buildings
    tech_gold_percent: Percent
    late_gold_percent: Percent
    food_per_trainer: Ratio
    site_helpers: Annotated[float, Field(ge=0, le=5)]
    mill_at: Workers
    hall_at: Workers
    third_hall_at: Workers
    low_gold_per_worker: Annotated[float, Field(ge=0, le=2000)]
    barracks_at: Workers
    workers_per_barracks: Annotated[float, Field(ge=2, le=30)]
    idle_gold: Annotated[float, Field(ge=500, le=8000)]
    savings: Annotated[float, Field(ge=0, le=8000)]  # more, before it arms with no need
    # Defence.
    guard_ratio: Ratio  # of its army to the enemy's
    rush_guard_ratio: Ratio
    alarm_guard_ratio: Ratio
    worker_worth: Annotated[float, Field(ge=0, le=400)]  # as a defender
    guard_per_tile: Annotated[float, Field(ge=0, le=100)]  # that it can make while the enemy walks
    guard_per_barracks: Annotated[float, Field(ge=300, le=8000)]  # of worth that is missing
    unguarded_tiles: Annotated[float, Field(ge=0, le=150)]  # further off, it skimps while it techs
    leash_tiles: Annotated[float, Field(ge=4, le=30)]  # against an army that it cannot go out to
    charge_tiles: Annotated[float, Field(ge=0, le=40)]  # at which it goes for artillery
    sally_ratio: Ratio  # of its army to the attackers, with which it does go out
    post_tiles: Annotated[float, Field(ge=8, le=30)]  # from its hall
    storm_tiles: Annotated[float, Field(ge=0, le=30)]  # further out, when both sides have mages
    largest_mob: Annotated[float, Field(ge=10, le=60)]
    # Technology, and the army.
    archers_per_upgrade: Annotated[float, Field(ge=1, le=30)]
    brawlers_per_upgrade: Annotated[float, Field(ge=1, le=30)]
    keep_at: Workers
    army_at: Workers  # from then, or from its castle, spare money goes into soldiers
    mage_towers: Annotated[float, Field(ge=1, le=6)]
    first_mages: Few  # that it makes with no escort
    mage_share: Share
    knight_share: Share
    # Further shares, against an enemy that has nothing but the kind named.
    knights_v_riders: Share
    ballistas_v_archers: Share
    gryphon_share: Share
    mages_before_flyer: Few
    flyers: Annotated[float, Field(ge=0, le=4)]  # a lookout, and eyes for the mages
    # In their place, against a rush.
    rush_guard: Annotated[float, Field(ge=0, le=8000)]  # worth, beside the ratio's
    rush_barracks_at: Workers
    rush_keep_at: Workers
    rush_hall_at: Workers
    rush_army_at: Workers
    # And against greed or tech.
    race_keep_at: Workers
    race_hall_at: Workers
    race_army_at: Workers
    # Attack.
    mage_worth: Annotated[float, Field(ge=1, le=6)]  # as a multiple of its price
    escorts_per_mage: Annotated[float, Field(ge=0.1, le=4)]  # that it needs to be worth that
    kiting_worth: Ratio  # what an archer gains against footmen, as a multiple of its price
    upgrade_worth: Share  # what each adds to the army's
    attack_ratio: Ratio
    least_attack_worth: Worth
    punish_ratio: Ratio  # against a greedy enemy
    least_punish_worth: Worth
    call_off_ratio: Ratio  # of its army to the enemy's whole one
    retreat_ratio: Ratio
    wave_share: Share  # of the army, that reinforcements wait to be
    raiders: Few

    def __deepcopy__(self, memo: Any = None) -> Self:
        return self


class Opening(Strict):
    weight: float = Field(ge=0, le=1000)
    numbers: dict[str, float] = {}  # in place of the usual ones


class _File(Strict):
    format_version: Literal[1]
    numbers: Numbers
    openings: dict[str, Opening] = Field(min_length=1)


class Book:
    """The usual numbers, and the openings that depart from them."""

    def __init__(self, data: Any, source: object = "numbers") -> None:
        self.file = validated(_File, data, source)
        usual = self.file.numbers.model_dump()
        self.openings = {
            name: validated(Numbers, usual | opening.numbers, f"{source}: openings.{name}")
            for name, opening in self.file.openings.items()
        }
        if not any(opening.weight for opening in self.file.openings.values()):
            raise InputError(f"{source}: no opening has a weight above 0")

    def __deepcopy__(self, memo: Any) -> Self:
        return self

    def draw(self, seed: int, seat: int) -> tuple[str, Numbers]:
        weights = [opening.weight for opening in self.file.openings.values()]
        [name] = random.Random(2 * seed + seat).choices(list(self.openings), weights)
        return name, self.openings[name]

    def changed(self, weights: Mapping[str, float] | None = None, **numbers: float) -> Book:
        """With these numbers in every opening, and with only the openings that have `weights`."""
        data = self.file.model_dump()
        if unknown := sorted((weights or {}).keys() - self.openings.keys()):
            raise InputError(f"unknown opening {unknown[0]!r}: give {', '.join(self.openings)}")
        for name, opening in data["openings"].items():
            opening["numbers"] |= numbers
            opening["weight"] = weights.get(name, 0) if weights else opening["weight"]
        return Book(data)


def load_book(path: FilePath) -> Book:
    return Book(read_toml(path), path)


@functools.cache
def shipped_book() -> Book:
    return load_book(NUMBERS_FILE)
