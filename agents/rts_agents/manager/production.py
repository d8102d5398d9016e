"""The production manager: serves the unit, building and repeating queues."""

from rts_agents.manager.base import PRODUCTION, GameManager
from rts_agents.manager.messages import Mix, Request, SpareWorkers
from rts_agents.planner import daemon
from rts_gym.game.commands import Refusal

_LACKS_MONEY = (Refusal.NEEDS_GOLD, Refusal.NEEDS_WOOD)


class Production(GameManager):
    """The paper's. What an urgent request is saving for is locked against the less urgent ones.

    The `make` skill keeps the lock from there on, until the builder has arrived.
    """

    locked_gold = locked_wood = 0
    place_in_mix = 0

    @daemon(priority=PRODUCTION + 1)
    def serve_requests(self) -> None:
        """The unit and building queues, merged by priority because they share one purse."""
        self.locked_gold = self.locked_wood = 0
        for request in sorted(self.memory.all(Request), key=lambda request: -request.priority):
            if self.intel.total(request.name) >= request.total:
                self.memory.remove(request)
            elif self.make(request.name) in _LACKS_MONEY:
                self.lock(request.name)

    @daemon(priority=PRODUCTION)
    def serve_mix(self) -> None:
        """The repeating queue. It waits for its next item, unless that cannot be made at all."""
        mix = self.memory.first(Mix)
        names = mix.names if mix else ()
        for _ in names:
            name = names[self.place_in_mix % len(names)]
            if self.is_unlocked(name) and self.make(name):
                return
            self.place_in_mix += 1

    def is_unlocked(self, name: str) -> bool:
        return all(map(self.has, self.items[name].needs))

    def lock(self, name: str) -> None:
        cost = self.items[name]
        self.locked_gold += cost.gold
        self.locked_wood += cost.wood

    def make(self, name: str) -> Refusal:
        view = self.view
        if refusal := view.why_not(name):
            return refusal
        item = self.items[name]
        if item.gold > max(view.gold - self.locked_gold, 0):
            return Refusal.NEEDS_GOLD
        if item.wood > max(view.wood - self.locked_wood, 0):
            return Refusal.NEEDS_WOOD
        if item.needs_builder and not self.memory.has(SpareWorkers):
            return Refusal.NEEDS_MAKER
        if not (refusal := view.make(name)):
            self.intel.coming[name] += 1
            self.note(f"make {name} {self.intel.total(name)}")
        return refusal


class FarSightedProduction(Production):
    """Builds farms before food runs out, and locks no gold for what is waiting on wood."""

    FARM_PRIORITY = 9
    SPARE_FOOD = 0

    @daemon(priority=PRODUCTION + 2)
    def keep_food_ahead(self) -> None:
        if not self.is_informed():
            return
        intel = self.intel
        food = (
            self.view.spare_food
            + intel.coming["farm"] * self.view.rules.spec.buildings["farm"].feeds
        )
        # A farm takes longer to build than a unit to train, so keep a unit's food for each trainer.
        if food <= intel.own["hall"] + intel.own["barracks"] + self.SPARE_FOOD:
            self.request("farm", intel.total("farm") + 1, self.FARM_PRIORITY)

    def lock(self, name: str) -> None:
        cost = self.items[name]
        if self.view.wood - self.locked_wood >= cost.wood - 100:
            self.locked_gold += cost.gold
        self.locked_wood += cost.wood
