"""What a unit does with its turn, by its order."""

from rts_gym.compiled import kernel
from rts_gym.game.combat import attack_target, engage
from rts_gym.game.harvest import harvest
from rts_gym.game.lookup import kind_of
from rts_gym.game.movement import Progress, approach
from rts_gym.game.production import build, construct, finish_product, repair
from rts_gym.game.roster import come_out, is_building_inside, stop
from rts_gym.game.schedule import ASLEEP, wake_in
from rts_gym.game.spells import cast
from rts_gym.game.state import Game, Order, Unit
from rts_gym.rules.tables import Effect, Role

WATCH_TICKS = 15  # how often an idle fighter looks round


@kernel
def _travel(game: Game, unit: Unit) -> None:
    if unit.order != Order.MOVE and engage(game, unit):
        return
    if approach(game, unit, unit.goal, 1, 0) == Progress.UNDER_WAY:
        return
    if unit.order == Order.PATROL:
        unit.goal, unit.origin = unit.origin, unit.goal
        wake_in(game, unit, WATCH_TICKS)
    else:
        stop(game, unit)


@kernel
def _keep_watch(game: Game, unit: Unit) -> None:
    """Workers and unarmed units sleep until their next order."""
    kind = kind_of(game, unit)
    is_alert = kind.weapon.targets != 0 or kind.spell.effect != Effect.NONE
    if is_alert and unit.role != Role.WORKER and not engage(game, unit):
        wake_in(game, unit, WATCH_TICKS - (game.tick - 1) % WATCH_TICKS)  # all at once is quicker


@kernel
def _produce(game: Game, building: Unit) -> None:
    """An armed building keeps watch while it works."""
    if game.tick >= building.ready_at:
        finish_product(game, building)
        return
    _keep_watch(game, building)
    if building.wake_at == ASLEEP or building.wake_at > building.ready_at:
        wake_in(game, building, building.ready_at - game.tick)


@kernel
def take_turn(game: Game, unit: Unit) -> None:
    if unit.inside:
        if is_building_inside(unit):
            return
        if not come_out(game, unit):
            wake_in(game, unit, WATCH_TICKS)
            return
    if unit.unfinished:
        construct(game, unit)
    elif unit.order == Order.HARVEST:
        harvest(game, unit)
    elif unit.order == Order.STOP or unit.order == Order.STAND_GROUND:
        _keep_watch(game, unit)
    elif unit.order == Order.ATTACK:
        attack_target(game, unit)
    elif unit.order == Order.PRODUCE:
        _produce(game, unit)
    elif unit.order == Order.BUILD:
        build(game, unit)
    elif unit.order == Order.REPAIR:
        repair(game, unit)
    elif unit.order == Order.CAST:
        cast(game, unit)
    else:
        _travel(game, unit)
