"""Turn the choices of the five heads into the engine's commands."""

from collections.abc import Sequence

import numpy as np

from rts_gym.compiled import Matrix, Vector, entry, kernel
from rts_gym.envs.units.heads import (
    FIRST_ACTOR,
    FIRST_PRODUCT,
    FIRST_TARGET,
    HEADS,
    Head,
    Verb,
    Where,
    Who,
    abilities,
    can_obey,
    is_chosen,
    refusal_of_verb,
)
from rts_gym.envs.units.targets import (
    FAR,
    enemy_near,
    front,
    last_seen_at,
    mine_near,
    patient_near,
    site_for,
    tree_near,
)
from rts_gym.game.commands import Refusal, command
from rts_gym.game.grid import NOWHERE, centre_of, tile_at
from rts_gym.game.lookup import as_seen_by, enemy_of, unit_of
from rts_gym.game.skills.making import is_available, tiles_away
from rts_gym.game.state import NOBODY, SLOT_BITS, Game, Order, Player, Unit
from rts_gym.rules.tables import Effect

# By verb. The two ways to harvest are one order, and the entry for waiting is never read.
_ORDERS = tuple(int(Order.__members__.get(verb.name, Order.HARVEST)) for verb in Verb)
# By head: why a masked choice does nothing. That of an order depends on the order.
_MASKED = (0, int(Refusal.NO_SUCH_UNIT), int(Refusal.BAD_TARGET), *[int(Refusal.BAD_PLACE)] * 2)
BUSY_PENALTY = 1000  # tiles: a unit with other business is the last to be picked


@kernel
def _make(game: Game, player: Player, unit: Unit, product: int, place: int) -> Refusal:
    kind = player.kinds[product]
    if kind.needs_site:
        return command(game, unit, Order.BUILD, site_for(game, player, kind, place), product)
    return command(game, unit, Order.PRODUCE, unit.tile, product)


@kernel
def _obey(game: Game, player: Player, unit: Unit, verb: int, place: int, named: int) -> Refusal:
    """`place` is NOWHERE for the usual one. `named` is the id in the chosen row, or NOBODY."""
    if verb >= FIRST_PRODUCT:
        return _make(game, player, unit, verb - FIRST_PRODUCT, place)
    tile, subject = place or unit.tile, NOBODY
    is_own = named != NOBODY and named >> SLOT_BITS & 1 == player.seat
    heals = verb == Verb.CAST and player.kinds[unit.kind].spell.effect == Effect.HEAL
    if verb == Verb.ATTACK:
        is_enemy = named != NOBODY and not is_own
        subject = named if is_enemy else enemy_near(game, player, unit, tile, False)
    elif verb == Verb.REPAIR or heals:
        subject = named if is_own else patient_near(player, tile, not heals)
    elif verb == Verb.HARVEST_GOLD:
        tile = mine_near(game, player, place or player.start)
    elif verb == Verb.HARVEST_WOOD:
        tile = tree_near(game, player, unit, tile)
    elif verb == Verb.ATTACK_MOVE or verb == Verb.CAST:
        tile = place or front(game, player, unit)
    elif verb == Verb.MOVE or verb == Verb.PATROL:
        tile = place or player.rally
    return command(game, unit, _ORDERS[verb], tile, subject)  # type: ignore[arg-type]


@kernel
def _usual_actor(verb: int) -> int:
    if verb <= Verb.STAND_GROUND:
        return Who.SOLDIERS
    return Who.IDLE_WORKERS if verb <= Verb.HARVEST_WOOD else Who.NEAREST


@kernel
def _handiest(game: Game, player: Player, verb: int, who: int, own_rows: int, tile: int) -> Unit:
    """An empty slot if none can obey."""
    best, lowest = player.units[0], FAR
    for unit in player.units[: player.slots]:
        is_candidate = who == Who.NEAREST or is_chosen(unit, who, own_rows)
        if is_candidate and can_obey(game, player, unit, verb):
            is_busy = verb >= FIRST_PRODUCT and not is_available(player, unit)
            cost = tiles_away(game, player, unit, tile, 1) + BUSY_PENALTY * is_busy
            if cost < lowest:
                best, lowest = unit, cost
    return best


@kernel
def _place(
    game: Game, player: Player, own_rows: int, listed: Vector[np.int32], action: Vector[np.int64]
) -> tuple[int, int]:
    """The tile that an action names, and the unit there if it names a row."""
    where = action[Head.WHERE]
    if where >= FIRST_TARGET:
        named = int(listed[where - FIRST_TARGET])
        if where - FIRST_TARGET >= own_rows:
            return last_seen_at(player, named), named
        unit = unit_of(game, named)
        return centre_of(unit.tile, unit.side, player.facing), named
    if where == Where.TILE:
        return as_seen_by(game, player, tile_at(action[Head.X], action[Head.Y])), NOBODY
    if where == Where.HOME or where == Where.ENEMY_HOME:
        return (player if where == Where.HOME else enemy_of(game, player)).start, NOBODY
    return (player.rally if where == Where.RALLY else NOWHERE), NOBODY


@kernel
def _give_order(
    game: Game, player: Player, own_rows: int, listed: Vector[np.int32], action: Vector[np.int64]
) -> Refusal:
    """A group has obeyed if any member has. Only one member makes a product."""
    verb, (place, named) = action[Head.ORDER], _place(game, player, own_rows, listed, action)
    who = action[Head.WHO] or _usual_actor(verb)
    if FIRST_ACTOR <= who < FIRST_ACTOR + own_rows:
        return _obey(game, player, unit_of(game, listed[who - FIRST_ACTOR]), verb, place, named)
    if who == Who.NEAREST or verb >= FIRST_PRODUCT:
        unit = _handiest(game, player, verb, who, own_rows, place or player.start)
        return (
            Refusal.UNABLE if unit.id == NOBODY else _obey(game, player, unit, verb, place, named)
        )
    refusal = Refusal.UNABLE
    for unit in player.units[: player.slots]:
        if is_chosen(unit, who, own_rows) and can_obey(game, player, unit, verb):
            answer = _obey(game, player, unit, verb, place, named)
            refusal = Refusal.NONE if refusal == Refusal.NONE else answer
    return refusal


@kernel
def _masked_for(
    game: Game,
    player: Player,
    starts: Vector[np.int64],
    mask: Vector[np.bool_],
    action: Vector[np.int64],
) -> int:
    """The refusal for the first head whose choice is masked, or 0."""
    if not mask[action[Head.ORDER]]:
        verbs, makers = abilities(game, player)
        return refusal_of_verb(game, player, action[Head.ORDER], verbs, makers)
    for head in range(Head.WHO, HEADS):
        if not mask[starts[head] + action[head]]:
            return _MASKED[head]
    return Refusal.NONE


@entry
def take_actions(
    games: Sequence[Game],
    seats: Vector[np.int64],
    starts: Vector[np.int64],
    own_rows: int,
    listed: Matrix[np.int32],
    masks: Matrix[np.bool_],
    actions: Matrix[np.int64],
) -> None:
    """The actions must be in range. One with a masked choice does nothing, and is counted."""
    for index in range(len(games)):
        game, action = games[index], actions[index]
        player = game.players[seats[index]]
        if game.over:
            continue
        refusal = _masked_for(game, player, starts, masks[index], action)
        if refusal != Refusal.NONE:
            player.tally.illegal_actions += 1
        elif action[Head.ORDER] != Verb.WAIT:
            refusal = _give_order(game, player, own_rows, listed[index], action)
        player.tally.refusal = refusal
