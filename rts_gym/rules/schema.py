"""What a rules file may say. The bounds keep every value inside the engine's integers."""

import graphlib
from collections.abc import Collection
from typing import Annotated, Literal, Self

from pydantic import ConfigDict, Field, StringConstraints, model_validator

from rts_gym.errors import InputError
from rts_gym.files import Strict
from rts_gym.rules.tables import MAX_KINDS, MAX_SIGHT

Name = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]{0,31}$")]
Amount = Annotated[int, Field(ge=0, le=1_000_000)]
Ticks = Annotated[int, Field(ge=1, le=30_000)]
Points = Annotated[int, Field(ge=0, le=500)]
Percent = Annotated[int, Field(ge=0, le=100)]
Tiles = Annotated[int, Field(ge=0, le=MAX_SIGHT)]
FIRST_KINDS = "hall", "farm", "peasant"  # with which a player starts
DomainName = Literal["land", "sea", "air"]


class Exact(Strict):
    """Settings in which `true` is not a number, nor `1` a truth."""

    model_config = ConfigDict(strict=True)


class GameRules(Exact):
    start_gold: Amount
    start_wood: Amount
    time_limit: int = Field(ge=1, le=1_000_000)
    load: int = Field(ge=1, le=1000)
    mine_ticks: Ticks
    depot_ticks: Ticks
    chop_ticks: Ticks
    repair_ticks: Ticks
    repair_hp: Points
    repair_cost: Points
    site_refund_percent: Percent
    start_mana: Points
    max_mana: Points


class Cost(Exact):
    gold: Amount = 0
    wood: Amount = 0
    ticks: Ticks


class WeaponRules(Exact):
    basic: Points = 0
    piercing: Points = 0
    windup: Points = 0
    reload: Ticks
    min_range: Tiles = 0
    range: int = Field(default=1, ge=1, le=MAX_SIGHT)
    flight: int = Field(default=0, ge=0, le=30)
    homing: bool = True
    splash_percent: Percent = 0
    spares_workers: bool = False
    targets: list[DomainName] = ["land"]


class SpellRules(Exact):
    effect: Literal["heal", "storm"]
    mana: int = Field(ge=1, le=500)
    range: int = Field(ge=1, le=200)
    ticks: Ticks
    radius: Tiles = 0
    strikes: Percent = 0
    damage: Points = 0


class Product(Exact):
    cost: Cost
    requires: list[Name] = []

    @property
    def maker(self) -> str | None:
        """The building that makes it, or turns into it. None for what a worker builds."""
        return getattr(self, "made_at", None) or getattr(self, "upgrades", None)

    @property
    def needs(self) -> tuple[str, ...]:
        return (*self.requires, self.maker) if self.maker else tuple(self.requires)


class Body(Product):
    hp: int = Field(ge=1, le=30_000)
    armour: Points = 0
    sight: int = Field(default=1, ge=1, le=MAX_SIGHT)
    priority: Percent = 0
    weapon: WeaponRules | None = None
    spell: SpellRules | None = None

    @model_validator(mode="after")
    def _ranges_are_in_order(self) -> Self:
        if self.weapon and not self.weapon.min_range <= self.weapon.range <= self.sight:
            raise InputError("the weapon's range must be from its min_range up to the sight")
        return self


class UnitRules(Body):
    made_at: Name
    domain: DomainName = "land"
    step_ticks: int = Field(ge=1, le=1000)
    eats: Percent = 1
    worker: bool = False
    organic: bool = True


class BuildingRules(Body):
    armour: Points = 20
    upgrades: Name | None = None
    side: int = Field(default=3, ge=2, le=4)
    feeds: Percent = 0
    stores: list[Literal["gold", "wood"]] = []
    gold_bonus_percent: Percent = 0
    wood_bonus_percent: Percent = 0
    shore: bool = False


class UpgradeRules(Product):
    made_at: Name
    affects: list[Name]
    armour: Points = 0
    piercing: Points = 0


class RulesFile(Exact):
    format_version: Literal[1]
    game: GameRules
    units: dict[Name, UnitRules]
    buildings: dict[Name, BuildingRules]
    upgrades: dict[Name, UpgradeRules]

    @property
    def products(self) -> dict[str, Product]:
        return {**self.units, **self.buildings, **self.upgrades}

    @model_validator(mode="after")
    def _names_are_few_and_distinct(self) -> Self:
        if len(self.products) != len(self.units) + len(self.buildings) + len(self.upgrades):
            raise InputError("a unit, a building and an upgrade cannot share a name")
        if len(self.products) > MAX_KINDS:
            raise InputError(f"there can be {MAX_KINDS} units, buildings and upgrades at most")
        return self

    @model_validator(mode="after")
    def _references_are_known(self) -> Self:
        for name, product in self.products.items():
            _require(name, "requires", product.requires, self.products)
            if isinstance(product, UnitRules | UpgradeRules):
                _require(name, "made_at", [product.made_at], self.buildings)
            if isinstance(product, UpgradeRules):
                _require(name, "affects", product.affects, {**self.units, **self.buildings})
        return self

    @model_validator(mode="after")
    def _buildings_upgrade_in_place(self) -> Self:
        earlier: dict[str, BuildingRules] = {}
        for name, building in self.buildings.items():
            if building.upgrades is not None:
                _require(name, "upgrades", [building.upgrades], earlier)
                if earlier[building.upgrades].side != building.side:
                    raise InputError(f"{name} must have the side of the {building.upgrades}")
            earlier[name] = building
        return self

    @model_validator(mode="after")
    def _nothing_needs_itself(self) -> Self:
        needs = {name: product.needs for name, product in self.products.items()}
        try:
            graphlib.TopologicalSorter(needs).prepare()
        except graphlib.CycleError as error:
            circle = " needs ".join(reversed(error.args[1]))
            raise InputError(f"the requirements run in a circle: {circle}") from None
        return self

    @model_validator(mode="after")
    def _a_game_can_start(self) -> Self:
        *buildings, worker = FIRST_KINDS
        for name in buildings:
            if name not in self.buildings or self.buildings[name].upgrades:
                raise InputError(f"the {name} must be a building that upgrades no other")
        if worker not in self.units or not self.units[worker].worker:
            raise InputError(f"the {worker}, with which each player starts, must be a worker")
        return self

    @model_validator(mode="after")
    def _workers_walk(self) -> Self:
        if any(unit.worker and unit.domain != "land" for unit in self.units.values()):
            raise InputError("a worker's domain must be land")
        return self


def _require(owner: str, key: str, names: list[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            raise InputError(f"{owner}.{key}: {name!r} is not one of {', '.join(known)}")
