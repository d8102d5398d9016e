"""Picking a foe and fighting it."""

from enum import IntEnum

from rts_gym.compiled import kernel
from rts_gym.compiled.bits import members
from rts_gym.game.board import manned_cells_near
from rts_gym.game.grid import NOWHERE, centre_of, gap, nearest_tile
from rts_gym.game.lookup import (
    SLOT_MASK,
    enemy_of,
    in_reach,
    is_alive,
    kind_of,
    owner_of,
    unit_of,
)
from rts_gym.game.movement import Progress, approach, step_away
from rts_gym.game.roster import stop
from rts_gym.game.schedule import wake_in
from rts_gym.game.shots import launch
from rts_gym.game.state import NOBODY, Game, Order, Player, Unit
from rts_gym.game.vision import can_see
from rts_gym.rules.damage import full_damage
from rts_gym.rules.tables import Role

LEASH_TILES = 11  # a foe that gets further away is let go
CALM_TICKS = 120
UNSUITABLE = 1 << 60
DOOMED = 1 << 30  # the score of an enemy that the shots in the air will kill


class Preference(IntEnum):
    USUAL = 0
    QUICKEST_KILL = 1  # among those that can hit back
    NEAREST_BRAWLER = 2  # a soldier with a shorter range
    NEAREST_THREAT = 3


@kernel
def _usual_score(game: Game, unit: Unit, enemy: Unit, distance: int) -> int:
    """Wargus's choice: in range first, then near, important, dangerous and wounded."""
    weapon, other = kind_of(game, unit).weapon, kind_of(game, enemy)
    in_range = weapon.min_range <= distance <= weapon.range
    points = (distance - 256 if in_range else 16 * distance) - other.priority
    if other.weapon.targets & unit.domain:
        points -= 16
    return (points << 16) + enemy.hp


@kernel
def _score(game: Game, unit: Unit, enemy: Unit, distance: int, preference: Preference) -> int:
    """The lower, the better a target."""
    weapon, other = kind_of(game, unit).weapon, kind_of(game, enemy)
    is_threat = enemy.role != Role.WORKER and other.weapon.targets & unit.domain != 0
    if preference == Preference.NEAREST_BRAWLER:
        is_brawler = enemy.role == Role.SOLDIER and other.weapon.range < weapon.range
        return distance if is_threat and is_brawler else UNSUITABLE
    if preference == Preference.NEAREST_THREAT:
        return distance if is_threat else UNSUITABLE
    if weapon.targets & enemy.domain == 0 or (weapon.spares_workers and enemy.role == Role.WORKER):
        return UNSUITABLE
    if preference == Preference.USUAL:
        return _usual_score(game, unit, enemy, distance)
    if not is_threat or distance < weapon.min_range:
        return UNSUITABLE
    hp = enemy.hp - enemy.damage_coming * (game.tick < enemy.shot_at_until)
    return 16 * hp // full_damage(weapon, other.armour) if hp > 0 else DOOMED - hp


@kernel
def _could_be_near(enemies: Player, unit: Unit, radius: int) -> bool:
    cells = 0
    for word in range(len(enemies.manned_cells)):
        cells |= manned_cells_near(enemies, unit, radius, word)
    return cells != 0


@kernel
def best_enemy(game: Game, unit: Unit, radius: int, preference: Preference) -> int:
    """The id of the enemy within `radius` that suits the preference best, or NOBODY."""
    enemies = enemy_of(game, owner_of(game, unit))
    best, lowest = NOBODY, UNSUITABLE
    if not _could_be_near(enemies, unit, radius):
        return best
    for word in range(len(enemies.manned_cells)):
        for cell in members(manned_cells_near(enemies, unit, radius, word)):
            slot = enemies.cells[64 * word + cell]
            while slot != 0:
                enemy = enemies.units[slot]
                distance = gap(unit.tile, unit.side, enemy.tile, enemy.side)
                if distance <= radius:
                    score = _score(game, unit, enemy, distance, preference)
                    is_earlier = slot < (best & SLOT_MASK)  # the same in a mirror
                    if score < lowest or (score == lowest and is_earlier):
                        best, lowest = enemy.id, score
                slot = enemy.next_in_cell
    return best


@kernel
def _holds_still(unit: Unit) -> bool:
    return unit.role == Role.BUILDING or unit.order == Order.STAND_GROUND


