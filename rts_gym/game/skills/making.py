"""Order any product: find an idle building, or a site and a builder, and hold the cost."""

from collections.abc import Sequence

from rts_gym.compiled import I16, kernel, record
from rts_gym.game.commands import Refusal, command, refusal_to_pay
from rts_gym.game.grid import NOWHERE, gap
from rts_gym.game.lookup import each
from rts_gym.game.skills.sites import site_near, usual_place
from rts_gym.game.state import NO_SQUAD, NOBODY, Game, Order, Player, Unit
from rts_gym.rules.tables import Kind, Resource, Role, contains

# When a worker is picked, it counts as this many tiles further away while it is:
LOADED_PENALTY = 6
CHOPPING_PENALTY = 3


@record
class Request:
    """Make a product until the player has or has ordered `total` of them."""

    product: I16
    total: I16
    place: I16


@kernel
def _is_idle(building: Unit) -> bool:
    return (building.order == Order.STOP) & (not building.unfinished)


@kernel
def is_available(player: Player, unit: Unit) -> bool:
    """Whether a skill may give this worker or building something to do."""
    if unit.role == Role.BUILDING:
        return _is_idle(unit)
    if unit.role != Role.WORKER or unit.squad != NO_SQUAD or unit.id == player.habits.scout:
        return False
    return unit.order == Order.HARVEST or (unit.order == Order.STOP and unit.target == NOBODY)


@kernel
def available_kinds(player: Player) -> int:
    kinds = 0
    for unit in each(player, Role.BUILDING):
        kinds |= _is_idle(unit) << unit.kind
    for unit in each(player, Role.WORKER):
        if not contains(kinds, unit.kind) and is_available(player, unit):
            kinds |= 1 << unit.kind
    return kinds


@kernel
def tiles_away(game: Game, player: Player, unit: Unit, square: int, side: int) -> int:
    """The unit's distance, and the steps that it could take in the time that it is still busy."""
    busy_ticks = max(unit.busy_until - game.tick, 0)
    lost_steps = busy_ticks // max(player.kinds[unit.kind].step_ticks, 1)
    return gap(unit.tile, unit.side, square, side) + lost_steps


@kernel
def nearest_available(game: Game, player: Player, kinds: int, square: int, side: int) -> Unit:
    """The available unit of these kinds that is handiest for a place, or an empty slot."""
    best, lowest = player.units[0], 1 << 30
    for unit in player.units[: player.slots]:
        if contains(kinds, unit.kind) and is_available(player, unit):
            cost = tiles_away(game, player, unit, square, side)
            cost += LOADED_PENALTY if unit.load > 0 else 0
            cost += CHOPPING_PENALTY if unit.resource == Resource.WOOD else 0
            if cost < lowest:
                best, lowest = unit, cost
    return best


@kernel
def nearest_worker(game: Game, player: Player, square: int, side: int) -> Unit:
    workers = player.kinds[game.constants.hall].made_at
    return nearest_available(game, player, workers, square, side)


@kernel
def refusal_to_make(player: Player, product: int, available: int) -> Refusal:
    """Why `make` would refuse, short of looking for a site. Promised money counts as spent."""
    kind = player.kinds[product]
    if kind.shore and not player.has_shore:
        return Refusal.BAD_PLACE
    if kind.made_at & available == 0:
        return Refusal.NEEDS_MAKER
    gold, wood = player.gold - player.promised_gold, player.wood - player.promised_wood
    return refusal_to_pay(player, product, gold, wood)


@kernel
def make(game: Game, player: Player, product: int, place: int) -> Refusal:
    """Train, research, upgrade or build, near `place` or, given NOWHERE, in the usual place."""
    refusal = refusal_to_make(player, product, available_kinds(player))
    if refusal != Refusal.NONE:
        return refusal
    kind = player.kinds[product]
    if not kind.needs_site:
        maker = nearest_available(game, player, kind.made_at, place or player.start, 1)
        return command(game, maker, Order.PRODUCE, maker.tile, product)
    centre = place or usual_place(game, player, kind)
    site = NOWHERE if centre == NOWHERE else site_near(game, player, kind, centre)
    if site == NOWHERE:
        return Refusal.BAD_PLACE
    builder = nearest_available(game, player, kind.made_at, site, kind.side)
    return command(game, builder, Order.BUILD, site, product)


@kernel
def _is_next_stage(player: Player, kind: Kind) -> bool:
    """A keep or castle that waits only for the hall to be idle, which it seldom is for long."""
    is_stage = kind.role == Role.BUILDING and not kind.needs_site
    return is_stage and kind.made_at & player.tech != 0 and kind.requires & ~player.tech == 0


@kernel
def first_affordable(player: Player, requests: Sequence[Request], skipped: int) -> int:
    """The place of the first request that can be ordered now, without the money that those before
    it are saving; or the number of requests. `skipped` is a set of kinds."""
    available = available_kinds(player)
    gold, wood = player.gold - player.promised_gold, player.wood - player.promised_wood
    for index in range(len(requests)):
        product = requests[index].product
        is_met = player.owned[product] + player.coming[product] >= requests[index].total
        if is_met or contains(skipped, product):
            continue
        kind, refusal = player.kinds[product], refusal_to_make(player, product, available)
        if refusal == Refusal.NONE and kind.gold <= gold and kind.wood <= max(wood, 0):
            return index
        lacks_money = refusal == Refusal.NONE or Refusal.NEEDS_GOLD <= refusal <= Refusal.NEEDS_WOOD
        if lacks_money or _is_next_stage(player, kind):
            gold, wood = gold - kind.gold, wood - kind.wood
    return len(requests)


@kernel
def make_in_order(game: Game, player: Player, requests: Sequence[Request]) -> None:
    """Order all that can be paid for. What finds no site holds back no money."""
    skipped = 0
    index = first_affordable(player, requests, skipped)
    while index < len(requests):
        request = requests[index]
        if make(game, player, request.product, request.place) != Refusal.NONE:
            skipped |= 1 << request.product
        index = first_affordable(player, requests, skipped)
