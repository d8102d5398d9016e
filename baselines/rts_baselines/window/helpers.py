"""Any of the five managers, at work beside a person."""

from collections.abc import Iterable
from typing import Any, Literal

from rts_agents.manager import Recon, Team
from rts_agents.manager.messages import ArmyOrder, SpareWorkers
from rts_gym.errors import InputError
from rts_gym.game.agents import DECISION_TICKS
from rts_gym.game.commands import Refusal
from rts_gym.game.player_view import PlayerView
from rts_gym.game.state import ARMY, Order
from rts_gym.rules import Rules

ROLES = tuple(Team.MANAGERS)


class _PoliteView(PlayerView):
    """It takes no soldier that is under the person's orders."""

    reserved: Iterable[int] = ()

    def assign(self, unit: int, squad: int = ARMY) -> Refusal:
        return Refusal.BUSY if unit in self.reserved else super().assign(unit, squad)


class Helpers:
    """The person has seat 0 of the one game, and does the work of each manager that is off."""

    def __init__(
        self, games: Any, rules: Rules, seed: int, roles: Iterable[str], patience_ticks: int
    ) -> None:
        self.roles = set(roles)
        if unknown := sorted(self.roles - set(ROLES)):
            raise InputError(f"unknown helper {unknown[0]!r}; choose from {', '.join(ROLES)}")
        self.army_task: Literal["attack", "defend"] = "defend"
        self._seat = games, 0, 0, rules, seed
        self._patience_ticks = patience_ticks
        self._ordered_at: dict[int, int] = {}  # by unit
        self._form_team()

    def toggle(self, role: str) -> None:
        self.roles ^= {role}
        self._form_team()

    def toggle_attack(self) -> None:
        """The one decision of strategy that tactics cannot do without."""
        self.army_task = "defend" if self.army_task == "attack" else "attack"
        self._stand_in()

    def note_order(self, unit: int, tick: int) -> None:
        self._ordered_at[unit] = tick

    def help(self, selection: set[int]) -> None:
        """Call it before each tick."""
        view = _PoliteView(*self._seat)
        if view.tick % DECISION_TICKS:
            return
        busy = {unit.id for unit in view.units if unit.order != Order.STOP} | selection
        for unit, tick in list(self._ordered_at.items()):
            if unit not in busy and view.tick >= tick + self._patience_ticks:
                del self._ordered_at[unit]
                view.assign(unit)
        view.reserved = self._ordered_at
        self.team.act(view)

    def _form_team(self) -> None:
        """Managers go by what the player has, so new ones take up a game where it stands."""
        absent: dict[str, Any] = dict.fromkeys(set(ROLES) - self.roles)
        if "recon" in absent:
            absent["recon"] = Recon  # the others need its counts, and this one sends no scouts
        self.team = Team(**absent)
        self._memory = self.team.planner_for(PlayerView(*self._seat)).memory
        self._stand_in()

    def _stand_in(self) -> None:
        if "income" not in self.roles:
            self._memory.replace(SpareWorkers())
        if "strategy" not in self.roles:
            self._memory.replace(ArmyOrder(self.army_task))
