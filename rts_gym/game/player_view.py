"""One side of a game as a Python agent meets it: what it knows, its skills and its commands."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from rts_gym.compiled import new_records
from rts_gym.errors import InputError
from rts_gym.game.calls import (
    call_assign,
    call_command,
    call_gold_percent_for,
    call_make,
    call_make_in_order,
    call_order_squad,
    call_send_scout,
)
from rts_gym.game.commands import Refusal
from rts_gym.game.knowledge import REFUSALS, Knowledge, Place, checked, checked_squad
from rts_gym.game.skills.income import MOST_SITE_HELPERS
from rts_gym.game.skills.making import Request
from rts_gym.game.skills.militia import LARGEST_MOB
from rts_gym.game.state import ARMY, MAX_UNITS, NOBODY, Order, Stance
from rts_gym.game.terrain import MAX_SIDE


class Queue(NamedTuple):
    """Requests in the form that compiled code reads. It serves for any number of decisions."""

    requests: Any


class PlayerView(Knowledge):
    """Good for one call of `act`. Skills and commands return a Refusal, which is false if taken."""

    def make(self, name: str, near: Place | None = None) -> Refusal:
        """Train, research, upgrade or build. A hall goes by the next free mine."""
        return REFUSALS[call_make(*self._at, self.rules.kind(name), self._tile(near))]

    def queue(self, requests: Iterable[tuple[str, int, Place | None]]) -> Queue:
        """For `make_in_order`: each a name, the total wanted, and where to build, if it matters."""
        rows = [self._request(request) for request in requests]
        queue = new_records(Request, len(rows))
        queue[:] = rows
        return Queue(queue)

    def make_in_order(self, queue: Queue) -> None:
        """Make all that can be paid for, without the money that earlier requests are saving."""
        call_make_in_order(*self._at, _requests_of(queue))

    def gold_percent_for(self, queue: Queue, usual: int) -> int:
        """A share of miners near the usual one, which brings in the wood that a queue needs."""
        usual = checked("usual", usual, 0, 100)
        return call_gold_percent_for(*self._at, _requests_of(queue), usual)

    def set_gold_percent(self, percent: int) -> None:
        """The share of the workers that mine; the others chop."""
        self._player["habits"]["gold_percent"] = checked("percent", percent, 0, 100)

    def set_habits(self, *, harvest: bool = True, repair: bool = True, guard: bool = True) -> None:
        """Whether workers harvest, repair, and fight or flee, without being told."""
        habits = self._player["habits"]
        habits["employs_workers"], habits["repairs"] = bool(harvest), bool(repair)
        habits["guards_workers"] = bool(guard)

    def set_largest_mob(self, workers: int) -> None:
        """How many workers may leave their work to fight soldiers."""
        self._player["habits"]["largest_mob"] = checked("workers", workers, LARGEST_MOB, MAX_UNITS)

    def set_evading(self, evades: bool) -> None:
        """Whether workers who are not fighting run from soldiers before they are hit."""
        self._player["habits"]["evades"] = bool(evades)

    def set_site_helpers(self, workers: int) -> None:
        """How many workers help the builder of anything that takes longer than a farm."""
        self._player["habits"]["site_helpers"] = checked("workers", workers, 0, MOST_SITE_HELPERS)

    def scout(self, *, stay: bool = False) -> Refusal:
        """One round of the enemy's base, or with `stay` a watch on it until the scout dies."""
        refusal = REFUSALS[call_send_scout(*self._at)]
        if stay and not refusal:
            self._player["habits"]["scout_stays"] = True
        return refusal

    def recall_scout(self) -> None:
        if self.is_scouting:
            self.command(int(self._player["habits"]["scout"]), Order.MOVE, self.rally)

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

    def set_leash(self, tiles: int | None, squad: int = ARMY) -> None:
        """How far from its post a squad that gathers or defends goes to a fight."""
        leash = 0 if tiles is None else checked("tiles", tiles, 1, MAX_SIDE)
        self._player["squads"][checked_squad(squad)]["leash"] = leash

    def set_kiting(self, kites: bool, squad: int = ARMY) -> None:
        """Whether the shooters of a drilled squad keep backing away from brawlers."""
        self._player["squads"][checked_squad(squad)]["kites"] = bool(kites)

    def set_no_overkill(self, avoids: bool, squad: int = ARMY) -> None:
        """Whether a drilled squad's members pass over an enemy that shots in the air will kill."""
        self._player["squads"][checked_squad(squad)]["avoids_overkill"] = bool(avoids)

    def set_besieging(self, besieges: bool, squad: int = ARMY) -> None:
        """Whether the squad halts while its mages and ballistas strike from afar."""
        self._player["squads"][checked_squad(squad)]["besieges"] = bool(besieges)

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

    def _request(self, request: tuple[str, int, Place | None]) -> tuple[int, int, int]:
        try:
            name, total, near = request
        except TypeError, ValueError:
            raise InputError(f"a request is (name, total, place), not {request!r}") from None
        return self.rules.kind(name), checked("total", total, 0, 999), self._tile(near)

    def _order_squad(self, squad: int, stance: Stance, place: Place | None) -> None:
        call_order_squad(*self._at, checked_squad(squad), stance.value, self._tile(place))


def _requests_of(queue: Queue) -> Any:
    if not isinstance(queue, Queue):
        raise TypeError(f"give what view.queue(requests) returns, not {queue!r}")
    return queue.requests


def _checked_id(value: int) -> int:
    return checked("an id", value, 0, 2**31 - 1)
