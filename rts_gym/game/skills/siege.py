"""Casters in a squad that besieges: they storm where it pays best, and keep out of the melee."""

from rts_gym.compiled import kernel
from rts_gym.game.combat import Preference, best_enemy
from rts_gym.game.grid import NOWHERE, TILES, centre_of, gap, x_of, y_of
from rts_gym.game.lookup import each, in_reach, kind_of, mana_of, unit_of
from rts_gym.game.movement import step_away
from rts_gym.game.schedule import wake_in
from rts_gym.game.skills.forces import forces_near
from rts_gym.game.spells import storm
from rts_gym.game.state import NOBODY, Game, Player, Sighting, Unit
from rts_gym.game.terrain import Terrain
from rts_gym.game.vision import VISION_TICKS, is_current
from rts_gym.rules.tables import Role

LEAD_STEPS = 2  # a walker takes about so many before a storm falls
LEAST_WORTH = 1500  # under a storm; with mana to spare or a foe at hand, a fifth of it will do
HALT_WORTH = 4500  # for which the squad halts
SPARE_MANA = 200
FRIEND_WEIGHT = 2.0
OVERKILL = 0.5  # of a spot's worth is left for each storm that is already on its way there
SKIRMISH_TILES, SKIRMISH_ODDS = 9, 1.6
FLEE_TILES, STAND_OFF_TILES = 4, 8


@kernel
def _where_it_will_be(game: Game, player: Player, sighting: Sighting) -> int:
    tile = centre_of(sighting.tile, player.kinds[sighting.kind].side, player.facing)
    ahead = min(max(tile + LEAD_STEPS * sighting.drift, 0), TILES - 1)
    return tile if player.chart[ahead] == Terrain.EDGE else ahead


@kernel
def _tiles_apart(tile: int, other: int) -> int:
    """A storm covers a square."""
    return max(abs(x_of(tile) - x_of(other)), abs(y_of(tile) - y_of(other)))


@kernel
def _worth_as_target(game: Game, player: Player, sighting: Sighting) -> int:
    """Other casters are the greatest danger, and a building is none unless it is a tower."""
    kind = player.kinds[sighting.kind]
    if not is_current(game, sighting):
        return 0
    if kind.role == Role.BUILDING:
        return kind.worth * 2 if kind.weapon.targets != 0 and kind.stores == 0 else LEAST_WORTH // 4
    return kind.worth * (2 if kind.spell.damage > 0 else 1)


@kernel
def _worth_of_storm(game: Game, player: Player, tile: int, radius: int) -> float:
    worth, reach = 0.0, radius + LEAD_STEPS
    for sighting in player.sightings[: player.sighting_count]:
        is_near = is_current(game, sighting) and _tiles_apart(sighting.tile, tile) <= reach
        if is_near and _tiles_apart(_where_it_will_be(game, player, sighting), tile) <= radius:
            worth += _worth_as_target(game, player, sighting)
    for shot in game.shots[: game.shot_count]:
        if shot.storm and shot.seat == player.seat and _tiles_apart(shot.tile, tile) <= radius:
            worth *= OVERKILL
    return worth


@kernel
def _risk_to_friends(player: Player, tile: int, radius: int) -> float:
    """Those just outside may walk in."""
    risk = 0.0
    for role in range(Role.WORKER, Role.BUILDING + 1):
        for unit in each(player, role):
            tiles = _tiles_apart(centre_of(unit.tile, unit.side, player.facing), tile)
            if tiles <= radius + 1:
                share = FRIEND_WEIGHT / (1 + 2 * (tiles > radius) + 4 * (role == Role.BUILDING))
                risk += share * player.kinds[unit.kind].worth
    return risk


@kernel
def _best_spot(game: Game, player: Player, caster: Unit, is_pressed: bool) -> tuple[int, float]:
    spell, best = kind_of(game, caster).spell, NOWHERE
    highest = LEAST_WORTH / (5 if is_pressed or mana_of(game, caster) >= SPARE_MANA else 1)
    for sighting in player.sightings[: player.sighting_count]:
        tile = _where_it_will_be(game, player, sighting)
        if is_current(game, sighting) and in_reach(caster, tile, 1, spell.range):
            worth = _worth_of_storm(game, player, tile, spell.radius)
            if worth > highest:
                worth -= _risk_to_friends(player, tile, spell.radius)
            if worth > highest:
                best, highest = tile, worth
    return best, highest


@kernel
def storm_from_afar(game: Game, player: Player, caster: Unit) -> bool:
    """Returns whether the turn is used up: by a storm, a step back, or waiting at a distance."""
    tiles = min(STAND_OFF_TILES, kind_of(game, caster).sight)  # best_enemy knows nothing of fog
    nearest = best_enemy(game, caster, tiles, Preference.NEAREST_THREAT)
    threat = unit_of(game, nearest)
    if nearest != NOBODY:
        own, enemy = forces_near(game, player, threat.tile, SKIRMISH_TILES)
        if own > SKIRMISH_ODDS * enemy:  # a few foes are no use of mana: it joins in like the rest
            nearest, threat = NOBODY, player.units[0]
    if mana_of(game, caster) >= kind_of(game, caster).spell.mana:
        tile, worth = _best_spot(game, player, caster, threat.role == Role.SOLDIER)
        if tile != NOWHERE and storm(game, caster, tile):
            if worth > HALT_WORTH:
                player.squads[caster.squad].shelled_at = game.tick
            return True
    is_loaded = game.tick >= caster.loaded_at
    reach = kind_of(game, caster).weapon.range
    if nearest == NOBODY or (is_loaded and in_reach(caster, threat.tile, threat.side, reach)):
        return False
    safe_tiles = FLEE_TILES + kind_of(game, threat).weapon.range
    if gap(caster.tile, 1, threat.tile, threat.side) <= safe_tiles:
        return step_away(game, caster, threat)
    caster.foe = NOBODY
    wake_in(game, caster, VISION_TICKS)
    return True
