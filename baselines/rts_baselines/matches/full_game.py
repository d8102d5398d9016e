"""The full game as a venue. Its places are maps."""

import functools
from collections.abc import Sequence
from typing import Any

from rts_agents import PolicyAgent, learned
from rts_baselines.matches.fixtures import Fixture
from rts_baselines.matches.results import Match, Player
from rts_baselines.matches.venue import Venue
from rts_gym.envs.full.tasks import able_agent
from rts_gym.files import FilePath
from rts_gym.game import match as engine
from rts_gym.game import registry
from rts_gym.game.agents import Agent
from rts_gym.game.batch import Batch, Side
from rts_gym.game.maps import MapChoice, open_map
from rts_gym.game.start import Terms
from rts_gym.replays import GameRecorder, ReplayFolder
from rts_gym.rules import load_rules


class FullGame(Venue):
    env_id, game, suffixes = "RTS-Full-v0", "full", (".py", ".toml")
    sparring = "manager", "random", "small"
    match_type, record_type = Match, engine.GameRecord
    agent_names = staticmethod(registry.agent_names)
    load_agent = staticmethod(registry.load_agent)
    load_rules = staticmethod(load_rules)

    def check(self, a: Any, b: Any, places: Sequence[Any]) -> None:
        for choice in (a, b):
            able_agent(choice, self.rules)

    def player(self, choice: Any) -> Player:
        agent = self.load_agent(choice)
        return Player(agent.name, agent.vision, agent.control, agent.period)

    def play(
        self,
        a: Any,
        b: Any,
        games: Sequence[Fixture],
        handicap: float = 0.0,
        replays: FilePath | None = None,
    ) -> list[engine.GameRecord]:
        new_batch: Any = Batch
        if replays is not None:
            new_batch = functools.partial(GameRecorder, keep=ReplayFolder(replays))
        fixtures = [engine.Fixture(*game) for game in games]
        return engine.play(a, b, fixtures, self.rules, handicap=handicap, new_batch=new_batch)

    def rehearse(self, agent: Agent, place: MapChoice) -> None:
        batch = Batch(1, self.rules)
        begin_game(batch, agent, None, Fixture(place, 0, 0))
        batch.step()

    def contents(self, place: MapChoice) -> list[bytes]:
        return [array.tobytes() for array in vars(open_map(place).draw(0)).values()]

    def _warm_up(self, a: Any, b: Any, place: MapChoice) -> None:
        _load_engine()

    def _agent_of_function(self, function: Any) -> Agent:
        return PolicyAgent(function)

    def _agent_of_model(self, model: Any, places: Sequence[Any]) -> Agent:
        return learned.as_agent(self._exported(model, rules=self.rules))


def begin_game(batch: Batch, a: Agent | None, b: Agent | None, fixture: Fixture) -> None:
    """In a batch of one, as a match would, for a caller that steps it. None leaves a seat free."""
    first, second = (
        Side(agent, seat, Terms(sees_all=agent is not None and agent.vision == "all"))
        for agent, seat in ((a, fixture.seat), (b, 1 - fixture.seat))
    )
    batch.start(0, open_map(fixture.place).draw(fixture.seed), fixture.seed, (first, second))


@functools.cache
def _load_engine() -> None:
    engine.play("soldiers-rush", "random", [engine.Fixture("small", 0, 0)])
