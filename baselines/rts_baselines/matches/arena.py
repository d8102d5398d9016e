"""The arena as a venue. Its places are scenarios, and its rules are its units."""

import functools
from collections.abc import Sequence
from typing import Any

from rts_agents.learned.arena import ArenaPolicyAgent, as_arena_agent
from rts_baselines.matches.fixtures import Fixture
from rts_baselines.matches.results import Match, Player
from rts_baselines.matches.venue import Venue
from rts_gym.arena import match as engine
from rts_gym.arena import registry
from rts_gym.arena.agents import ArenaAgent
from rts_gym.arena.batch import Batch
from rts_gym.arena.scenarios import ScenarioChoice, load_scenario
from rts_gym.arena.units import load_units
from rts_gym.errors import InputError
from rts_gym.files import FilePath
from rts_gym.replays import FightRecorder, ReplayFolder


class ArenaMatch(Match):
    """Its records are `FightRecord`s. The arena has no masks to break and no bases to attack."""

    @property
    def illegal_actions(self) -> int:
        return 0

    @property
    def first_attack_ticks(self) -> tuple[float | None, ...]:
        return ()


class Arena(Venue):
    env_id, game, suffixes = "RTS-Micro-v0", "arena", (".py",)
    sparring = "attack-closest", "attack-closest", "marines-3"
    match_type, record_type = ArenaMatch, engine.FightRecord
    agent_names = staticmethod(registry.agent_names)
    load_agent = staticmethod(registry.load_agent)
    load_rules = staticmethod(load_units)

    def check(self, a: Any, b: Any, places: Sequence[Any]) -> None:
        for place in places:
            Batch(1, self.rules).start(0, place, 0, (self.load_agent(a), self.load_agent(b)))

    def player(self, choice: Any) -> Player:
        """Scripts and searches have no period: they act in any frame in which a unit is ready."""
        agent = self.load_agent(choice)
        return Player(agent.name, "all", "units", getattr(agent, "period", 1))

    def play(
        self,
        a: Any,
        b: Any,
        games: Sequence[Fixture],
        handicap: float = 0.0,
        replays: FilePath | None = None,
    ) -> list[engine.FightRecord]:
        if handicap:
            raise InputError("the arena has no income, and so no handicap")
        new_batch: Any = Batch
        if replays is not None:
            new_batch = functools.partial(FightRecorder, keep=ReplayFolder(replays))
        fixtures = [engine.Fixture(*game) for game in games]
        return engine.play(a, b, fixtures, self.rules, new_batch=new_batch)

    def rehearse(self, agent: ArenaAgent, place: ScenarioChoice) -> None:
        self._warm_up(agent, agent, place)

    def contents(self, place: ScenarioChoice) -> list[bytes]:
        return [load_scenario(place).setup(self.rules).tobytes()]

    def _warm_up(self, a: Any, b: Any, place: ScenarioChoice) -> None:
        """One frame of a real fight has both agents think, which compiles or loads them."""
        self.play(a, b, [Fixture(load_scenario(place, time_limit=1), 0, 0)])

    def _agent_of_function(self, function: Any) -> ArenaAgent:
        return ArenaPolicyAgent(function)

    def _agent_of_model(self, model: Any, places: Sequence[Any]) -> ArenaAgent:
        return as_arena_agent(self._exported(model, scenario=places, units=self.rules))
