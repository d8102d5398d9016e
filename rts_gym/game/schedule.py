"""A timing wheel: a unit costs nothing until the tick at which it has something to do."""

from rts_gym.compiled import kernel
from rts_gym.game.lookup import SLOT_MASK, owner_of
from rts_gym.game.state import WHEEL_TICKS, Game, Player, Unit

ASLEEP = 0  # as `wake_at`: not on the wheel


@kernel
def unschedule(player: Player, unit: Unit) -> None:
    if unit.wake_at == ASLEEP:
        return
    if unit.previous_to_wake == 0:
        player.wheel[unit.wake_at & (WHEEL_TICKS - 1)] = unit.next_to_wake
    else:
        player.units[unit.previous_to_wake].next_to_wake = unit.next_to_wake
    player.units[unit.next_to_wake].previous_to_wake = unit.previous_to_wake
    unit.wake_at = ASLEEP


@kernel
def wake_in(game: Game, unit: Unit, ticks: int) -> None:
    """Give the unit its next turn after `ticks`, or once it is no longer busy."""
    player = owner_of(game, unit)
    unschedule(player, unit)
    unit.wake_at = max(game.tick + max(ticks, 1), unit.busy_until)
    spoke, slot = unit.wake_at & (WHEEL_TICKS - 1), unit.id & SLOT_MASK
    unit.previous_to_wake, unit.next_to_wake = 0, player.wheel[spoke]
    player.units[unit.next_to_wake].previous_to_wake = slot  # in the empty slot 0 it means nothing
    player.wheel[spoke] = slot


@kernel
def keep_busy(game: Game, unit: Unit, ticks: int) -> None:
    """Like `wake_in`, but no new order takes effect before then."""
    unit.busy_until = max(unit.busy_until, game.tick) + ticks
    wake_in(game, unit, 0)


@kernel
def may_be_due(game: Game, player: Player) -> bool:
    return player.wheel[game.tick & (WHEEL_TICKS - 1)] != 0


@kernel
def next_due(game: Game, player: Player) -> Unit:
    """Take off the wheel a unit whose turn is now: an empty slot if there is none."""
    unit = player.units[player.wheel[game.tick & (WHEEL_TICKS - 1)]]
    while unit.wake_at > game.tick:  # due on a later turn of the wheel
        unit = player.units[unit.next_to_wake]
    unschedule(player, unit)
    return unit
