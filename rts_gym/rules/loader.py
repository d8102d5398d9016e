"""Read the standard rules, lay a user's file over them, and fill the engine's table."""

import functools
import hashlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from rts_gym.compiled import new_records, recognised
from rts_gym.errors import InputError
from rts_gym.files import FilePath, read_toml, validated
from rts_gym.rules.schema import (
    FIRST_KINDS,
    Body,
    BuildingRules,
    RulesFile,
    UnitRules,
    UpgradeRules,
)
from rts_gym.rules.tables import Domain, Effect, Kind, Resource, Role, RuleTable

STANDARD_FILE = Path(__file__).with_name("standard.toml")


class Rules:
    """A checked set of rules. A kind is the place of its name in `names`."""

    def __init__(self, spec: RulesFile) -> None:
        self.spec = spec
        self.names = tuple(spec.products)
        self._kinds = {name: kind for kind, name in enumerate(self.names)}
        self.table = new_records(RuleTable, 1)
        self._fill_constants()
        for name in self.names:
            self._fill_kind(name)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.table = recognised(self.table, RuleTable)

    def kind(self, name: str) -> int:
        try:
            return self._kinds[name]
        except KeyError, TypeError:
            raise InputError(f"{name!r} is not one of {', '.join(self.names)}") from None

    @property
    def digest(self) -> str:
        """A hash of every name and figure, to quote beside results."""
        return hashlib.sha256(self.spec.model_dump_json().encode()).hexdigest()[:12]

    def lineage(self, name: str) -> list[str]:
        """A name, and those of the buildings that it is upgraded from."""
        building = self.spec.buildings.get(name)
        return (
            [name, *self.lineage(building.upgrades)] if building and building.upgrades else [name]
        )

    def _set_of(self, names: Iterable[str]) -> int:
        return sum({1 << self.kind(name) for name in names})

    def _fill_constants(self) -> None:
        constants = self.table[0].constants
        _copy_numbers(dict(self.spec.game), constants)
        _copy_numbers({name: self.kind(name) for name in FIRST_KINDS}, constants)
        constants.kind_count = len(self.names)

    def _fill_kind(self, name: str) -> None:
        product, kind = self.spec.products[name], self.table[0].kinds[self.kind(name)]
        _copy_numbers(dict(product) | dict(product.cost), kind)
        costs = [self.spec.products[stage].cost for stage in self.lineage(name)]
        kind.worth = sum(cost.gold + cost.wood for cost in costs)
        kind.requires = self._set_of(product.requires)
        kind.counts_as = self._set_of(self.lineage(name))
        if isinstance(product, Body):
            _fill_body(product, kind)
        if isinstance(product, UnitRules):
            kind.role = Role.WORKER if product.worker else Role.SOLDIER
            kind.domain, kind.side = Domain[product.domain.upper()], 1
            kind.made_at = self._counting_as(product.made_at)
        if isinstance(product, BuildingRules):
            self._fill_building(product, kind)
        if isinstance(product, UpgradeRules):
            kind.role, kind.affects = Role.UPGRADE, self._set_of(product.affects)
            kind.weapon.piercing = product.piercing
            kind.made_at = self._counting_as(product.made_at)

    def _fill_building(self, building: BuildingRules, kind: Kind) -> None:
        kind.role, kind.domain = Role.BUILDING, Domain.LAND
        kind.stores = sum({Resource[name.upper()] for name in building.stores})
        kind.needs_site = building.upgrades is None
        workers = [name for name, unit in self.spec.units.items() if unit.worker]
        kind.made_at = self._set_of([building.upgrades] if building.upgrades else workers)

    def _counting_as(self, building: str) -> int:
        return self._set_of(name for name in self.spec.buildings if building in self.lineage(name))


type RulesChoice = FilePath | Rules | None


def load_rules(choice: RulesChoice = None) -> Rules:
    """The standard rules, with whatever a TOML file changes or adds."""
    if choice is None:
        return _standard_rules()
    if isinstance(choice, Rules):
        return choice
    changed = merged(_standard_rules().spec.model_dump(), read_toml(choice))
    return Rules(validated(RulesFile, changed, choice))


@functools.cache
def _standard_rules() -> Rules:
    return Rules(validated(RulesFile, read_toml(STANDARD_FILE), STANDARD_FILE))


def merged(base: Any, changes: Any) -> Any:
    """Nested tables with others laid over them, key by key."""
    if not (isinstance(base, dict) and isinstance(changes, dict)):
        return changes
    return base | {key: merged(base.get(key), value) for key, value in changes.items()}


def _fill_body(body: Body, kind: Kind) -> None:
    kind.reaction = body.sight
    if body.weapon:
        _copy_numbers(dict(body.weapon), kind.weapon)
        kind.weapon.targets = sum({Domain[name.upper()] for name in body.weapon.targets})
    if body.spell:
        _copy_numbers(dict(body.spell), kind.spell)
        kind.spell.effect = Effect[body.spell.effect.upper()]


def _copy_numbers(values: dict[str, Any], row: Any) -> None:
    """Copy each plain number to the record's field of the same name, where there is one."""
    for key, value in values.items():
        if isinstance(value, int) and key in row.dtype.names:
            row[key] = value
