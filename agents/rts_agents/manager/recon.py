"""The recon manager: turns what the player sees into counts and distances."""

from rts_agents.manager.base import INCOME, RECON, GameManager
from rts_agents.manager.messages import Intel
from rts_agents.planner import Act, Sequential, Step, Wait, daemon


class Recon(GameManager):
    """The paper's: it sends no scouts, as it is given perfect information."""

    @daemon(priority=RECON)
    def report(self) -> None:
        view = self.view
        if not self.is_informed():
            self.memory.add(Intel(view.distance_from_home(view.enemy_home)))
            self.note(f"the bases are {self.intel.base_distance} tiles apart")
        intel = self.intel
        intel.own = view.counts
        intel.coming, intel.enemy = view.counts_coming, view.enemy_counts
        intel.soldiers, intel.army_worth = self.size_up(intel.own)
        intel.enemy_soldiers, intel.enemy_army_worth = self.size_up(intel.enemy)

    def size_up(self, counts: dict[str, int]) -> tuple[int, int]:
        """The number of soldiers, and their worth with that of the towers."""
        items, soldiers, worth = self.items, 0, 0
        for name, count in counts.items():
            if count:
                soldiers += count * items[name].is_soldier
                worth += count * items[name].fighting_worth
        return soldiers, worth


class ScoutingRecon(Recon):
    """Plays under fog, so it sends a scout round the enemy's base every so often."""

    WORKERS_BEFORE_SCOUTING = 15
    REST_TICKS = 4500

    @daemon(priority=INCOME)
    def keep_scouting(self) -> Step | None:
        if not self.has("peasant", self.WORKERS_BEFORE_SCOUTING):
            return None
        return Sequential(
            Act(self.send_scout), Wait(self.has_reached, self.view.tick + self.REST_TICKS)
        )

    def send_scout(self) -> bool:
        if self.view.scout():
            return False
        self.note(f"scout; {self.intel.enemy_soldiers} enemy soldiers are known")
        return True
