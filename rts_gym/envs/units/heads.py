"""The five heads of an action: what to do, who does it, where, and a tile's x and y.

Choice 0 of the first three is the ordinary one: wait, whoever suits the order, its usual place.
"""

from enum import IntEnum

import numpy as np

from rts_gym.compiled import Vector, kernel
from rts_gym.envs.full.actions import FIRST_PRODUCT as FIRST_MACRO_PRODUCT
from rts_gym.envs.full.actions import action_names as macro_action_names
from rts_gym.envs.units.entities import is_idle
from rts_gym.game.commands import Refusal
from rts_gym.game.lookup import mana_of
from rts_gym.game.roster import is_building_inside
from rts_gym.game.skills.making import refusal_to_make
from rts_gym.game.state import NOBODY, Game, Order, Player, Unit
from rts_gym.game.vision import is_current
from rts_gym.rules import Rules
from rts_gym.rules.tables import Effect, Role, contains


class Head(IntEnum):
    ORDER = 0
    WHO = 1
    WHERE = 2
    X = 3
    Y = 4


class Verb(IntEnum):
    """The first choices of the head ORDER. One for each product follows."""

    WAIT = 0
    STOP = 1
    MOVE = 2
    ATTACK = 3
    ATTACK_MOVE = 4
    PATROL = 5
    STAND_GROUND = 6
    HARVEST_GOLD = 7
    HARVEST_WOOD = 8
    REPAIR = 9
    CAST = 10
    CANCEL = 11


class Who(IntEnum):
    """The first choices of the head WHO. The own rows follow, and then each kind of unit."""

    USUAL = 0
    NEAREST = 1
    WORKERS = 2
    IDLE_WORKERS = 3
    SOLDIERS = 4
    IDLE_SOLDIERS = 5


class Where(IntEnum):
    """The first choices of the head WHERE. Every row of the entity table follows."""

    USUAL = 0
    TILE = 1
    HOME = 2
    RALLY = 3
    ENEMY_HOME = 4


HEADS, FIRST_PRODUCT, FIRST_ACTOR, FIRST_TARGET = len(Head), len(Verb), len(Who), len(Where)


def head_choices(
    rules: Rules, own_rows: int, enemy_rows: int, side: int
) -> dict[str, tuple[str, ...]]:
    """The names of each head's choices. No name is in two heads."""
    products = macro_action_names(rules)[FIRST_MACRO_PRODUCT:]
    own = [f"own_{row}" for row in range(own_rows)]
    orders = [*_names(Verb), *("build_hall" if name == "expand" else name for name in products)]
    actors = [*_names(Who), *own, *(f"every_{name}" for name in rules.spec.units)]
    places = [*_names(Where), *own, *(f"enemy_{row}" for row in range(enemy_rows))]
    return {
        "order": tuple(orders),
        "who": tuple(f"by_{name}" for name in actors),
        "where": tuple(f"at_{name}" for name in places),
        **{axis: tuple(f"{axis}_{tile}" for tile in range(side)) for axis in "xy"},
    }


def _names(choices: type[IntEnum]) -> list[str]:
    return [choice.name.lower() for choice in choices]


@kernel
def can_obey(game: Game, player: Player, unit: Unit, verb: int) -> bool:
    """Whether it is a thing that this unit does, and it is free to; whatever the place."""
    kind, is_making = player.kinds[unit.kind], unit.unfinished or unit.order == Order.PRODUCE
    if unit.id == NOBODY or is_building_inside(unit):
        return False
    if verb == Verb.CANCEL or is_making:
        return verb == Verb.CANCEL and is_making
    if verb >= FIRST_PRODUCT:
        return contains(player.kinds[verb - FIRST_PRODUCT].made_at, unit.kind)
    if verb == Verb.ATTACK:
        return kind.weapon.targets != 0
    if verb == Verb.CAST:
        return kind.spell.effect != Effect.NONE and mana_of(game, unit) >= kind.spell.mana
    if verb >= Verb.HARVEST_GOLD:
        return unit.role == Role.WORKER
    return verb == Verb.STOP or unit.role != Role.BUILDING


@kernel
def is_chosen(unit: Unit, who: int, own_rows: int) -> bool:
    """For the choices of WHO that are groups."""
    if who >= FIRST_ACTOR:
        return unit.id != NOBODY and unit.kind == who - FIRST_ACTOR - own_rows
    role = Role.WORKER if who <= Who.IDLE_WORKERS else Role.SOLDIER
    is_any = who == Who.WORKERS or who == Who.SOLDIERS
    return unit.role == role and (is_any or is_idle(unit))


@kernel
def abilities(game: Game, player: Player) -> tuple[int, int]:
    """The verbs that some unit can obey, and the kinds that are free to make things, as sets."""
    verbs, makers = 1 << Verb.WAIT, 0
    for unit in player.units[: player.slots]:
        for verb in range(Verb.STOP, FIRST_PRODUCT):
            verbs |= can_obey(game, player, unit, verb) << verb
        makers |= can_obey(game, player, unit, Verb.STOP) << unit.kind
    return verbs, makers


@kernel
def _has_target(game: Game, player: Player, verb: int) -> bool:
    if verb == Verb.ATTACK:
        for sighting in player.sightings[: player.sighting_count]:
            if is_current(game, sighting):
                return True
    elif verb == Verb.REPAIR:
        for unit in player.units[: player.slots]:
            if unit.role == Role.BUILDING and unit.hp < player.kinds[unit.kind].hp:
                return True
    return verb != Verb.ATTACK and verb != Verb.REPAIR


@kernel
def refusal_of_verb(game: Game, player: Player, verb: int, verbs: int, makers: int) -> Refusal:
    if verb >= FIRST_PRODUCT:
        return refusal_to_make(player, verb - FIRST_PRODUCT, makers)
    if not contains(verbs, verb):
        return Refusal.NO_SUCH_UNIT
    return Refusal.NONE if _has_target(game, player, verb) else Refusal.BAD_TARGET


@kernel
def _mask_actors(player: Player, own_rows: int, head: Vector[np.bool_]) -> None:
    for who in range(len(head)):
        head[who] = who <= Who.NEAREST
    for slot in range(1, player.slots):
        unit = player.units[slot]
        if unit.id != NOBODY and slot <= own_rows:
            head[FIRST_ACTOR + slot - 1] = True
        if unit.role == Role.WORKER or unit.role == Role.SOLDIER:
            head[FIRST_ACTOR + own_rows + unit.kind] = True
            for who in range(Who.WORKERS, FIRST_ACTOR):
                head[who] |= is_chosen(unit, who, own_rows)


@kernel
def fill_mask(
    game: Game,
    player: Player,
    starts: Vector[np.int64],
    own_rows: int,
    listed: Vector[np.int32],
    mask: Vector[np.bool_],
) -> None:
    """The heads lie one after another, each from its place in `starts`."""
    verbs, makers = abilities(game, player)
    for verb in range(starts[Head.WHO]):
        mask[verb] = refusal_of_verb(game, player, verb, verbs, makers) == Refusal.NONE
    _mask_actors(player, own_rows, mask[starts[Head.WHO] : starts[Head.WHERE]])
    places, across, down = (
        mask[starts[Head.WHERE] :],
        mask[starts[Head.X] :],
        mask[starts[Head.Y] :],
    )
    for where in range(FIRST_TARGET + len(listed)):
        places[where] = where < FIRST_TARGET or listed[where - FIRST_TARGET] != NOBODY
    for tile in range(len(down)):
        across[tile], down[tile] = tile < game.width, tile < game.height
