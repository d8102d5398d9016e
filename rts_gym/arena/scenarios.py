"""Who fights, and how the start is drawn from a seed."""

import math
import random
import re
from collections.abc import Sequence
from typing import Annotated, Any, Self, TypeAlias

import numpy as np
from pydantic import Field, model_validator

from rts_gym.arena.state import MAX_UNITS, Ending, Fight, UnitTable, clear_army, enlist, facing
from rts_gym.arena.turn import check_survivors
from rts_gym.arena.units import PROTOSS, Units
from rts_gym.compiled import I32, Matrix, Vector, kernel, new_records, record
from rts_gym.compiled.random import Generator, random_below
from rts_gym.files import Strict, validated

SCENARIOS = {
    "marines-3": "marine:3",
    "marines-10v11": "marine:10 vs marine:11",
    "marines-27v30": "marine:27 vs marine:30",
    "protoss-5": "dragoon:2,zealot:3",
    "protoss-8": "dragoon:4,zealot:4",
    "protoss-24": "dragoon:12,zealot:12",
    "kiting": "vulture:3 vs zealot:4",
    "heroes-5": "mountain_king:1,wc3_footman:2,rifleman:1,priest:1",
    "heroes-14": "wc3_paladin:1,archmage:1,mountain_king:1,wc3_footman:3,wc3_knight:2,rifleman:2,"
    "priest:2,sorceress:1,mortar_team:1",
}
# Heroes reach further and die more slowly.
_HERO_FIELD = {"width": 1600, "height": 1200, "gap": 800, "spread": 200, "time_limit": 7200}
_FIELDS = {"heroes-5": _HERO_FIELD, "heroes-14": _HERO_FIELD}
MAX_STAGGER = 8  # frames

Roster = Annotated[tuple[str, ...], Field(min_length=1, max_length=MAX_UNITS)]


class Scenario(Strict):
    name: str
    first: Roster  # the unit in each slot of the learner, or of a match's first agent
    second: Roster
    width: int = Field(default=1280, ge=64, le=4000)
    height: int = Field(default=960, ge=64, le=4000)
    gap: int = Field(default=480, ge=0)  # between the armies' centres; 0 mixes them up
    spread: int = Field(default=128, ge=0)  # of an army, each way from its centre
    time_limit: int = Field(default=4800, ge=1, le=1_000_000)
    # The randomisers.
    scatter: bool = True  # units stand anywhere within the spread; else in ranks
    shift: bool = True  # an army's centre moves by up to half the spread each way
    stagger: bool = True  # weapons are first loaded at different frames
    mirrored: bool = True  # both armies get the same draws

    @model_validator(mode="after")
    def _armies_fit(self) -> Self:
        if self.gap + 3 * self.spread > self.width or 3 * self.spread > self.height:
            raise ValueError("the field must be 3 spreads high, and a gap and 3 spreads wide")
        return self

    def __hash__(self) -> int:
        return hash(self.name)  # hashing every field takes longer than starting a fight

    def setup(self, units: Units) -> Any:
        """The scenario as an array of one `Setup`."""
        setups = new_records(Setup, 1)
        for key in set(setups.dtype.names) & set(Scenario.model_fields):
            setups[key] = getattr(self, key)
        for side, roster in enumerate((self.first, self.second)):
            setups[0].sizes[side] = len(roster)
            setups[0].kinds[side, : len(roster)] = [units.kind(name) for name in roster]
        return setups


ScenarioChoice: TypeAlias = str | Scenario


def load_scenario(choice: ScenarioChoice, **changes: Any) -> Scenario:
    """A scenario from a name, an army for both sides ("zealot:3,dragoon:2"), or two armies
    ("marine:10 vs zergling:20"). `changes` set its fields."""
    if isinstance(choice, Scenario):
        return validated(Scenario, dict(choice) | changes, choice.name) if changes else choice
    if not isinstance(choice, str):
        raise TypeError(f"a scenario is a name, armies as text or a Scenario, not {choice!r}")
    armies = re.split(r"\s+vs\s+", SCENARIOS.get(choice, choice).strip().lower(), maxsplit=1)
    first, second = _roster(armies[0], choice), _roster(armies[-1], choice)
    fields = {"name": choice, "first": first, "second": second} | _FIELDS.get(choice, {})
    return validated(Scenario, fields | changes, choice)


