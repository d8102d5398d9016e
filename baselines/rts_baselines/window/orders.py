"""A person's orders in the full game, as commands to the engine."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from rts_baselines.window.play import ENEMY, OWN, first_of
from rts_gym.game.commands import Refusal
from rts_gym.game.knowledge import OwnUnit, Place
from rts_gym.game.player_view import PlayerView
from rts_gym.game.state import NOBODY, Order
from rts_gym.game.terrain import Terrain
from rts_gym.view.scene import Figure, Point

QUEUE_LENGTH = 4  # beside what is being made

Wish = tuple[Order, Place | None, int | str]  # an order, its place and its subject


class Orders:
    """Each returns a refusal unless some unit obeyed. `obeyed` is told of every one that did."""

    def __init__(self, view: PlayerView, obeyed: Callable[[int], None]) -> None:
        self._view, self._obeyed = view, obeyed
        self.queues: dict[int, list[str]] = defaultdict(list)  # by building

    def give(self, units: Iterable[OwnUnit], *wishes: Wish) -> Refusal:
        """Each unit takes the first of the wishes that it can."""
        refusals = [self._first_taken(unit, wishes) for unit in units]
        return min(refusals, default=Refusal.NO_SUCH_UNIT)

    def obvious(self, units: list[OwnUnit], point: Point, figures: list[Figure]) -> Refusal:
        """Attack an enemy, repair a building, harvest, or else walk."""
        place, friend = self.place_of(point), first_of(OWN, figures)
        if first_of(ENEMY, figures):
            return self.attack(units, point, figures)
        wishes: list[Wish] = [(Order.MOVE, place, NOBODY)]
        if self._view.terrain[place[::-1]] in (Terrain.FOREST, Terrain.MINE):
            wishes.insert(0, (Order.HARVEST, place, NOBODY))
        if friend and friend.health < 1:
            wishes.insert(0, (Order.REPAIR, None, friend.id))
        return self.give(units, *wishes)

    def attack(self, units: list[OwnUnit], point: Point, figures: list[Figure]) -> Refusal:
        wishes: list[Wish] = [(Order.ATTACK_MOVE, self.place_of(point), NOBODY)]
        if enemy := first_of(ENEMY, figures):
            wishes.insert(0, (Order.ATTACK, None, enemy.id))
        return self.give(units, *wishes)

    def cast(self, units: list[OwnUnit], point: Point, figures: list[Figure]) -> Refusal:
        friend = first_of(OWN, figures)
        return self.give_one(units, (Order.CAST, self.place_of(point), friend.id if friend else 0))

    def give_one(self, units: list[OwnUnit], wish: Wish) -> Refusal:
        """To the first that takes it. Those that could never take it have no say in the refusal."""
        worst = Refusal.UNABLE
        for unit in units:
            if not (refusal := self._first_taken(unit, [wish])):
                return refusal
            worst = max(worst, refusal)
        return worst

    def produce(self, buildings: list[OwnUnit], name: str) -> Refusal:
        """At an idle building, or else at the end of the shortest queue."""
        refusal = self.give_one(buildings, (Order.PRODUCE, None, name))
        queues = [self.queues[each.id] for each in buildings if each.order == Order.PRODUCE]
        queue = min(queues, key=len, default=None)
        if refusal != Refusal.BUSY or queue is None or len(queue) >= QUEUE_LENGTH:
            return refusal
        queue.append(name)
        return Refusal.NONE

    def cancel(self, buildings: list[OwnUnit]) -> Refusal:
        """The last thing that was ordered."""
        for building in buildings:
            if self.queues[building.id]:
                self.queues[building.id].pop()
                return Refusal.NONE
        return self.give_one(buildings, (Order.CANCEL, None, NOBODY))

    def serve_queues(self) -> None:
        """A product waits for its building, its price and its food. Anything else drops it."""
        waits = (Refusal.BUSY, Refusal.NEEDS_GOLD, Refusal.NEEDS_WOOD, Refusal.NEEDS_FOOD)
        for building, queue in self.queues.items():
            if queue and self._view.command(building, Order.PRODUCE, None, queue[0]) not in waits:
                queue.pop(0)

    def place_of(self, point: Point, side: int = 1) -> Place:
        """The top left tile of the square on the map that is centred nearest to a point."""
        height, width = self._view.terrain.shape
        x, y = (int(axis - (side - 1) / 2) for axis in point)
        return min(max(x, 0), width - side), min(max(y, 0), height - side)

    def _first_taken(self, unit: OwnUnit, wishes: Iterable[Wish]) -> Refusal:
        for wish in wishes:
            if not (refusal := self._view.command(unit.id, *wish)):
                self._obeyed(unit.id)
                break
        return refusal
