"""What the five managers share."""

import functools
from collections.abc import Callable, Mapping
from typing import Any, cast

from rts_agents.manager.catalogue import Item, catalogue
from rts_agents.manager.messages import Intel, Request
from rts_agents.manager.numbers import Numbers
from rts_agents.planner import Manager
from rts_gym.game.knowledge import Place
from rts_gym.game.player_view import PlayerView

# The order in a cycle: learn, decide, and then act, the army first.
RECON, STRATEGY, TACTICS, PRODUCTION, INCOME = 50, 40, 30, 20, 10


def once_a_cycle[Condition: Callable[..., bool]](condition: Condition) -> Condition:
    """For a costly condition that no order can change. The planner asks several times a cycle."""
    key = f"_last_{condition.__qualname__}"

    @functools.wraps(condition)
    def remembered(manager: GameManager, *args: Any) -> bool:
        question, last = (manager.cycle_number, args), getattr(manager, key, None)
        if last is None or last[0] != question:
            setattr(manager, key, last := (question, condition(manager, *args)))
        return last[1]

    return cast(Condition, remembered)


class GameManager(Manager[PlayerView]):
    @functools.cached_property
    def intel(self) -> Intel:
        """Recon keeps one, and updates it in place."""
        return self.memory.all(Intel)[0]

    @functools.cached_property
    def numbers(self) -> Numbers:
        return self.memory.all(Numbers)[0]

    def between_cycles(self, view: PlayerView) -> bool:
        """For the decisions at which the planner rests. Returns whether it should wake."""
        return False

    @functools.cached_property
    def items(self) -> dict[str, Item]:
        return catalogue(self.view.rules)

    @functools.cached_property
    def field_worths(self) -> list[tuple[str, int]]:
        return [(name, item.field_worth) for name, item in self.items.items() if item.field_worth]

    def __getstate__(self) -> dict[str, Any]:
        # The catalogue is quicker to look up again than to copy.
        return {name: value for name, value in super().__getstate__().items() if name != "items"}

    def is_informed(self) -> bool:
        return self.memory.has(Intel)

    def has(self, name: str, count: float = 1) -> bool:
        return self.intel.own[name] >= count

    def is_unlocked(self, name: str) -> bool:
        return all(map(self.has, self.items[name].needs))

    def strength(self, counts: Mapping[str, int]) -> float:
        """The worth of an army on land and in the air. Mages with an escort count for more."""
        items, numbers, worth = self.items, self.numbers, 0.0
        for name, price in self.field_worths:
            worth += counts.get(name, 0) * price
        if mages := counts.get("mage", 0):
            price = items["mage"].field_worth
            escorts = (worth - mages * price) / max(items["knight"].field_worth, 1)
            worth += (
                min(mages, 1 + escorts / numbers.escorts_per_mage)
                * price
                * (numbers.mage_worth - 1)
            )
        return worth

    def has_reached(self, tick: float) -> bool:
        return self.view.tick >= tick

    def request(self, name: str, total: int, priority: int, near: Place | None = None) -> None:
        """Ask production for enough to bring the count up to `total`."""
        if self.intel.total(name) >= total:
            return
        for earlier in self.memory.all(Request):
            if earlier.name == name and earlier.total >= total and earlier.priority >= priority:
                return
        self.memory.add(Request(name, total, priority, near))

    def tell(self, message: object) -> None:
        """Put a standing message in place of the last of its class."""
        if self.memory.first(type(message)) != message:
            self.memory.replace(message)
            self.note(str(message))
