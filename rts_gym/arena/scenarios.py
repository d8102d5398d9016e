"""Who fights, and on what field: by name, or from text."""

import random
import re
from collections.abc import Sequence
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from rts_gym.arena.deployment import Setup
from rts_gym.arena.state import MAX_UNITS
from rts_gym.arena.units import PROTOSS, Units
from rts_gym.compiled import new_records
from rts_gym.errors import InputError
from rts_gym.files import Strict, validated

# Heroes reach further and die more slowly.
_HERO_FIELD = {"width": 1600, "height": 1200, "gap": 800, "spread": 200, "time_limit": 7200}
# By name: the armies, and the fields of `Scenario` that differ from the usual.
_NAMED: dict[str, tuple[str, dict[str, int]]] = {
    "marines-3": ("marine:3", {}),
    "marines-10v11": ("marine:10 vs marine:11", {}),
    "marines-27v30": ("marine:27 vs marine:30", {}),
    "protoss-5": ("dragoon:2,zealot:3", {}),
    "protoss-8": ("dragoon:4,zealot:4", {}),
    "protoss-24": ("dragoon:12,zealot:12", {}),
    "kiting": ("vulture:3 vs zealot:4", {}),
    "heroes-5": ("mountain_king:1,wc3_footman:2,rifleman:1,priest:1", _HERO_FIELD),
    "heroes-14": (
        "wc3_paladin:1,archmage:1,mountain_king:1,wc3_footman:3,wc3_knight:2,rifleman:2,"
        "priest:2,sorceress:1,mortar_team:1",
        _HERO_FIELD,
    ),
}
SCENARIOS = {name: armies for name, (armies, _) in _NAMED.items()}
MAX_TEXT = 5000  # characters of a scenario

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
            raise InputError("the field must be 3 spreads high, and a gap and 3 spreads wide")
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


type ScenarioChoice = str | Scenario


def load_scenario(choice: ScenarioChoice, **changes: Any) -> Scenario:
    """A scenario from a name, an army for both sides ("zealot:3,dragoon:2"), or two armies
    ("marine:10 vs zergling:20"). `changes` set its fields."""
    if isinstance(choice, Scenario):
        return validated(Scenario, dict(choice) | changes, choice.name) if changes else choice
    if not isinstance(choice, str):
        raise TypeError(f"a scenario is a name, armies as text or a Scenario, not {choice!r}")
    if len(choice) > MAX_TEXT:
        raise InputError(f"a scenario's text has at most {MAX_TEXT:,} characters")
    text = " ".join(choice.lower().split())
    name = re.sub("[ _]", "-", text)
    name, (text, usual) = (name, _NAMED[name]) if name in _NAMED else (choice, (text, {}))
    armies = re.split(r" vs\.? ", text, maxsplit=1)
    first, second = _roster(armies[0], choice), _roster(armies[-1], choice)
    fields = {"name": name, "first": first, "second": second} | usual
    return validated(Scenario, fields | changes, choice)


def random_mix(size: int, types: int, seed: int, names: Sequence[str] = PROTOSS) -> Scenario:
    """Mirror armies of `size` units, of `types` types drawn from `names`, in random shares."""
    if not 1 <= size <= MAX_UNITS:
        raise InputError(f"size must be from 1 to {MAX_UNITS}, not {size}")
    if not 1 <= types <= min(size, len(names)):
        raise InputError(f"types must be from 1 to {min(size, len(names))}, not {types}")
    dice = random.Random(seed)
    chosen = dice.sample(list(names), types)
    army = chosen + dice.choices(chosen, k=size - types)
    return load_scenario(",".join(f"{name}:{army.count(name)}" for name in chosen))


def _roster(text: str, whole: str) -> list[str]:
    roster: list[str] = []
    for part in re.split("[,;]", text.rstrip(",; ")):
        found = re.fullmatch(r" ?([a-z][\w -]*?) ?: ?([0-9]{1,9}) ?", part)
        if not found:
            raise InputError(
                f"unknown scenario {whole!r}: give one of {', '.join(SCENARIOS)}, an army such as "
                "'zealot:3,dragoon:2', or two such as 'marine:10 vs zergling:20'"
            )
        if not 1 <= int(found[2]) <= MAX_UNITS - len(roster):
            raise InputError(f"{whole!r}: counts start at 1, and an army holds {MAX_UNITS} units")
        roster += [re.sub("[ -]", "_", found[1])] * int(found[2])
    return roster
