"""Fog of war: the enemies that each player sees now, and those that it remembers.

Vision is worked out every VISION_TICKS, so that reading it never changes a game.
"""

from rts_gym.compiled import kernel
from rts_gym.game.light import explore, light_map, sees_square, update_chart
from rts_gym.game.lookup import SLOT_MASK, each, enemy_of, is_alive
from rts_gym.game.state import MAX_SIGHTINGS, Game, Player, Sighting, Unit
from rts_gym.game.terrain import MINE_SIDE
from rts_gym.rules.tables import Role

VISION_TICKS = 15


@kernel
def is_current(game: Game, sighting: Sighting) -> bool:
    return sighting.tick >= game.tick - game.tick % VISION_TICKS


@kernel
def _sighting_index(player: Player, enemy: Unit) -> int:
    """Where the player remembers this enemy, or -1."""
    index = player.sighting_of[enemy.id & SLOT_MASK]
    known = index < player.sighting_count and player.sightings[index].unit == enemy.id
    return index if known else -1


@kernel
def can_see(game: Game, player: Player, enemy: Unit) -> bool:
    if enemy.inside:
        return False
    if sees_square(player, enemy.tile, enemy.side):
        return True
    index = _sighting_index(player, enemy)
    return index >= 0 and is_current(game, player.sightings[index])


@kernel
def _drop_sighting(player: Player, index: int) -> None:
    player.sighting_count -= 1
    last = player.sightings[player.sighting_count]
    if player.sighting_of[last.unit & SLOT_MASK] == player.sighting_count:
        player.sighting_of[last.unit & SLOT_MASK] = index
    player.sightings[index] = last  # type: ignore[index]


@kernel
def _stalest_sighting(player: Player) -> int:
    """The oldest of a unit. Buildings stay where they were seen, so they are forgotten last."""
    stalest, lowest = 0, 1 << 40
    for index in range(player.sighting_count):
        sighting = player.sightings[index]
        value = sighting.tick + ((player.kinds[sighting.kind].role == Role.BUILDING) << 32)
        if value < lowest:
            stalest, lowest = index, value
    return stalest


@kernel
def _new_sighting(player: Player, enemy: Unit) -> int:
    if player.sighting_count == MAX_SIGHTINGS:
        _drop_sighting(player, _stalest_sighting(player))
    index = player.sighting_count
    player.sighting_count += 1
    player.labels_given += 1
    player.sighting_of[enemy.id & SLOT_MASK] = index
    sighting = player.sightings[index]
    sighting.unit, sighting.label = enemy.id, player.labels_given
    sighting.drift = sighting.vain_seconds = 0
    return index


@kernel
def notice(game: Game, player: Player, enemy: Unit) -> None:
    index = _sighting_index(player, enemy)
    sighting = player.sightings[index if index >= 0 else _new_sighting(player, enemy)]
    if game.tick % VISION_TICKS == 0 and sighting.tick < game.tick:
        is_followed = index >= 0 and sighting.tick >= game.tick - VISION_TICKS
        sighting.drift = (enemy.tile - sighting.tile) * is_followed
    sighting.tick, sighting.tile = game.tick, enemy.tile
    sighting.hp, sighting.kind = enemy.hp, enemy.kind
    sighting.unfinished, sighting.storms = enemy.unfinished, 0


@kernel
def forget(player: Player, enemy: Unit) -> None:
    index = _sighting_index(player, enemy)
    if index >= 0:
        _drop_sighting(player, index)


@kernel
def _notice_each(game: Game, player: Player, role: int) -> None:
    for unit in each(enemy_of(game, player), role):
        is_seen = sees_square(player, unit.tile, unit.side if role == Role.BUILDING else 1)
        if (is_seen | (game.tick < unit.exposed_until)) & (not unit.inside):
            notice(game, player, unit)


@kernel
def _forget_ruins(game: Game, player: Player) -> None:
    """Drop the remembered buildings whose places are in sight, and empty."""
    player.recalls_ruins = False
    for index in range(player.sighting_count - 1, -1, -1):
        sighting = player.sightings[index]
        kind = player.kinds[sighting.kind]
        if kind.role == Role.BUILDING and not is_alive(game, sighting.unit):
            if sees_square(player, sighting.tile, kind.side):
                _drop_sighting(player, index)
            else:
                player.recalls_ruins = True


@kernel
def update_vision(game: Game, player: Player) -> None:
    if not player.sees_all:
        light_map(game, player)
        explore(player)
    update_chart(game, player)
    for role in range(Role.WORKER, Role.BUILDING + 1):
        _notice_each(game, player, role)
    if player.recalls_ruins:
        _forget_ruins(game, player)
    for index in range(game.mine_count):
        mine = game.mines[index]
        if player.known_gold[index] != mine.gold and sees_square(player, mine.tile, MINE_SIDE):
            player.known_gold[index] = mine.gold
