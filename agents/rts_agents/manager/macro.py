"""The managers with a learner's hands: one macro action each decision, and nothing else."""

import copy
from typing import Any

import numpy as np

from rts_agents.advice import Adviser
from rts_agents.manager.team import Team
from rts_gym.compiled import Vector
from rts_gym.envs.full.actions import FIRST_PRODUCT, Action, action_towards
from rts_gym.game.calls import call_first_affordable
from rts_gym.game.commands import Refusal
from rts_gym.game.knowledge import Place
from rts_gym.game.player_view import PlayerView, Queue
from rts_gym.game.state import ARMY, NOBODY, Order, Stance
from rts_gym.rules import Rules

MACRO_OPENING = "macro"
MACRO_THINK_TICKS = 180  # each cycle can change the share of miners by only one step


class MacroView(PlayerView):
    """Changes nothing in the game. It notes the first legal wish, and refuses the later ones.

    The managers check the game and not their own words, so they repeat what was not done.
    """

    def __init__(
        self, games: Any, index: int, seat: int, rules: Rules, seed: int, mask: Vector[np.bool_]
    ) -> None:
        super().__init__(games, index, seat, rules, seed)
        self._mask = mask
        self.action = int(Action.WAIT)

    def _wish(self, action: int) -> Refusal:
        if self.action != Action.WAIT or not self._mask[action]:
            return Refusal.BUSY
        self.action = int(action)
        return Refusal.NONE

    def make(self, name: str, near: Place | None = None) -> Refusal:
        return self._wish(FIRST_PRODUCT + self.rules.kind(name))

    def make_in_order(self, queue: Queue) -> None:
        requests, skipped = queue.requests, 0
        while (place := call_first_affordable(*self._at, requests, skipped)) < len(requests):
            product = int(requests["product"][place])
            if self._mask[FIRST_PRODUCT + product]:
                self._wish(FIRST_PRODUCT + product)
                return
            skipped |= 1 << product  # such as a hall, with no mine left for it

    def scout(self, *, stay: bool = False) -> Refusal:
        return self._wish(Action.SCOUT)

    def set_gold_percent(self, percent: int) -> None:
        self._wish(action_towards(self.gold_percent, percent))

    def _order_squad(self, squad: int, stance: Stance, place: Place | None) -> None:
        if squad == ARMY and stance != Stance.FREE:
            self._wish(Action[stance.name])

    # A learner has no say in the rest.

    def set_habits(self, *, harvest: bool = True, repair: bool = True, guard: bool = True) -> None:
        pass

    def set_largest_mob(self, workers: int) -> None:
        pass

    def set_evading(self, evades: bool) -> None:
        pass

    def set_site_helpers(self, workers: int) -> None:
        pass

    def set_leash(self, tiles: int | None, squad: int = ARMY) -> None:
        pass

    def set_kiting(self, kites: bool, squad: int = ARMY) -> None:
        pass

    def set_no_overkill(self, avoids: bool, squad: int = ARMY) -> None:
        pass

    def set_besieging(self, besieges: bool, squad: int = ARMY) -> None:
        pass

    def set_drilled(self, drilled: bool, squad: int = ARMY) -> None:
        pass

    def assign(self, unit: int, squad: int = ARMY) -> Refusal:
        return Refusal.UNABLE

    def command(
        self, unit: int, order: Order, place: Place | None = None, subject: int | str = NOBODY
    ) -> Refusal:
        return Refusal.UNABLE


class TeamAdviser(Adviser):
    """Without kiting and the like the game is another, so it has an opening of its own."""

    def __init__(self, team: Team) -> None:
        self.team = copy.copy(team)
        self.team.THINK_TICKS = min(team.THINK_TICKS, MACRO_THINK_TICKS)
        if MACRO_OPENING in team.book.openings:
            self.team.book = team.book.changed({MACRO_OPENING: 1})

    def advise(
        self, games: Any, index: int, seat: int, rules: Rules, seed: int, mask: Vector[np.bool_]
    ) -> int:
        view = MacroView(games, index, seat, rules, seed, mask)
        self.team.act(view)
        return view.action
