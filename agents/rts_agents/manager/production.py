"""The production manager: serves the unit, building and repeating queues."""

import math

from rts_agents.manager.base import PRODUCTION, GameManager
from rts_agents.manager.messages import FARMS, MAGES, Mix, Request, Schedule, Shares, SpareWorkers
from rts_agents.planner import daemon
from rts_gym.game.commands import Refusal
from rts_gym.game.player_view import PlayerView
from rts_gym.game.state import MAX_UNITS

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


class FarSightedProduction(GameManager):
    """Keeps food ahead of need, and leaves a queue that is worked through at every decision."""

    SOLDIERS = ("footman", "archer", "knight", "ballista", "mage", "gryphon_rider")

    schedule: Schedule | None = None

    @daemon(priority=PRODUCTION)
    def plan_queue(self) -> None:
        if not self.is_informed():
            return
        self.keep_food_ahead()
        intel, can_build = self.intel, self.memory.has(SpareWorkers)
        requests = self.next_soldiers()
        for request in self.memory.all(Request):
            if intel.total(request.name) >= request.total:
                self.memory.remove(request)
            elif can_build or not self.items[request.name].needs_builder:
                requests.append(request)
        requests.sort(key=lambda request: -request.priority)
        self.schedule = Schedule(
            self.view.queue((each.name, each.total, each.near) for each in requests)
        )
        self.memory.replace(self.schedule)
        self.between_cycles(self.view)

    def between_cycles(self, view: PlayerView) -> bool:
        if self.schedule:
            view.make_in_order(self.schedule.queue)
        return False

    def keep_food_ahead(self) -> None:
        """A farm takes longer to build than a unit to train."""
        intel, shares = self.intel, self.memory.first(Shares)
        training = sum(map(intel.coming.__getitem__, self.SOLDIERS))
        barracks = intel.total("barracks") if shares and shares.by_name else 0
        trainers = intel.own["hall"] + max(barracks, training)
        missing = self.numbers.food_per_trainer * trainers + 1 - self.view.spare_food
        feeds = max(self.view.rules.spec.buildings["farm"].feeds, 1)
        if missing > 0 and intel.own["farm"] * feeds < MAX_UNITS and self.has("peasant", 3):
            self.request("farm", intel.own["farm"] + math.ceil(missing / feeds), FARMS)

    def next_soldiers(self) -> list[Request]:
        """Two for each barracks, of the kinds that are furthest below their shares."""
        shares, intel, numbers = self.memory.first(Shares), self.intel, self.numbers
        if shares is None:
            return []
        wanted = {name: share for name, share in shares.by_name if self.is_unlocked(name)}
        totals = {name: intel.total(name) for name in wanted}
        for _ in range(2 * intel.own["barracks"] + intel.own["aviary"] if wanted else 0):
            totals[min(wanted, key=lambda name: (totals[name] + 1) / wanted[name])] += 1
        requests = [Request(name, total, shares.priority) for name, total in totals.items()]
        if shares.wants_mages:
            mages = numbers.first_mages + numbers.mage_share * (intel.soldiers - intel.own["mage"])
            requests.append(Request("mage", round(mages), MAGES))
        return requests
