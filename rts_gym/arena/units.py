"""Read the arena's units, add the full game's, lay a user's file over them, and fill the table."""

import functools
import hashlib
from pathlib import Path
from typing import Any, Self, get_args

from rts_gym.arena.schema import UnitsFile, UnitSpec
from rts_gym.arena.state import MAX_KINDS, STEP_FRAMES, Effect, UnitTable
from rts_gym.compiled import new_records, recognised
from rts_gym.errors import InputError
from rts_gym.files import FilePath, read_toml, validated
from rts_gym.rules import Rules, load_rules
from rts_gym.rules.loader import merged
from rts_gym.rules.schema import Body, DomainName, UnitRules
from rts_gym.rules.tables import Domain

STANDARD_FILE = Path(__file__).with_name("units.toml")
HEROES_FILE = Path(__file__).with_name("heroes.toml")
# The first eight kinds of every table, in this order.
PROTOSS = ("zealot", "dragoon", "dark_templar", "archon", "reaver", "scout", "corsair", "carrier")
TILE = 32  # pixels
BODY = 32  # added to a range, which runs from edge to edge, since units are points
MAX_SOFTNESS = 1000
SLOWED_SHARE, SLOWEST = 0.4, 3.125  # of its speed a slowed unit keeps this share, or this much


class Units:
    """A checked unit table. A kind is the place of its name in `names`."""

    def __init__(self, spec: UnitsFile) -> None:
        self.spec = spec
        self.names = tuple(spec.units)
        self._kinds = {name: kind for kind, name in enumerate(self.names)}
        self.table = new_records(UnitTable, 1)  # kernels take `table[0]`
        blows = self.table["blows"].reshape(MAX_KINDS, MAX_KINDS)
        for kind, unit in enumerate(spec.units.values()):
            _fill_kind(unit, self.table[0].kinds[kind])
            _fill_magic(unit, self.table[0].magic[kind])
            blows[kind, : len(self.names)] = [_blow(unit, other) for other in spec.units.values()]

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.table = recognised(self.table, UnitTable)

    def __deepcopy__(self, _: Any) -> Self:
        return self  # it never changes, and copying it takes a hundred steps of an env

    def kind(self, name: str) -> int:
        try:
            return self._kinds[name]
        except KeyError:
            raise InputError(f"the unit {name!r} is not one of {', '.join(self.names)}") from None

    @property
    def digest(self) -> str:
        """A hash of every name and figure, to quote beside results."""
        return hashlib.sha256(self.spec.model_dump_json().encode()).hexdigest()[:12]


type UnitsChoice = FilePath | Units | Rules | None


def load_units(choice: UnitsChoice = None) -> Units:
    """The standard units with whatever a TOML file changes or adds, or with these `Rules`."""
    if isinstance(choice, Units):
        return choice
    if choice is None or isinstance(choice, Rules):
        return _units_with(load_rules(choice))
    changed = merged(load_units().spec.model_dump(), read_toml(choice))
    return Units(validated(UnitsFile, changed, choice))


@functools.lru_cache(maxsize=8)
def _units_with(rules: Rules) -> Units:
    data = read_toml(STANDARD_FILE)
    heroes = read_toml(HEROES_FILE)["units"]
    bodies = {**rules.spec.units, **rules.spec.buildings}
    if len(data["units"] | heroes | bodies) <= MAX_KINDS:  # the largest rules leave them no room
        data["units"] |= heroes
    data["units"] |= {name: _from_full_game(body) for name, body in bodies.items()}
    return Units(validated(UnitsFile, data, "the rules' units in the arena"))


def _from_full_game(body: Body) -> dict[str, Any]:
    """A tick is a frame. Spells, upgrades and the flight of shots are left out."""
    unit: dict[str, Any] = {"hp": body.hp, "armour": body.armour, "speed": 0}
    unit["worth"] = body.cost.gold + body.cost.wood
    if isinstance(body, UnitRules):
        unit |= {"domain": body.domain, "speed": TILE / body.step_ticks}
    if weapon := body.weapon:
        unit["weapon"] = {
            "damage": weapon.basic,
            "piercing": weapon.piercing,
            "percent": 75,
            "cooldown": weapon.reload,
            "targets": weapon.targets,
        }
        unit["range"] = weapon.range * TILE - BODY
        unit["min_range"] = max(weapon.min_range - 1, 0) * TILE
        unit["animation"] = max(weapon.windup, 1)
        if weapon.splash_percent:
            unit |= {"splash": (0, 0, TILE * 3 // 2), "hurts_friends": True}
    return unit


def _fill_kind(unit: UnitSpec, kind: Any) -> None:
    weapons = {name: found for name in get_args(DomainName) if (found := unit.weapon_for(name))}
    kind.hp, kind.shields, kind.worth = unit.hp + unit.shields, unit.shields, unit.worth
    kind.domain = Domain[unit.domain.upper()]
    kind.targets = sum(Domain[name.upper()] for name in weapons)
    kind.stride = max(round(unit.speed * STEP_FRAMES), int(unit.speed > 0))
    kind.reach, kind.min_reach = unit.range + BODY, unit.min_range
    kind.animation, kind.splash = unit.animation, unit.splash
    kind.hurts_friends = unit.hurts_friends
    kind.dpf = dpf = max(
        (each.harm() / (each.cooldown + 1) for each in weapons.values()), default=0
    )
    kind.softness = min(max(round(64 / dpf), 1), MAX_SOFTNESS) if dpf else MAX_SOFTNESS


def _fill_magic(unit: UnitSpec, magic: Any) -> None:
    magic.mana, magic.start_mana, magic.potion = unit.mana, unit.start_mana, unit.potion
    magic.hp_regain = round(1000 * unit.hp_regain)
    magic.mana_regain = round(1000 * unit.mana_regain)
    slowed_speed = max(unit.speed * SLOWED_SHARE, SLOWEST)
    magic.slowed_step = round(STEP_FRAMES * max(unit.speed / slowed_speed, 1))
    magic.is_hero = unit.armour_class == "hero"
    magic.is_used = bool(unit.spell or unit.potion or unit.hp_regain or unit.mana)
    if spell := unit.spell:
        figures = dict(spell) | {
            "effect": Effect[spell.effect.upper()],
            "reach": spell.range + BODY,
        }
        if spell.hero_frames is None:
            figures["hero_frames"] = spell.frames
        magic.spell = tuple(figures[key] for key in magic.spell.dtype.names)


def _blow(attacker: UnitSpec, defender: UnitSpec) -> tuple[int, int, int]:
    if weapon := attacker.weapon_for(defender.domain):
        return weapon.harm(), weapon.harm(defender), weapon.cooldown
    return 0, 0, 0
