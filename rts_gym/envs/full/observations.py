"""The observation of RTS-Full-v0: named features from 0 to 1, the same for both seats.

An amount without a bound is given as `amount / (amount + scale)`, which is one half at its scale.
"""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from rts_gym.compiled import Matrix, Vector, entry, kernel
from rts_gym.envs.full.actions import fill_mask
from rts_gym.game.agents import ABSENT
from rts_gym.game.fields import UNREACHED
from rts_gym.game.grid import STRAIGHT, gap, x_of, y_of
from rts_gym.game.lookup import as_seen_by, each, enemy_of, is_alive
from rts_gym.game.skills.income import count_harvesters
from rts_gym.game.state import ARMY, NO_SQUAD, Game, Order, Player, Stance
from rts_gym.game.vision import is_current
from rts_gym.rules import Rules
from rts_gym.rules.tables import TICKS_PER_SECOND, Role

ZONES = 5  # equal stretches of the way from the own base (0) to the enemy's
MONEY_SCALE = 1500
ARMY_SCALE = 8000  # of worth: gold and wood
PEOPLE_SCALE = 12
BUILDING_SCALE = 2
AGE_SCALE = 60 * TICKS_PER_SECOND
ALARM_SCALE = 5 * TICKS_PER_SECOND


class Feature(IntEnum):
    CLOCK = 0
    GOLD = 1
    WOOD = 2
    FOOD_USED = 3
    SPARE_FOOD = 4
    FOOD_COMING = 5
    GOLD_PERCENT = 6
    MINERS = 7
    CHOPPERS = 8
    IDLE_WORKERS = 9
    MINE_GOLD = 10
    BASE_DISTANCE = 11
    HOME_X = 12
    HOME_Y = 13
    SCOUTING = 14
    BASE_ALARM = 15
    BASE_DAMAGE = 16
    GATHERING = 17
    DEFENDING = 18
    ATTACKING = 19
    RETREATING = 20
    STANCE_AGE = 21
    ARMY_SIZE = 22
    ARMY_WORTH = 23
    ARMY_HEALTH = 24
    ARMY_X = 25
    ARMY_Y = 26
    ARMY_FIGHTING = 27
    ARMY_ALARM = 28
    ENEMY_ARMY_WORTH = 29
    ENEMY_ARMY_IN_SIGHT = 30
    ENEMY_ARMY_X = 31
    ENEMY_ARMY_Y = 32
    ENEMY_ARMY_AGE = 33
    ENEMY_BUILDINGS = 34
    ENEMY_BUILDINGS_AGE = 35


OWN_ZONES = len(Feature)
ENEMY_ZONES = OWN_ZONES + ZONES
FIRST_KIND = ENEMY_ZONES + ZONES


def observation_names(rules: Rules) -> tuple[str, ...]:
    return (
        *(feature.name.lower() for feature in Feature),
        *(f"army_in_zone_{zone}" for zone in range(ZONES)),
        *(f"enemy_in_zone_{zone}" for zone in range(ZONES)),
        *(f"own_{name}" for name in rules.names),
        *(f"coming_{name}" for name in rules.names),
        *(f"enemy_{name}" for name in (*rules.spec.units, *rules.spec.buildings)),
    )


@kernel
def squash(amount: float, scale: float) -> float:
    return max(amount, 0.0) / (max(amount, 0.0) + scale)


@kernel
def _recency(game: Game, tick: int) -> float:
    return 0.0 if tick == 0 else 1.0 - squash(game.tick - tick, ALARM_SCALE)


@kernel
def _zone(game: Game, player: Player, tile: int) -> int:
    """By the land route, or where there is none by the straight line."""
    enemy = enemy_of(game, player)
    behind, ahead = player.from_home[tile], enemy.from_home[tile]
    if behind == UNREACHED:
        behind, ahead = gap(tile, 1, player.start, 1), gap(tile, 1, enemy.start, 1)
    return ZONES * behind // (behind + ahead + 1)


@kernel
def _put_place(
    game: Game, player: Player, out: Vector[np.float32], feature: int, tile: int
) -> None:
    out[feature] = x_of(as_seen_by(game, player, tile)) / game.width
    out[feature + 1] = y_of(as_seen_by(game, player, tile)) / game.height


@kernel
def _observe_economy(game: Game, player: Player, out: Vector[np.float32]) -> None:
    miners, choppers = count_harvesters(player)
    out[Feature.CLOCK] = game.tick / game.constants.time_limit
    out[Feature.GOLD] = squash(player.gold - player.promised_gold, MONEY_SCALE)
    out[Feature.WOOD] = squash(player.wood - player.promised_wood, MONEY_SCALE)
    out[Feature.FOOD_USED] = squash(player.food_used, 3 * PEOPLE_SCALE)
    out[Feature.SPARE_FOOD] = squash(player.food_made - player.food_used, 4)
    out[Feature.GOLD_PERCENT] = player.habits.gold_percent / 100
    out[Feature.MINERS] = squash(miners, PEOPLE_SCALE)
    out[Feature.CHOPPERS] = squash(choppers, PEOPLE_SCALE)
    out[Feature.SCOUTING] = is_alive(game, player.habits.scout)
    out[Feature.BASE_ALARM] = _recency(game, player.squads[NO_SQUAD].hit_at)
    way = player.from_home[enemy_of(game, player).start] / STRAIGHT
    out[Feature.BASE_DISTANCE] = squash(way, 100)
    _put_place(game, player, out, Feature.HOME_X, player.start)