def random_mix(size: int, types: int, seed: int, names: Sequence[str] = PROTOSS) -> Scenario:
    """Mirror armies of `size` units, of `types` types drawn from `names`, in random shares."""
    if not 1 <= types <= min(size, len(names)):
        raise ValueError(f"types must be from 1 to {min(size, len(names))}, not {types}")
    dice = random.Random(seed)
    chosen = dice.sample(list(names), types)
    army = chosen + dice.choices(chosen, k=size - types)
    return load_scenario(",".join(f"{name}:{army.count(name)}" for name in chosen))


def _roster(text: str, whole: str) -> list[str]:
    roster: list[str] = []
    for part in text.split(","):
        found = re.fullmatch(r"\s*([a-z][\w -]*?)\s*:\s*([0-9]{1,9})\s*", part)
        if not found:
            raise ValueError(
                f"unknown scenario {whole!r}: give one of {', '.join(SCENARIOS)}, an army such as "
                "'zealot:3,dragoon:2', or two such as 'marine:10 vs zergling:20'"
            )
        if not 1 <= int(found[2]) <= MAX_UNITS - len(roster):
            raise ValueError(f"{whole!r}: counts start at 1, and an army holds {MAX_UNITS} units")
        roster += [re.sub("[ -]", "_", found[1])] * int(found[2])
    return roster


@record
class Setup:
    sizes: Annotated[Vector[np.int32], 2]
    kinds: Annotated[Matrix[np.int32], (2, MAX_UNITS)]
    width: I32
    height: I32
    gap: I32
    spread: I32
    time_limit: I32
    scatter: bool
    shift: bool
    stagger: bool
    mirrored: bool


@kernel
def _within(dice: Generator, limit: int) -> int:
    return random_below(dice, 2 * limit + 1) - limit


@kernel
def _place_in_ranks(slot: int, size: int, spread: int) -> tuple[int, int]:
    """A square grid over the spread, filled from the rear."""
    side = math.ceil(math.sqrt(size))
    spacing = spread // side
    return (2 * (slot // side) + 1 - side) * spacing, (2 * (slot % side) + 1 - side) * spacing


@kernel
def _deploy(
    fight: Fight, table: UnitTable, setup: Setup, side: int, seat: int, dice: Generator
) -> None:
    army, spread = fight.armies[seat], setup.spread
    centre_x = _within(dice, spread // 2 * setup.shift) - setup.gap // 2
    centre_y = _within(dice, spread // 2 * setup.shift)
    for slot in range(setup.sizes[side]):
        x, y = _within(dice, spread), _within(dice, spread)
        if not setup.scatter:
            x, y = _place_in_ranks(slot, setup.sizes[side], spread)
        x, y = (centre_x + x) * facing(seat), (centre_y + y) * facing(seat)
        enlist(army, table, setup.kinds[side, slot], x, y)
        fight.has_magic |= table.magic[army.kind[slot]].is_used
        army.loaded_at[slot] = random_below(dice, MAX_STAGGER) * setup.stagger


@kernel
def clear_field(fight: Fight, width: int, height: int, time_limit: int) -> None:
    fight.frame = fight.last_hit_at = fight.turns = fight.actions = 0
    fight.half_width, fight.half_height = width // 2, height // 2
    fight.time_limit, fight.ending, fight.has_magic = time_limit, Ending.NONE, False
    for seat in range(2):
        clear_army(fight.armies[seat])


@kernel
def start_fight(fight: Fight, table: UnitTable, setup: Setup, seat: int, dice: Generator) -> None:
    """Begin a fight in which `seat` has the scenario's first army."""
    clear_field(fight, setup.width, setup.height, setup.time_limit)
    seed = dice.state
    for side in range(2):
        if setup.mirrored:
            dice.state = seed
        _deploy(fight, table, setup, side, seat ^ side, dice)
    check_survivors(fight, table)
