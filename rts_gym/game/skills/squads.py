"""Squads: groups of soldiers that keep to a stance until they are given another."""

from rts_gym.compiled import kernel
from rts_gym.game.bitboards import has_bit
from rts_gym.game.combat import CALM_TICKS
from rts_gym.game.commands import command
from rts_gym.game.fields import UNREACHED
from rts_gym.game.grid import NOWHERE, centre_of, near, squared_gap, tile_at, x_of, y_of
from rts_gym.game.harvest import nearest_depot
from rts_gym.game.lookup import as_seen_by, each, enemy_of, in_reach, is_alive, kind_of, unit_of
from rts_gym.game.skills.formation import (
    is_brawler,
    is_too_far_ahead,
    median_progress,
    next_place,
    rear_rank,
)
from rts_gym.game.skills.scouting import unswept_tile
from rts_gym.game.skills.ships import nearest_mooring
from rts_gym.game.state import NO_SQUAD, NOBODY, SQUADS, Game, Order, Player, Squad, Stance, Unit
from rts_gym.game.terrain import Terrain
from rts_gym.game.vision import can_see, is_current
from rts_gym.rules.tables import Domain, Resource, Role

ALARM_TICKS = 150
RETRY_TICKS = 300  # how often a unit that stopped short of its goal tries again
LOOKOUT_TICKS = 150  # how often an idle ship looks for prey, which takes a search of the shore
SAME_GOAL_TILES = 3
POST_TILES = 8
LURE_TILES = 12  # from a hall
SOLDIERS_A_TOWER = 2
LEASH_SLACK = 3
SHELLING_TICKS = 60
HALTED_RANGE = 6  # those with a longer one go on while a besieging squad halts
SIEGE_TILES, ENGINE_TILES = 12, 40  # a squad this near a tower waits for an engine that near
BREAK_RANKS_TICKS = 120
HELP_TILES = 12  # members this near a fight join it
ALL_DOMAINS = int(Domain.LAND | Domain.SEA | Domain.AIR)


@kernel
def order_squad(game: Game, player: Player, number: int, stance: Stance, place: int) -> None:
    """`place` is the post, or for ATTACK the spot whose nearest building falls first."""
    squad = player.squads[number]
    squad.stance, squad.ordered_at = stance, game.tick
    if stance == Stance.ATTACK:
        squad.goal = place
    else:
        squad.post = place


@kernel
def _has_come_to(player: Player, number: int, tile: int) -> bool:
    for unit in each(player, Role.SOLDIER):
        if unit.squad == number and near(unit.tile, tile, SIEGE_TILES):
            return True
    return False


@kernel
def _leads_siege(game: Game, player: Player, unit: Unit) -> bool:
    """Whether it is a siege engine on the attack, whose squad has come to a tower it outranges."""
    squad, reach = player.squads[unit.squad], kind_of(game, unit).weapon.range
    if squad.besieges and squad.stance == Stance.ATTACK and reach > HALTED_RANGE:
        for sighting in player.sightings[: player.sighting_count]:
            kind = player.kinds[sighting.kind]
            is_tower = kind.role == Role.BUILDING and kind.weapon.targets != 0 and kind.stores == 0
            is_outranged = is_tower and reach > kind.weapon.range
            is_due = near(unit.tile, sighting.tile, ENGINE_TILES)
            if is_outranged and is_due and _has_come_to(player, unit.squad, sighting.tile):
                return True
    return False


@kernel
def _lets_artillery_work(game: Game, squad: Squad, unit: Unit) -> bool:
    """Until the enemy comes out to strike back."""
    is_shelling = squad.shelled_at > max(game.tick - SHELLING_TICKS, 0)
    is_unhurt = max(squad.hit_at, squad.stormed_at) <= max(game.tick - 2 * SHELLING_TICKS, 0)
    is_artillery = (
        kind_of(game, unit).weapon.range > HALTED_RANGE or kind_of(game, unit).spell.damage
    )
    return is_shelling and not is_artillery and is_unhurt


