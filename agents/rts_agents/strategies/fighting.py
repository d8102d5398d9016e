"""What a strategy does with its soldiers, and with workers that it sends to the enemy."""

from rts_agents.strategies.parameters import Names, Parameters, Progress
from rts_agents.strategies.spending import proxy_wanted
from rts_gym.compiled import kernel
from rts_gym.game.commands import Refusal, command, refusal_to_pay
from rts_gym.game.grid import NOWHERE, gap, near, x_of, y_of
from rts_gym.game.lookup import clamped_tile, each, enemy_of, in_reach, is_alive
from rts_gym.game.skills.forces import forces_near
from rts_gym.game.skills.making import is_available, nearest_worker
from rts_gym.game.skills.scouting import send_scout
from rts_gym.game.skills.sites import site_near
from rts_gym.game.skills.squads import order_squad
from rts_gym.game.state import ARMY, MAX_UNITS, NO_SQUAD, NOBODY, Game, Order, Player, Stance, Unit
from rts_gym.game.vision import is_current
from rts_gym.rules.tables import TICKS_PER_SECOND, Role

# Soldiers wait in ARMY. Workers in a squad are left alone by the standing skills.
FIELD, HARASS, RAID, LEVY, BUILDERS = range(ARMY + 1, ARMY + 6)
MINUTE = 60 * TICKS_PER_SECOND
BATTLE_TILES = 12
PREY_TILES = 7
FORWARD_TILES = 14  # builders this near the enemy's mine have arrived
TOWER_TILES, PROXY_TILES = 11, 18  # from the enemy's hall to a tower, and to a proxy barracks
SITE_TILES = 24  # a site this near it is theirs
SCOUT_FROM_WORKERS = 10
MOST_PROXY_LOSSES = 6
FEWEST_ATTACKERS = 4
MOST_MOBILES = MAX_UNITS - 5


@kernel
def _move_soldiers(player: Player, squad: int, into: int, most: int) -> None:
    for unit in each(player, Role.SOLDIER):
        if unit.squad == squad and most > 0:
            unit.squad, most = into, most - 1


@kernel
def _take_workers(game: Game, player: Player, squad: int, count: int) -> None:
    for _ in range(count):
        worker = nearest_worker(game, player, player.rally, 1)
        if worker.id != NOBODY:
            worker.squad = squad
            command(game, worker, Order.STOP, worker.tile, NOBODY)


@kernel
def _count_workers(player: Player, squad: int) -> int:
    count = 0
    for unit in each(player, Role.WORKER):
        count += unit.squad == squad and (squad != NO_SQUAD or is_available(player, unit))
    return count


@kernel
def _release_workers(game: Game, player: Player, squad: int) -> None:
    for unit in each(player, Role.WORKER):
        if unit.squad == squad:
            unit.squad = NO_SQUAD
            command(game, unit, Order.STOP, unit.tile, NOBODY)


@kernel
def _hunt_workers(game: Game, player: Player, unit: Unit, post: int) -> None:
    """Go for the nearest and weakest worker in sight, or else to where they work."""
    prey, lowest = NOBODY, 1 << 30
    for sighting in player.sightings[: player.sighting_count]:
        tiles = gap(sighting.tile, 1, unit.tile, 1)
        is_prey = player.kinds[sighting.kind].role == Role.WORKER and is_current(game, sighting)
        if is_prey and tiles <= PREY_TILES and 8 * tiles + sighting.hp < lowest:
            prey, lowest = sighting.unit, 8 * tiles + sighting.hp
    if prey != NOBODY and prey != unit.target:
        command(game, unit, Order.ATTACK, unit.tile, prey)
    elif unit.order == Order.STOP and (unit.role == Role.WORKER or not near(unit.tile, post, 3)):
        command(game, unit, Order.ATTACK_MOVE, post, NOBODY)


@kernel
def raid(game: Game, player: Player, progress: Progress, numbers: Parameters) -> None:
    """Workers at the enemy's workers, and a few soldiers too."""
    is_ready = player.owned[game.constants.peasant] >= max(numbers.raid_at, numbers.raiders)
    has_more = numbers.raiders > 0 and progress.raids_sent < numbers.raids
    if has_more and is_ready and _count_workers(player, RAID) == 0:
        _take_workers(game, player, RAID, numbers.raiders)
        progress.raids_sent += 1
    is_due = player.squads[ARMY].members >= numbers.harassers + numbers.guard
    if numbers.harassers > 0 and is_due and player.squads[HARASS].members == 0:
        _move_soldiers(player, ARMY, HARASS, numbers.harassers)
    for role in range(Role.WORKER, Role.BUILDING):
        for unit in each(player, role):
            if unit.squad == RAID or unit.squad == HARASS:
                _hunt_workers(game, player, unit, progress.enemy_mine)


@kernel
def _help_or_wait(game: Game, player: Player, builder: Unit, place: int) -> None:
    for building in each(player, Role.BUILDING):
        if building.unfinished and in_reach(building, builder.tile, 1, FORWARD_TILES):
            command(game, builder, Order.REPAIR, building.tile, building.id)
            return
    if not near(builder.tile, place, 3):
        command(game, builder, Order.MOVE, place, NOBODY)


