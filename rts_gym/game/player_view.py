"""One side of a game as a Python agent meets it: what it knows, its skills and its commands."""

from rts_gym.errors import InputError
from rts_gym.game.calls import (
    call_assign,
    call_command,
    call_make,
    call_order_squad,
    call_send_scout,
)
from rts_gym.game.commands import Refusal
from rts_gym.game.knowledge import REFUSALS, Knowledge, Place, checked, checked_squad
from rts_gym.game.state import ARMY, NOBODY, Order, Stance


class PlayerView(Knowledge):
    """Good for one call of `act`. Skills and commands return a Refusal, which is false if taken."""

    def make(self, name: str, near: Place | None = None) -> Refusal:
        """Train, research, upgrade or build. A hall goes by the next free mine."""
        return REFUSALS[call_make(*self._at, self.rules.kind(name), self._tile(near))]

    def set_gold_percent(self, percent: int) -> None:
        """The share of the workers that mine; the others chop."""
        self._player["habits"]["gold_percent"] = checked("percent", percent, 0, 100)

    def set_habits(self, *, harvest: bool = True, repair: bool = True, guard: bool = True) -> None:
        """Whether workers harvest, repair, and fight or flee, without being told."""
        habits = self._player["habits"]
        habits["employs_workers"], habits["repairs"] = bool(harvest), bool(repair)
        habits["guards_workers"] = bool(guard)

    def scout(self) -> Refusal:
        return REFUSALS[call_send_scout(*self._at)]

    def gather(self, at: Place | None = None, squad: int = ARMY) -> None:
        self._order_squad(squad, Stance.GATHER, self._post(at))

    def defend(self, at: Place | None = None, squad: int = ARMY) -> None:
        """Like `gather`, but the squad goes wherever something of the player's is hit."""
        self._order_squad(squad, Stance.DEFEND, self._post(at))

    def attack(self, near: Place | None = None, squad: int = ARMY) -> None:
        """Destroy the known buildings, the nearest first, and then search for more."""
        self._order_squad(squad, Stance.ATTACK, near)

    def retreat(self, to: Place | None = None, squad: int = ARMY) -> None:
        """Go back without fighting on the way."""
        self._order_squad(squad, Stance.RETREAT, self._post(to))

    def release(self, squad: int = ARMY) -> None:
        """Give the squad no more orders. Its soldiers fight only what comes near them."""
        self._order_squad(squad, Stance.FREE, None)

    def assign(self, unit: int, squad: int = ARMY) -> Refusal:
        """Move a soldier to a squad. New soldiers join squad 1, the army."""
        return REFUSALS[call_assign(*self._at, _checked_id(unit), checked_squad(squad))]

    def set_drilled(self, drilled: bool, squad: int = ARMY) -> None:
        """Whether the squad holds formation, focuses fire and dances."""
        self._player["squads"][checked_squad(squad)]["drilled"] = bool(drilled)

    def command(
        self, unit: int, order: Order, place: Place | None = None, subject: int | str = NOBODY
    ) -> Refusal:
        """Order one unit or building; a soldier leaves its squad until it is assigned again.

        `subject` is the name of what to make, or the id of whom to attack, repair or heal.
        """
        if not isinstance(order, Order):
            order = Order(checked("an Order", order, min(Order).value, max(Order).value))
        makes = order in (Order.BUILD, Order.PRODUCE)
        if makes != isinstance(subject, str):
            raise InputError(f"{order.name} takes {'a' if makes else 'no'} name as its subject")
        number = self.rules.kind(subject) if isinstance(subject, str) else _checked_id(subject)
        arguments = _checked_id(unit), order.value, self._tile(place), number
        return REFUSALS[call_command(*self._at, *arguments)]

    def _post(self, place: Place | None) -> Place:
        return self.rally if place is None else place

    def _order_squad(self, squad: int, stance: Stance, place: Place | None) -> None:
        call_order_squad(*self._at, checked_squad(squad), stance.value, self._tile(place))


def _checked_id(value: int) -> int:
    return checked("an id", value, 0, 2**31 - 1)
