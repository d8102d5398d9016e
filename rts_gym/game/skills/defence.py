"""The defence of the base by its workers: which danger is answered first."""

from rts_gym.compiled import kernel
from rts_gym.game.grid import NOWHERE, centre_of, near
from rts_gym.game.lookup import each
from rts_gym.game.skills.brawl import join_brawl
from rts_gym.game.skills.income import leave_towers_range
from rts_gym.game.skills.intruders import NONE, count_towers, find_intruder, raze
from rts_gym.game.skills.making import is_available
from rts_gym.game.skills.militia import ALARM_TICKS, dismiss, flee, guard_workers, is_raider
from rts_gym.game.state import NO_SQUAD, Game, Player
from rts_gym.game.vision import is_current
from rts_gym.rules.tables import TICKS_PER_SECOND, Domain, Role

EVASION_TILES = 3
LOOK_TICKS = 2 * TICKS_PER_SECOND  # between looks for the enemy's buildings


@kernel
def _is_raided_by_soldiers(game: Game, player: Player) -> bool:
    for sighting in player.sightings[: player.sighting_count]:
        if player.kinds[sighting.kind].role == Role.SOLDIER and is_raider(game, player, sighting):
            return True
    return False


@kernel
def _has_fighters(player: Player) -> bool:
    fighters = False
    for unit in each(player, Role.WORKER):
        fighters |= unit.drafted
    return fighters


@kernel
def _answer_intruders(game: Game, player: Player, are_workers_free: bool) -> bool:
    """Returns whether workers are pulling one down."""
    habits, index = player.habits, find_intruder(game, player)
    habits.intruder = NOWHERE
    if index == NONE:
        return False
    intruder = player.sightings[index]
    habits.intruder = centre_of(intruder.tile, player.kinds[intruder.kind].side, player.facing)
    habits.intruder_towers = count_towers(player, intruder)
    return are_workers_free and raze(game, player, intruder)


@kernel
def _evade_soldiers(game: Game, player: Player) -> None:
    """They raise the alarm as they run."""
    alarm = player.squads[NO_SQUAD]
    for sighting in player.sightings[: player.sighting_count]:
        kind = player.kinds[sighting.kind]
        is_danger = kind.role == Role.SOLDIER and kind.weapon.targets & Domain.LAND != 0
        if is_danger and is_current(game, sighting):
            tiles = min(kind.weapon.range, EVASION_TILES) + EVASION_TILES
            for unit in each(player, Role.WORKER):
                is_exposed = not unit.inside and near(unit.tile, sighting.tile, tiles)
                if is_exposed and is_available(player, unit):
                    flee(game, unit, sighting.tile)
                    alarm.hit_at, alarm.hit_from = game.tick, sighting.tile


@kernel
def defend_base(game: Game, player: Player) -> None:
    """Raiders come before buildings. Squads read `habits.intruder`, whatever the workers do."""
    habits = player.habits
    if habits.revision == 1:
        if habits.guards_workers:
            guard_workers(game, player)
        return
    is_alarmed = player.squads[NO_SQUAD].hit_at > max(game.tick - ALARM_TICKS, 0)
    is_fighting = habits.guards_workers and join_brawl(game, player)
    is_free = habits.guards_workers and not is_fighting
    has_fighters = is_free and _has_fighters(player)
    is_raided = is_free and (is_alarmed or has_fighters) and _is_raided_by_soldiers(game, player)
    if game.tick % LOOK_TICKS == 0 or habits.intruder != NOWHERE:
        is_fighting |= _answer_intruders(game, player, is_free and not is_raided)
    if is_free and not is_fighting:
        if has_fighters and not is_raided:
            dismiss(game, player, True)
        if is_alarmed or is_raided:
            guard_workers(game, player)
    if habits.evades and habits.guards_workers:
        _evade_soldiers(game, player)
    may_be_under_fire = is_alarmed or habits.intruder != NOWHERE
    if habits.guards_workers and may_be_under_fire and game.tick % LOOK_TICKS == 0:
        leave_towers_range(game, player)
