"""What a strategy makes: a list of requests, the most urgent first."""

from rts_agents.strategies.parameters import MOST_REQUESTS, SOLDIERS, Names, Parameters, Progress
from rts_gym.compiled import kernel
from rts_gym.compiled.bits import members
from rts_gym.game.grid import NOWHERE
from rts_gym.game.skills.income import gold_by_depots, gold_percent_for
from rts_gym.game.skills.making import make_in_order
from rts_gym.game.state import MAX_UNITS, Game, Player
from rts_gym.rules.tables import Domain, Role, contains

LOW_GOLD_PER_WORKER = 600  # in the mines by its halls: with less, it expands
RICH_GOLD = 2500  # in hand: with more, it adds a barracks


@kernel
def total(player: Player, kind: int) -> int:
    return player.owned[kind] + player.coming[kind]


@kernel
def _want(player: Player, progress: Progress, kind: int, count: int, place: int) -> None:
    if total(player, kind) < count and progress.request_count < MOST_REQUESTS:
        request = progress.requests[progress.request_count]
        request.product, request.total, request.place = kind, count, place
        progress.request_count += 1


@kernel
def _want_needs(player: Player, progress: Progress, names: Names, kind: int) -> None:
    for need in members(names.needs[kind] & ~player.tech):
        is_listed = False
        for request in progress.requests[: progress.request_count]:
            is_listed |= request.product == need
        if not is_listed:
            _want(player, progress, need, 1, NOWHERE)


@kernel
def _want_farms(game: Game, player: Player, progress: Progress, names: Names) -> None:
    """Food for all that can be trained while a farm is built."""
    farm, trainers = game.constants.farm, player.owned[names.barracks]
    food = player.food_made + player.coming[farm] * player.kinds[farm].feeds
    ahead = 2 * player.owned[game.constants.hall] + 3 * trainers // 2 - (player.mobiles < 5) - 1
    if food - player.food_used <= ahead and food < MAX_UNITS:
        _want(player, progress, farm, total(player, farm) + 1, NOWHERE)


@kernel
def _next_soldier(player: Player, numbers: Parameters, names: Names) -> int:
    """Of the kinds that it can make, the one furthest below its share; else footmen."""
    best, lowest = names.soldiers[0], 1e9
    for place in range(len(SOLDIERS)):
        kind = names.soldiers[place]
        is_made_here = names.makers[place] == names.barracks
        if numbers.shares[place] > 0 and is_made_here and names.needs[kind] & ~player.tech == 0:
            filled = (total(player, kind) + 1) / numbers.shares[place]
            if filled < lowest:
                best, lowest = kind, filled
    return best


@kernel
def _count_soldiers(player: Player, names: Names) -> int:
    soldiers = 0
    for kind in names.soldiers:
        soldiers += total(player, int(kind))
    return soldiers


@kernel
def _want_guard(player: Player, progress: Progress, numbers: Parameters, names: Names) -> None:
    seen, flyers = 0, 0
    is_watching = numbers.match_percent > 0 or numbers.archers_per_flyer > 0
    for sighting in player.sightings[: player.sighting_count * is_watching]:
        kind = player.kinds[sighting.kind]
        is_fighter = kind.role == Role.SOLDIER and kind.weapon.targets != 0
        seen, flyers = seen + is_fighter, flyers + (is_fighter and kind.domain == Domain.AIR)
    if flyers * numbers.archers_per_flyer > total(player, names.archer):
        _want_needs(player, progress, names, names.archer)
        _want(player, progress, names.archer, total(player, names.archer) + 1, NOWHERE)
    matched, soldiers = seen * numbers.match_percent // 100, _count_soldiers(player, names)
    if soldiers < matched:
        _want(player, progress, names.barracks, 1, NOWHERE)
    if soldiers < max(numbers.guard, matched):
        soldier = _next_soldier(player, numbers, names)
        _want(player, progress, soldier, total(player, soldier) + 1, NOWHERE)