@kernel
def _proxy_place(game: Game, player: Player, progress: Progress, is_tower: bool) -> int:
    """Behind the enemy's mine: just so for a tower, and out of sight for a barracks."""
    hall, mine = enemy_of(game, player).start, progress.enemy_mine
    stretch = (TOWER_TILES if is_tower else PROXY_TILES) / max(gap(hall, 1, mine, 1), 1)
    across, down = stretch * (x_of(mine) - x_of(hall)), stretch * (y_of(mine) - y_of(hall))
    return clamped_tile(game, x_of(hall) + int(across), y_of(hall) + int(down))


@kernel
def build_forward(
    game: Game, player: Player, progress: Progress, numbers: Parameters, names: Names
) -> None:
    """It gives up after a few losses, and then builds its barracks at home."""
    product = proxy_wanted(player, progress, numbers, names)
    if product < 0 and progress.builders_sent == 0:
        return
    builders, is_building = _count_workers(player, BUILDERS), False
    for building in each(player, Role.BUILDING):
        is_building |= building.unfinished and in_reach(
            building, progress.enemy_mine, 1, SITE_TILES
        )
    progress.has_proxied |= player.tally.units_lost >= MOST_PROXY_LOSSES
    if product < 0 and not is_building and player.promised_gold == 0:
        _release_workers(game, player, BUILDERS)
        progress.builders_sent = 0
        return
    is_unlocked = product >= 0 and names.needs[product] & ~player.tech == 0
    is_soon = product >= 0 and (is_unlocked or player.buildings > 2)
    if is_soon and builders < numbers.builders and _count_workers(player, NO_SQUAD) > 3:
        _take_workers(game, player, BUILDERS, 1)
        progress.builders_sent += 1
    place = _proxy_place(game, player, progress, product != names.barracks)
    for unit in each(player, Role.WORKER):
        if unit.squad != BUILDERS or unit.inside or unit.order == Order.BUILD:
            continue
        gold, wood = player.gold - player.promised_gold, player.wood - player.promised_wood
        can_pay = is_unlocked and refusal_to_pay(player, product, gold, wood) == Refusal.NONE
        if can_pay and near(unit.tile, place, FORWARD_TILES):
            site = site_near(game, player, player.kinds[product], place)
            is_unlocked = command(game, unit, Order.BUILD, site, product) != Refusal.NONE
        elif unit.order == Order.STOP:
            _help_or_wait(game, player, unit, place)


@kernel
def _is_losing(game: Game, player: Player, numbers: Parameters) -> bool:
    fight = player.squads[FIELD].fight
    if numbers.caution_percent == 0 or fight == NOWHERE:
        return False
    own, enemy = forces_near(game, player, fight, BATTLE_TILES)
    return 100 * own < numbers.caution_percent * enemy


@kernel
def _set_out(game: Game, player: Player, progress: Progress, numbers: Parameters) -> None:
    progress.attack_size = player.squads[ARMY].members
    _move_soldiers(player, ARMY, FIELD, progress.attack_size)
    aim = progress.enemy_mine if numbers.aims_at_mines else NOWHERE
    order_squad(game, player, FIELD, Stance.ATTACK, aim)
    if not progress.has_levied:
        levy = _count_workers(player, NO_SQUAD) * numbers.levy_percent // 100
        _take_workers(game, player, LEVY, levy)
        progress.has_levied = True


@kernel
def _fall_back(game: Game, player: Player, progress: Progress) -> None:
    progress.attack_size = 0
    order_squad(game, player, FIELD, Stance.RETREAT, player.rally)
    _release_workers(game, player, LEVY)


@kernel
def lead_army(game: Game, player: Player, progress: Progress, numbers: Parameters) -> None:
    home, field = player.squads[ARMY], player.squads[FIELD]
    if progress.attack_size == 0:
        if near(field.centre, player.rally, BATTLE_TILES):
            _move_soldiers(player, FIELD, ARMY, field.members)
        is_late = game.tick >= numbers.attack_minute * MINUTE or player.mobiles >= MOST_MOBILES
        if home.members >= (FEWEST_ATTACKERS if is_late else numbers.attack_size):
            _set_out(game, player, progress, numbers)
        return
    is_spent = 100 * field.members <= numbers.retreat_percent * progress.attack_size
    if is_spent or _is_losing(game, player, numbers):
        _fall_back(game, player, progress)
    elif home.members >= numbers.wave_size:
        _move_soldiers(player, ARMY, FIELD, home.members)
    for unit in each(player, Role.WORKER):
        if unit.squad == LEVY and not is_alive(game, unit.foe):
            command(game, unit, Order.ATTACK_MOVE, field.fight or field.centre, NOBODY)


@kernel
def keep_scouting(game: Game, player: Player, progress: Progress, numbers: Parameters) -> None:
    is_due = game.tick >= progress.scouted_at + numbers.scout_seconds * TICKS_PER_SECOND
    if numbers.scout_seconds > 0 and is_due and progress.most_workers >= SCOUT_FROM_WORKERS:
        progress.scouted_at = game.tick
        send_scout(game, player)
