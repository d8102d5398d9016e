"""Agents written in Python: any object with an `act(view)` method."""

import copy
from typing import Any, Literal, Protocol

import pydantic

from rts_gym.files import validated
from rts_gym.game.agents import DECISION_TICKS, Agent, Controller
from rts_gym.game.player_view import PlayerView
from rts_gym.rules import Rules


class Actor(Protocol):
    def act(self, view: PlayerView) -> None: ...


class _Traits(pydantic.BaseModel):
    """The attributes that an actor may have."""

    model_config = pydantic.ConfigDict(from_attributes=True)

    name: str = ""
    vision: Literal["fog", "all"] = "fog"
    period: int = pydantic.Field(default=DECISION_TICKS, ge=1, le=1_000_000)


class PythonAgent(Agent):
    """Each game is played by a fresh deep copy of the actor, so it may keep notes on itself."""

    def __init__(self, actor: Actor) -> None:
        traits = validated(_Traits, actor, type(actor).__name__)
        self.actor = actor
        self.name = traits.name or type(actor).__name__
        self.vision, self.period = traits.vision, traits.period

    def controller(self, games: Any, rules: Rules) -> Controller:
        return _ActorController(games, rules, self)


class _ActorController(Controller):
    def __init__(self, games: Any, rules: Rules, agent: PythonAgent) -> None:
        super().__init__(games, rules)
        self.agent = agent
        self.actors: dict[int, Actor] = {}
        self.seeds: dict[int, int] = {}
        self._views: dict[int, PlayerView] = {}  # kept, as making one costs as much as a step

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_views": {}}  # a copy of a view would be cut off from the games

    def start(self, index: int, seat: int, seed: int) -> None:
        super().start(index, seat, seed)
        self.actors[index], self.seeds[index] = copy.deepcopy(self.agent.actor), seed
        self._views.pop(index, None)

    def decide(self) -> None:
        ticks, views = self.games["tick"].tolist(), self._views
        for index in self.due(self.agent.period):
            if index not in views:
                seat = int(self.seats[index])
                views[index] = PlayerView(self.games, index, seat, self.rules, self.seeds[index])
            views[index].tick = ticks[index]
            self.actors[index].act(views[index])