@kernel
def _want_halls(game: Game, player: Player, progress: Progress, numbers: Parameters) -> None:
    hall, past = game.constants.hall, progress.most_workers - numbers.hall_at
    planned = min(2 + past // numbers.workers_per_hall, numbers.halls) if past >= 0 else 1
    is_running_out = gold_by_depots(game, player) < LOW_GOLD_PER_WORKER * progress.most_workers
    if is_running_out and player.coming[hall] == 0:
        _want(player, progress, hall, player.owned[hall] + 1, NOWHERE)
    else:
        is_at_home = total(player, hall) <= numbers.home_halls
        _want(player, progress, hall, planned, progress.home_mine if is_at_home else NOWHERE)


@kernel
def _want_upgrades(
    game: Game, player: Player, progress: Progress, numbers: Parameters, names: Names
) -> None:
    """Those that improve a kind in its army."""
    army = 0
    for place in range(len(SOLDIERS)):
        army |= (numbers.shares[place] > 0) << names.soldiers[place]
    for kind in range(game.constants.kind_count):
        if player.kinds[kind].affects & army and total(player, kind) == 0:
            _want_needs(player, progress, names, kind)
            _want(player, progress, kind, 1, NOWHERE)
            if contains(names.needs[kind], names.blacksmith) and player.owned[names.blacksmith]:
                _want(player, progress, names.blacksmith, numbers.blacksmiths, NOWHERE)


@kernel
def _want_towers(player: Player, progress: Progress, numbers: Parameters, names: Names) -> None:
    """Those by the enemy's mine are for the forward builders to place."""
    for kind, count in (
        (names.guard_tower, numbers.towers),
        (names.cannon_tower, numbers.cannon_towers),
    ):
        if count > 0:
            _want_needs(player, progress, names, kind)
            if not numbers.proxy_towers:
                _want(player, progress, kind, count, NOWHERE)


@kernel
def _want_army(player: Player, progress: Progress, numbers: Parameters, names: Names) -> None:
    """Kinds with a building of their own come first, up to their share of the army."""
    shares, soldiers, barracks_shares = 0, _count_soldiers(player, names), 0
    for place in range(len(SOLDIERS)):
        shares += int(numbers.shares[place])
        barracks_shares += int(numbers.shares[place]) * (names.makers[place] == names.barracks)
    for place in range(len(SOLDIERS)):
        kind, maker, share = names.soldiers[place], names.makers[place], numbers.shares[place]
        if share > 0 and maker != names.barracks and player.owned[maker] > 0:
            _want(player, progress, kind, (soldiers + 4) * share // shares + 1, NOWHERE)
            _want(player, progress, maker, min(1 + share // 2, numbers.barracks), NOWHERE)
    if barracks_shares > 0 or shares == 0:
        kind = _next_soldier(player, numbers, names)
        _want(player, progress, kind, total(player, kind) + 2, NOWHERE)


@kernel
def _want_barracks(player: Player, progress: Progress, numbers: Parameters, names: Names) -> None:
    planned = 1 + (progress.most_workers - numbers.barracks_at) // numbers.workers_per_barracks
    is_rich = player.gold - player.promised_gold > RICH_GOLD and player.coming[names.barracks] == 0
    wanted = min(max(planned, player.owned[names.barracks] + is_rich), numbers.barracks)
    if progress.has_proxied or total(player, names.barracks) >= numbers.proxy_barracks:
        _want(player, progress, names.barracks, wanted, NOWHERE)


@kernel
def proxy_wanted(player: Player, progress: Progress, numbers: Parameters, names: Names) -> int:
    """The next kind to build by the enemy's base, or -1."""
    if progress.has_proxied:
        return -1
    workers = progress.most_workers
    is_time = workers >= min(numbers.barracks_at, numbers.workers)
    if is_time and total(player, names.barracks) < numbers.proxy_barracks:
        return names.barracks
    if numbers.proxy_towers and workers >= min(numbers.towers_at, numbers.workers):
        if total(player, names.guard_tower) < numbers.towers:
            return names.guard_tower
        if total(player, names.cannon_tower) < numbers.cannon_towers:
            return names.cannon_tower
    return -1


@kernel
def _list_requests(
    game: Game, player: Player, progress: Progress, numbers: Parameters, names: Names
) -> None:
    workers = progress.most_workers
    progress.request_count = 0
    _want(player, progress, game.constants.hall, 1, NOWHERE)
    _want_farms(game, player, progress, names)
    _want_guard(player, progress, numbers, names)
    saves_for = proxy_wanted(player, progress, numbers, names)
    if saves_for >= 0 and progress.builders_sent > 0 and names.needs[saves_for] & ~player.tech == 0:
        return  # the forward builders are waiting for the money
    if workers >= min(numbers.tech_at, numbers.workers):  # a keep needs the hall idle
        for place in range(1, len(SOLDIERS)):
            if numbers.shares[place] > 0:
                _want_needs(player, progress, names, names.soldiers[place])
    _want(player, progress, game.constants.peasant, numbers.workers, NOWHERE)
    _want_halls(game, player, progress, numbers)
    if workers >= numbers.mill_at:
        _want(player, progress, names.lumber_mill, 1, NOWHERE)
    if workers >= min(numbers.towers_at, numbers.workers):
        _want_towers(player, progress, numbers, names)
    if workers >= min(numbers.barracks_at, numbers.workers):
        _want_barracks(player, progress, numbers, names)
    if workers >= numbers.upgrades_at:
        _want_upgrades(game, player, progress, numbers, names)
    _want_army(player, progress, numbers, names)


@kernel
def spend(
    game: Game, player: Player, progress: Progress, numbers: Parameters, names: Names
) -> None:
    _list_requests(game, player, progress, numbers, names)
    requests = progress.requests[: progress.request_count]
    make_in_order(game, player, requests)
    player.habits.gold_percent = gold_percent_for(game, player, requests, numbers.gold_percent)