@kernel
def _expect_damage(game: Game, unit: Unit, enemy: Unit) -> None:
    """Two thirds of a full blow, which is a little less than the mean."""
    weapon = kind_of(game, unit).weapon
    enemy.damage_coming *= game.tick < enemy.shot_at_until
    damage = 2 * full_damage(weapon, kind_of(game, enemy).armour) // 3
    enemy.damage_coming = min(enemy.damage_coming + damage, 2 * enemy.hp)
    enemy.shot_at_until = game.tick + weapon.windup + weapon.flight * weapon.range


@kernel
def _strike(game: Game, unit: Unit, enemy: Unit) -> None:
    weapon, facing = kind_of(game, unit).weapon, owner_of(game, unit).facing
    unit.steps_left = unit.stuck = 0
    aim = nearest_tile(enemy.tile, enemy.side, centre_of(unit.tile, unit.side, facing))
    if game.tick >= unit.loaded_at and launch(game, unit, enemy.id, aim, weapon.windup):
        unit.loaded_at, unit.busy_until = game.tick + weapon.reload, game.tick + weapon.windup
        if owner_of(game, unit).squads[unit.squad].avoids_overkill:
            _expect_damage(game, unit, enemy)
        if weapon.range > 1:  # a turn while it reloads, in which it may dance
            wake_in(game, unit, 0)
            return
    wake_in(game, unit, unit.loaded_at - game.tick)


@kernel
def _fight(game: Game, unit: Unit, enemy: Unit) -> bool:
    """Spend the turn on striking an enemy or getting in range, if either is possible."""
    weapon = kind_of(game, unit).weapon
    distance = gap(unit.tile, unit.side, enemy.tile, enemy.side)
    if weapon.min_range <= distance <= weapon.range:
        _strike(game, unit, enemy)
        return True
    if _holds_still(unit):
        return False
    if distance < weapon.min_range:
        return step_away(game, unit, enemy)
    return approach(game, unit, enemy.tile, enemy.side, weapon.range) == Progress.UNDER_WAY


@kernel
def _keeps_foe(game: Game, unit: Unit) -> bool:
    if not is_alive(game, unit.foe):
        return False
    foe = unit_of(game, unit.foe)
    if foe.role == Role.BUILDING:  # though the way round to it may lead out of sight
        return True
    is_near = in_reach(unit, foe.tile, foe.side, LEASH_TILES)
    return is_near and can_see(game, owner_of(game, unit), foe)


@kernel
def _choose_foe(game: Game, unit: Unit) -> None:
    kind = kind_of(game, unit)
    stays_put = _holds_still(unit) or game.tick < unit.calm_until
    if unit.foe != NOBODY:
        foe = unit_of(game, unit.foe)
        in_range = in_reach(unit, foe.tile, foe.side, kind.weapon.range)
        if not _keeps_foe(game, unit) or (stays_put and not in_range):
            unit.foe, unit.steps_left = NOBODY, 0
        elif in_range and foe.role == Role.SOLDIER:
            return
    radius = kind.weapon.range if stays_put else kind.reaction
    best = best_enemy(game, unit, radius, Preference.USUAL)
    if best != NOBODY and best != unit.foe:
        unit.foe, unit.steps_left = best, 0


@kernel
def engage(game: Game, unit: Unit) -> bool:
    """Spend the turn on a foe of the unit's own choosing, if there is one."""
    if kind_of(game, unit).weapon.targets == 0:
        return False
    _choose_foe(game, unit)
    if unit.foe == NOBODY:
        return False
    if unit.order == Order.STOP:
        unit.goal = NOWHERE  # it is no longer where it was sent
    if _fight(game, unit, unit_of(game, unit.foe)):
        return True
    unit.foe, unit.calm_until = NOBODY, game.tick + CALM_TICKS
    return False


@kernel
def attack_target(game: Game, unit: Unit) -> None:
    """The ATTACK order. A target that vanishes is followed to where it was last seen."""
    player, target = owner_of(game, unit), unit_of(game, unit.target)
    if is_alive(game, unit.target) and can_see(game, player, target):
        unit.goal = centre_of(target.tile, target.side, player.facing)
        if not _fight(game, unit, target):
            stop(game, unit)
        return
    has_died_here = not is_alive(game, unit.target) and in_reach(
        unit, unit.goal, 1, kind_of(game, unit).sight
    )
    stop(game, unit)
    if unit.role == Role.SOLDIER and not has_died_here:
        unit.order = Order.ATTACK_MOVE
