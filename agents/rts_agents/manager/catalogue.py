"""What the managers need to know of the rules, worked out once."""

import functools
from typing import NamedTuple

from rts_gym.rules import Rules
from rts_gym.rules.schema import Body, BuildingRules, Product, UnitRules


class Item(NamedTuple):
    gold: int
    wood: int
    needs: tuple[str, ...]  # its prerequisites, with the building that makes it
    needs_builder: bool
    is_soldier: bool  # an armed one
    is_ship: bool
    fighting_worth: int  # gold plus wood for an armed soldier or a tower, and else 0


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
    return Item(
        gold, wood, product.needs, product.maker is None, fights and is_unit, is_ship, worth
    )