@kernel
def _survey(game: Game, player: Player) -> None:
    for squad in player.squads:
        squad.members = squad.sum_x = squad.sum_y = 0
        squad.fight = NOWHERE
    for unit in each(player, Role.SOLDIER):
        squad, tile = player.squads[unit.squad], as_seen_by(game, player, unit.tile)
        squad.members += 1
        squad.sum_x += x_of(tile)
        squad.sum_y += y_of(tile)
        foe = unit_of(game, unit.foe)
        is_fighting = is_alive(game, unit.foe) and can_see(game, player, foe)
        if is_fighting and (squad.fight == NOWHERE or foe.role == Role.SOLDIER):
            squad.fight = centre_of(foe.tile, foe.side, player.facing)
        if _leads_siege(game, player, unit):
            squad.shelled_at = game.tick
    for squad in player.squads:
        squad.centre = player.rally
        if squad.members > 0:
            centre = tile_at(squad.sum_x // squad.members, squad.sum_y // squad.members)
            squad.centre = as_seen_by(game, player, centre)


@kernel
def _send(game: Game, unit: Unit, order: Order, tile: int) -> None:
    """Command a unit, unless it is already going there or has got as near as it can."""
    if unit.goal != NOWHERE and near(unit.goal, tile, SAME_GOAL_TILES):
        is_content = near(unit.tile, tile, SAME_GOAL_TILES) or game.tick % RETRY_TICKS != 0
        if unit.order == order or (unit.order == Order.STOP and is_content):
            return
    command(game, unit, order, tile, NOBODY)


@kernel
def _nearest_prey(game: Game, player: Player, tile: int, domains: int) -> int:
    """The nearest known building, or unit in sight in one of `domains`; else NOWHERE."""
    best, narrowest = NOWHERE, 1 << 30
    for sighting in player.sightings[: player.sighting_count]:
        kind = player.kinds[sighting.kind]
        if kind.role == Role.BUILDING or (kind.domain & domains and is_current(game, sighting)):
            width = squared_gap(tile, 1, sighting.tile, kind.side)
            if width < narrowest:
                best, narrowest = centre_of(sighting.tile, kind.side, player.facing), width
    return best


@kernel
def _attack_goal(game: Game, player: Player, squad: Squad) -> int:
    goal = _nearest_prey(game, player, squad.goal or squad.centre, 0)
    base = enemy_of(game, player).start
    return base if goal == NOWHERE and not has_bit(player.explored, base) else goal


@kernel
def _alarm(game: Game, player: Player, members: int) -> int:
    """Where the latest blow came from, on anything that is not out attacking. Else an enemy's
    building by the base, if so many can pull it down; else NOWHERE."""
    place, latest = NOWHERE, max(game.tick - ALARM_TICKS, 0)
    for squad in player.squads:
        if squad.hit_at > latest and squad.stance <= Stance.DEFEND:
            place, latest = squad.hit_from, squad.hit_at
    is_enough = members >= SOLDIERS_A_TOWER * player.habits.intruder_towers
    return player.habits.intruder if place == NOWHERE and is_enough else place


@kernel
def _is_off_leash(squad: Squad, tile: int, slack: int) -> bool:
    is_leashed = squad.leash > 0 and squad.stance <= Stance.DEFEND and squad.post != NOWHERE
    return is_leashed and not near(tile, squad.post, squad.leash + slack)


@kernel
def _is_helpless(player: Player, unit: Unit, alarm: int) -> bool:
    """A footman who ran to the shore would only give a ship more to shoot at."""
    is_at_sea = alarm != NOWHERE and player.chart[alarm] == Terrain.WATER
    return is_at_sea and player.kinds[unit.kind].weapon.targets & Domain.SEA == 0


@kernel
def _resist_lure(game: Game, player: Player, unit: Unit) -> None:
    """A guard lets a worker or a scout go, rather than follow it to the enemy's hall."""
    foe = unit_of(game, unit.foe)
    if foe.role == Role.WORKER or kind_of(game, foe).weapon.targets == 0:
        depot = nearest_depot(player, unit.tile, 1, Resource.GOLD)
        if not in_reach(unit, depot.tile, depot.side, LURE_TILES):
            unit.calm_until = game.tick + CALM_TICKS


@kernel
def _sweep(game: Game, player: Player, unit: Unit) -> None:
    if unit.order == Order.STOP or (
        unit.domain == Domain.LAND and has_bit(player.swept, unit.goal)
    ):
        command(game, unit, Order.ATTACK_MOVE, unswept_tile(game, player, unit), NOBODY)


@kernel
def _hunt(game: Game, player: Player, unit: Unit) -> None:
    """Each for itself, at whatever is nearest."""
    if unit.order != Order.STOP:
        return
    if unit.domain == Domain.SEA:
        is_due = game.tick % LOOKOUT_TICKS == 0
        mooring = nearest_mooring(game, player, unit) if is_due else NOWHERE
        if mooring != NOWHERE:
            command(game, unit, Order.ATTACK_MOVE, mooring, NOBODY)
    else:
        domains = unit.domain if unit.domain == Domain.LAND else ALL_DOMAINS
        prey = _nearest_prey(
            game, player, unit.tile, domains & player.kinds[unit.kind].weapon.targets
        )
        if prey == NOWHERE:
            _sweep(game, player, unit)
        else:
            _send(game, unit, Order.ATTACK_MOVE, prey)


@kernel
def _joins_fight(squad: Squad, unit: Unit) -> bool:
    is_near = squad.fight != NOWHERE and near(unit.tile, squad.fight, HELP_TILES)
    return squad.drilled and is_near and not _is_off_leash(squad, squad.fight, LEASH_SLACK)


@kernel
def _advance(game: Game, player: Player, unit: Unit, goal: int, median: int) -> None:
    squad = player.squads[unit.squad]
    if _lets_artillery_work(game, squad, unit):
        if unit.order != Order.STOP:
            command(game, unit, Order.STOP, unit.tile, NOBODY)
    elif _joins_fight(squad, unit):
        _send(game, unit, Order.ATTACK_MOVE, squad.fight)
    elif goal == NOWHERE:
        if squad.stance == Stance.ATTACK:
            _sweep(game, player, unit)
    elif not is_too_far_ahead(player, unit, median, goal) or _leads_siege(game, player, unit):
        _send(game, unit, Order.ATTACK_MOVE, goal)
    elif unit.order != Order.STOP:
        command(game, unit, Order.STOP, unit.tile, NOBODY)


@kernel
def _steer(game: Game, player: Player, number: int) -> None:
    squad = player.squads[number]
    alarm = _alarm(game, player, squad.members) if squad.stance == Stance.DEFEND else NOWHERE
    alarm = NOWHERE if _is_off_leash(squad, alarm, 0) else alarm
    goal = alarm or squad.post
    if squad.stance == Stance.ATTACK:
        goal = squad.goal = _attack_goal(game, player, squad)
    rear = rear_rank(player, squad.post) if squad.drilled and squad.post != NOWHERE else squad.post
    # Now and then nobody waits, or the leaders could block a narrow pass for good.
    keeps_ranks = squad.drilled and game.tick % BREAK_RANKS_TICKS != 0
    median = median_progress(game, player, number) if keeps_ranks else UNREACHED
    is_at_post = goal == squad.post and goal != NOWHERE and squad.stance != Stance.ATTACK
    front_places = rear_places = 0
    for unit in each(player, Role.SOLDIER):
        if unit.squad != number:
            continue
        own_goal = squad.post if _is_helpless(player, unit, alarm) else goal
        if is_at_post and is_brawler(player, unit):
            own_goal, front_places = next_place(game, player, goal, front_places)
        elif is_at_post:
            own_goal, rear_places = next_place(game, player, rear, rear_places)
        is_retreating = squad.stance == Stance.RETREAT and not near(unit.tile, goal, POST_TILES)
        if is_retreating or _is_off_leash(squad, unit.tile, LEASH_SLACK):
            _send(game, unit, Order.MOVE, own_goal)
        elif unit.foe != NOBODY:
            if squad.stance <= Stance.DEFEND:
                _resist_lure(game, player, unit)
        elif squad.stance == Stance.HUNT:
            _hunt(game, player, unit)
        else:
            _advance(game, player, unit, own_goal, median)


@kernel
def steer_squads(game: Game, player: Player) -> None:
    _survey(game, player)
    for number in range(NO_SQUAD + 1, SQUADS):
        squad = player.squads[number]
        if squad.members > 0 and squad.stance != Stance.FREE:
            _steer(game, player, number)
            is_attacking = squad.stance == Stance.ATTACK or squad.stance == Stance.HUNT
            if is_attacking and player.tally.first_attack_at == 0:
                player.tally.first_attack_at = game.tick
