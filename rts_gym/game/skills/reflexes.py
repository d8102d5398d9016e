"""Skills that need a unit's own timing, and so run at the start of its turn."""

from rts_gym.compiled import kernel
from rts_gym.game.combat import Preference, best_enemy
from rts_gym.game.grid import NOWHERE, centre_of, gap, near, squared_gap
from rts_gym.game.light import sees_square
from rts_gym.game.lookup import in_reach, kind_of, mana_of, owner_of, unit_of
from rts_gym.game.movement import step_away, step_away_from
from rts_gym.game.skills.brawl import leave_brawl
from rts_gym.game.skills.siege import storm_from_afar
from rts_gym.game.spells import heal, storm
from rts_gym.game.state import NOBODY, Game, Order, Player, Unit
from rts_gym.game.vision import is_current
from rts_gym.rules.tables import Effect, Role

DANCE_TILES = 2  # a shooter backs away from a brawler this near
KITE_TILES = 4
HEAL_BELOW_PERCENT = 90
STORMS_IN_TURN = 6  # at one building in fog, which may have fallen, before the next has its turn
LEAST_HEALING = 5  # hit points: less is not worth a turn


@kernel
def _focus_fire(game: Game, unit: Unit) -> None:
    """Units that each pick the quickest kill in range end up on the same enemy."""
    weakest = best_enemy(game, unit, kind_of(game, unit).weapon.range, Preference.QUICKEST_KILL)
    if weakest != NOBODY:
        unit.foe = weakest


@kernel
def _dance(game: Game, unit: Unit) -> bool:
    """Step back while the weapon reloads, if that costs no shot. A squad that kites begins as soon
    as a brawler is in range, and will put off a shot by half a step."""
    kind, kites = kind_of(game, unit), owner_of(game, unit).squads[unit.squad].kites
    ticks_needed = kind.step_ticks // 2 if kites else kind.step_ticks
    if kind.weapon.range == 1 or unit.loaded_at - game.tick < ticks_needed:
        return False
    tiles = min(kind.weapon.range, KITE_TILES) if kites else DANCE_TILES
    brawler = best_enemy(game, unit, tiles, Preference.NEAREST_BRAWLER)
    return brawler != NOBODY and step_away(game, unit, unit_of(game, brawler))


@kernel
def _dodge_storm(game: Game, player: Player, unit: Unit) -> bool:
    """The clouds gather over its middle, for all to see who see that tile."""
    for shot in game.shots[: game.shot_count]:
        if shot.storm and shot.seat != unit.seat and sees_square(player, shot.tile, 1):
            radius = player.kinds[shot.kind].spell.radius
            if near(unit.tile, shot.tile, radius) and step_away_from(game, unit, shot.tile, 1):
                return True
    return False


@kernel
def _heal_a_friend(game: Game, player: Player, caster: Unit) -> bool:
    spell = kind_of(game, caster).spell
    if mana_of(game, caster) < LEAST_HEALING * spell.mana:
        return False
    for unit in player.units[: player.slots]:
        kind = player.kinds[unit.kind]
        is_hurt = unit.id != NOBODY and 100 * unit.hp < HEAL_BELOW_PERCENT * kind.hp
        is_near = is_hurt and not unit.inside and in_reach(caster, unit.tile, 1, spell.range)
        if is_near and kind.organic:
            heal(game, caster, unit)
            return True
    return False


@kernel
def _endangers_friends(player: Player, tile: int, radius: int) -> bool:
    for unit in player.units[: player.slots]:
        if unit.id != NOBODY and gap(tile, 1, unit.tile, unit.side) <= radius + 1:
            return True
    return False


@kernel
def _storm_an_enemy(game: Game, player: Player, caster: Unit) -> bool:
    """At the nearest known building or unit in sight that no friend is close to.

    A bombard's shell is so long in the air that it would be wasted on anything that moves.
    """
    spell = kind_of(game, caster).spell
    if mana_of(game, caster) < spell.mana:
        return False
    best, target, lowest = NOWHERE, player.sightings[0], 1 << 40
    for sighting in player.sightings[: player.sighting_count]:
        kind = player.kinds[sighting.kind]
        tile = centre_of(sighting.tile, kind.side, player.facing)
        width = squared_gap(caster.tile, caster.side, tile, 1)
        is_in_sight = caster.role != Role.BUILDING and is_current(game, sighting)
        is_there = kind.role == Role.BUILDING or is_in_sight
        cost = (sighting.storms // STORMS_IN_TURN << 20) + width
        is_better = is_there and width < (spell.range + 1) ** 2 and cost < lowest
        if is_better and not _endangers_friends(player, tile, spell.radius):
            best, target, lowest = tile, sighting, cost
    if best == NOWHERE or not storm(game, caster, best):
        return False
    target.storms += player.habits.revision > 1
    return True


@kernel
def react(game: Game, unit: Unit) -> bool:
    """Returns whether a reflex has used up the turn. A unit with a precise order has none."""
    is_at_liberty = unit.order == Order.STOP or unit.order == Order.ATTACK_MOVE
    if not is_at_liberty or unit.inside or unit.unfinished:
        return False
    if unit.drafted and unit.order == Order.ATTACK_MOVE and leave_brawl(game, unit):
        return True
    player, effect = owner_of(game, unit), kind_of(game, unit).spell.effect
    if player.habits.evades and _dodge_storm(game, player, unit):
        return True
    if effect == Effect.HEAL and _heal_a_friend(game, player, unit):
        return True
    if effect == Effect.STORM and player.squads[unit.squad].besieges:
        if storm_from_afar(game, player, unit):
            return True
    elif effect == Effect.STORM and _storm_an_enemy(game, player, unit):
        return True
    if unit.foe == NOBODY or not player.squads[unit.squad].drilled:
        return False
    if game.tick >= unit.loaded_at:
        _focus_fire(game, unit)
    return _dance(game, unit)
