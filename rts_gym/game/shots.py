"""Blows, missiles and storms in flight, and what they do when they land.

Every attack lands in a phase of its own, after all units have acted, so a unit that is killed in a
tick still strikes in it, whichever seat went first.
"""

from rts_gym.compiled import kernel
from rts_gym.compiled.random import random_below
from rts_gym.game.grid import STEP_OFFSETS, centre_of, gap, nearest_tile, x_of, y_of
from rts_gym.game.lookup import (
    clamped_tile,
    enemy_of,
    is_alive,
    kind_of,
    occupant,
    owner_of,
    unit_of,
)
from rts_gym.game.roster import remove_unit
from rts_gym.game.state import LOST_SITES, MAX_SHOTS, NOBODY, Game, Order, Shot, Unit
from rts_gym.game.vision import can_see, notice
from rts_gym.rules.damage import full_damage, roll_damage
from rts_gym.rules.tables import Domain, Role

NEVER = 2**31 - 1
EXPOSED_TICKS = 90  # time for a footman to come within sight of a ballista


@kernel
def launch(game: Game, unit: Unit, target: int, tile: int, delay: int) -> bool:
    """Start a shot at a unit or, with NOBODY, a storm. Fails while the air is full of shots."""
    if game.shot_count == MAX_SHOTS:
        return False
    shot = game.shots[game.shot_count]
    game.shot_count += 1
    shot.attacker, shot.seat, shot.kind = unit.id, unit.seat, unit.kind
    shot.target, shot.tile, shot.origin = target, tile, nearest_tile(unit.tile, unit.side, tile)
    shot.storm = shot.released = target == NOBODY
    shot.in_air = unit_of(game, target).domain == Domain.AIR
    shot.due_at = game.tick + delay
    game.next_shot_at = min(game.next_shot_at, shot.due_at)
    return True


@kernel
def _raise_alarm(game: Game, shot: Shot, victim: Unit) -> None:
    """The victim's side sees the attacker for a while, and an idle soldier answers it."""
    player = owner_of(game, victim)
    if victim.id != player.habits.scout:
        squad = player.squads[victim.squad]
        squad.hit_at, squad.hit_from = game.tick, shot.origin
    attacker = unit_of(game, shot.attacker)
    if is_alive(game, shot.attacker) and not attacker.inside:
        attacker.exposed_until = game.tick + EXPOSED_TICKS
        notice(game, player, attacker)
        is_idle = victim.role == Role.SOLDIER and victim.order == Order.STOP
        can_answer = kind_of(game, victim).weapon.targets & attacker.domain != 0
        if is_idle and can_answer and victim.foe == NOBODY:
            victim.foe = attacker.id


@kernel
def _kill(game: Game, shot: Shot, victim: Unit) -> None:
    player = owner_of(game, victim)
    enemy = enemy_of(game, player)
    player.tally.units_lost += 1
    if victim.unfinished:
        lost = player.lost_sites[player.tally.sites_lost % LOST_SITES]
        lost.tick, lost.tile = game.tick, centre_of(victim.tile, victim.side, player.facing)
        player.tally.sites_lost += 1
    if shot.seat == enemy.seat and shot.storm and enemy.habits.revision == 1:
        notice(game, enemy, victim)  # such a player learns of every kill, even in fog
    if shot.seat == enemy.seat and can_see(game, enemy, victim):
        enemy.tally.worth_destroyed += kind_of(game, victim).worth
    remove_unit(game, victim)


@kernel
def _wound(game: Game, shot: Shot, victim: Unit, full: int) -> None:
    victim.hp -= min(roll_damage(game.generator, full), victim.hp)
    victim.hit_at = game.tick
    if victim.seat != shot.seat and shot.storm:
        owner_of(game, victim).squads[victim.squad].stormed_at = game.tick
    elif victim.seat != shot.seat:
        _raise_alarm(game, shot, victim)
    if victim.hp == 0:
        _kill(game, shot, victim)


@kernel
def _hit(game: Game, shot: Shot, victim: Unit, percent: int) -> None:
    weapon = game.players[shot.seat].kinds[shot.kind].weapon
    if victim.id != NOBODY and not victim.inside and weapon.targets & victim.domain:
        full = full_damage(weapon, kind_of(game, victim).armour)
        _wound(game, shot, victim, full * percent // 100)


@kernel
def _land_missile(game: Game, shot: Shot) -> None:
    player = game.players[shot.seat]
    weapon = player.kinds[shot.kind].weapon
    domain = Domain.AIR if shot.in_air else Domain.LAND
    if not weapon.homing:
        _hit(game, shot, occupant(game, shot.tile, domain), 100)
    elif is_alive(game, shot.target):
        _hit(game, shot, unit_of(game, shot.target), 100)
    if weapon.splash_percent > 0:
        for step in range(8):
            tile = shot.tile + STEP_OFFSETS[step] * player.facing
            victim = occupant(game, tile, domain)
            is_spared = weapon.homing and victim.id == shot.target  # it has had its full share
            # A building is hit once, on its nearest tile.
            if not is_spared and nearest_tile(victim.tile, victim.side, shot.tile) == tile:
                _hit(game, shot, victim, weapon.splash_percent)


@kernel
def _land_storm(game: Game, shot: Shot) -> None:
    """Strikes on random tiles, which spare no friend and mind no armour."""
    player = game.players[shot.seat]
    spell = player.kinds[shot.kind].spell
    for _ in range(spell.strikes):
        across = (random_below(game.generator, 2 * spell.radius + 1) - spell.radius) * player.facing
        down = (random_below(game.generator, 2 * spell.radius + 1) - spell.radius) * player.facing
        tile = clamped_tile(game, x_of(shot.tile) + across, y_of(shot.tile) + down)
        for layer in range(2):
            victim = unit_of(game, game.occupants[layer, tile])
            if victim.id != NOBODY:
                _wound(game, shot, victim, spell.damage)


@kernel
def _release(game: Game, shot: Shot) -> None:
    """At the end of the windup a missile takes its aim, and flies."""
    if is_alive(game, shot.target):
        target = unit_of(game, shot.target)
        shot.tile = nearest_tile(target.tile, target.side, shot.origin)
    flight = game.players[shot.seat].kinds[shot.kind].weapon.flight
    shot.released, shot.due_at = True, game.tick + flight * gap(shot.origin, 1, shot.tile, 1)


@kernel
def land_shots(game: Game) -> None:
    # All are released before any lands. One whose attacker died in an earlier tick never is.
    for shot in game.shots[: game.shot_count]:
        if shot.due_at <= game.tick and not shot.released and is_alive(game, shot.attacker):
            _release(game, shot)
    game.next_shot_at = NEVER
    flying = 0
    for shot in game.shots[: game.shot_count]:
        if shot.due_at > game.tick:
            game.next_shot_at = min(game.next_shot_at, shot.due_at)
            game.shots[flying] = shot  # type: ignore[index]
            flying += 1
        elif shot.storm:
            _land_storm(game, shot)
        elif shot.released:
            _land_missile(game, shot)
    game.shot_count = flying