@kernel
def _observe_stance(game: Game, player: Player, out: Vector[np.float32]) -> None:
    army = player.squads[ARMY]
    if Stance.GATHER <= army.stance <= Stance.RETREAT:
        out[Feature.GATHERING + army.stance - Stance.GATHER] = 1.0
    out[Feature.STANCE_AGE] = squash(game.tick - army.ordered_at, AGE_SCALE)
    out[Feature.ARMY_SIZE] = squash(army.members, PEOPLE_SCALE)
    out[Feature.ARMY_FIGHTING] = army.fight != 0
    out[Feature.ARMY_ALARM] = _recency(game, army.hit_at)
    _put_place(game, player, out, Feature.ARMY_X, army.centre or player.rally)


@kernel
def _observe_own_units(game: Game, player: Player, out: Vector[np.float32]) -> None:
    worth, hp, full_hp, damage, idle, mine_gold = 0, 0, 0, 0, 0, 0
    for unit in each(player, Role.SOLDIER):
        kind = player.kinds[unit.kind]
        worth, hp, full_hp = worth + kind.worth, hp + unit.hp, full_hp + kind.hp
        out[OWN_ZONES + _zone(game, player, unit.tile)] += kind.worth
    for unit in each(player, Role.BUILDING):
        damage += 0 if unit.unfinished else player.kinds[unit.kind].hp - unit.hp
    for unit in each(player, Role.WORKER):
        idle += unit.order == Order.STOP and not unit.inside
        if unit.order == Order.HARVEST and unit.mine >= 0:
            mine_gold = max(mine_gold, player.known_gold[unit.mine])
    out[Feature.ARMY_WORTH] = squash(worth, ARMY_SCALE)
    out[Feature.ARMY_HEALTH] = hp / max(full_hp, 1)
    out[Feature.BASE_DAMAGE] = squash(damage, 500)
    out[Feature.IDLE_WORKERS] = squash(idle, 4)
    out[Feature.MINE_GOLD] = squash(mine_gold, 20_000)


@kernel
def _observe_enemy_army(game: Game, player: Player, out: Vector[np.float32]) -> None:
    worth, in_sight, count, sum_x, sum_y, ages = 0, 0, 0, 0, 0, 0
    for sighting in player.sightings[: player.sighting_count]:
        kind = player.kinds[sighting.kind]
        if kind.role == Role.SOLDIER:
            tile = as_seen_by(game, player, sighting.tile)
            worth, count, ages = worth + kind.worth, count + 1, ages + game.tick - sighting.tick
            sum_x, sum_y = sum_x + x_of(tile), sum_y + y_of(tile)
            in_sight += kind.worth if is_current(game, sighting) else 0
            out[ENEMY_ZONES + _zone(game, player, sighting.tile)] += kind.worth
    out[Feature.ENEMY_ARMY_WORTH] = squash(worth, ARMY_SCALE)
    out[Feature.ENEMY_ARMY_IN_SIGHT] = squash(in_sight, ARMY_SCALE)
    out[Feature.ENEMY_ARMY_AGE] = squash(ages / count, AGE_SCALE) if count > 0 else 1.0
    _put_place(game, player, out, Feature.ENEMY_ARMY_X, enemy_of(game, player).start)
    if count > 0:
        out[Feature.ENEMY_ARMY_X] = sum_x / count / game.width
        out[Feature.ENEMY_ARMY_Y] = sum_y / count / game.height


@kernel
def _observe_kinds(game: Game, player: Player, out: Vector[np.float32]) -> None:
    kinds, buildings, latest, food_coming = game.constants.kind_count, 0, 0, 0
    coming, enemy = FIRST_KIND + kinds, FIRST_KIND + 2 * kinds
    for sighting in player.sightings[: player.sighting_count]:
        out[enemy + sighting.kind] += 1
        if player.kinds[sighting.kind].role == Role.BUILDING:
            buildings, latest = buildings + 1, max(latest, sighting.tick)
    for kind in range(kinds):
        role = player.kinds[kind].role
        scale = PEOPLE_SCALE if role < Role.BUILDING else BUILDING_SCALE
        food_coming += player.coming[kind] * player.kinds[kind].feeds
        out[FIRST_KIND + kind] = squash(player.owned[kind], scale)
        out[coming + kind] = squash(player.coming[kind], 1)
        if role != Role.UPGRADE:  # upgrades come last, and cannot be seen
            out[enemy + kind] = squash(out[enemy + kind], scale)
    out[Feature.FOOD_COMING] = squash(food_coming, 4)
    out[Feature.ENEMY_BUILDINGS] = squash(buildings, PEOPLE_SCALE)
    out[Feature.ENEMY_BUILDINGS_AGE] = squash(game.tick - latest, AGE_SCALE) if buildings else 1.0


@kernel
def fill_observation(game: Game, player: Player, out: Vector[np.float32]) -> None:
    for feature in range(len(out)):
        out[feature] = 0.0
    _observe_economy(game, player, out)
    _observe_stance(game, player, out)
    _observe_own_units(game, player, out)
    _observe_enemy_army(game, player, out)
    _observe_kinds(game, player, out)
    for zone in range(OWN_ZONES, FIRST_KIND):
        out[zone] = squash(out[zone], ARMY_SCALE / 2)


@entry
def observe(
    games: Sequence[Game],
    seats: Vector[np.int64],
    observations: Matrix[np.float32],
    masks: Matrix[np.bool_],
) -> None:
    """Fill a row of observations and of masks for each game in which there is a seat."""
    for index in range(len(games)):
        if seats[index] != ABSENT:
            player = games[index].players[seats[index]]
            fill_observation(games[index], player, observations[index])
            fill_mask(games[index], player, masks[index])
