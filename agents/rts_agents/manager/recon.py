"""The recon manager: turns what the player sees into counts and distances."""

from rts_agents.manager.base import INCOME, RECON, GameManager
from rts_agents.manager.messages import EnemyStyle, Intel
from rts_agents.modelling import Recogniser
from rts_agents.planner import Act, Sequential, Step, Wait, daemon


class Recon(GameManager):
    """The paper's: it sends no scouts, as it is given perfect information."""

    COUNTS_SHIPS = True

    @daemon(priority=RECON)
    def report(self) -> None:
        view = self.view
        if not self.is_informed():
            self.memory.add(Intel(view.distance_from_home(view.enemy_home)))
            self.note(f"the bases are {self.intel.base_distance} tiles apart")
        intel, own = self.intel, view.counts
        if own != intel.own:
            intel.own = own
            intel.soldiers, intel.army_worth = self.size_up(own)
        intel.coming, intel.enemy = view.counts_coming, view.enemy_counts
        intel.enemy_soldiers, intel.enemy_army_worth = self.size_up(intel.enemy)

    def size_up(self, counts: dict[str, int]) -> tuple[int, int]:
        """The number of soldiers, and their worth with that of the towers."""
        items, soldiers, worth = self.items, 0, 0
        for name, count in counts.items():
            if count and (self.COUNTS_SHIPS or not items[name].is_ship):
                soldiers += count * items[name].is_soldier
                worth += count * items[name].fighting_worth
        return soldiers, worth


class ScoutingRecon(Recon):
    """Plays under fog, so it sends a scout round the enemy's base every so often."""

    WORKERS_BEFORE_SCOUTING = 15
    REST_TICKS = 4500
    COUNTS_SHIPS = False  # they can neither take a base nor keep an army out of one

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


class ModellingRecon(ScoutingRecon):
    """Also runs the opponent model on what is seen, and names the enemy's style once it is sure."""

    SURE = 0.8
    DOUBTFUL = 0.4  # below this, a style that has been named is withdrawn

    def __init__(self) -> None:
        self.recogniser = Recogniser()

    @daemon(priority=RECON - 1)
    def name_style(self) -> None:
        confidences = self.recogniser.update(self.view)
        likeliest, named = self.recogniser.style, self.memory.first(EnemyStyle)
        if confidences[likeliest] >= self.SURE:
            self.tell(EnemyStyle(likeliest))
        elif named and named.name and confidences[named.name] < self.DOUBTFUL:
            self.tell(EnemyStyle(None))
