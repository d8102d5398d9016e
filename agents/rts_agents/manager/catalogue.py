"""What the managers need to know of the rules, worked out once."""

import functools
from typing import NamedTuple

from rts_gym.rules import Rules
from rts_gym.rules.schema import Body, BuildingRules, Product, UnitRules


class Item(NamedTuple):
    gold: int
    wood: int
    gold_a_tick: float  # of a building that makes one after another
    needs: tuple[str, ...]  # its prerequisites, with the building that makes it
    needs_builder: bool
    is_soldier: bool  # an armed one
    fighting_worth: int  # gold plus wood for an armed soldier or a tower, and else 0
    field_worth: int  # the same without ships and towers, which take no base


@functools.lru_cache(maxsize=8)
def catalogue(rules: Rules) -> dict[str, Item]:
    return {name: _item(product) for name, product in rules.spec.products.items()}


def _item(product: Product) -> Item:
    is_unit = isinstance(product, UnitRules)
    is_worker = isinstance(product, UnitRules) and product.worker
    is_hall = isinstance(product, BuildingRules) and bool(product.stores)
    fights = isinstance(product, Body) and product.weapon is not None and not (is_worker or is_hall)
    gold, wood = product.cost.gold, product.cost.wood
    is_ship = isinstance(product, UnitRules) and product.domain == "sea"
    worth = fights * (gold + wood)
    is_soldier = fights and is_unit
    field_worth = worth * (is_soldier and not is_ship)
    return Item(
        gold,
        wood,
        gold / product.cost.ticks,
        product.needs,
        product.maker is None,
        is_soldier,
        worth,
        field_worth,
    )
