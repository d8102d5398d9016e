"""All that differs between a tournament in the full game and one in the arena."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from importlib.metadata import version
from typing import Any, ClassVar, Literal, TypeAlias

from rts_baselines.arena_matches import arena_player
from rts_baselines.results import Player
from rts_baselines.tournament.records import Ending, Seat, Terms, printable
from rts_gym.arena import match as fights
from rts_gym.arena import registry as arena_registry
from rts_gym.arena.agents import ArenaAgent, Mind
from rts_gym.arena.scenarios import load_scenario
from rts_gym.arena.units import Units, load_units
from rts_gym.files import FilePath
from rts_gym.game import match as games
from rts_gym.game import registry
from rts_gym.game.agents import Agent, Controller
from rts_gym.game.batch import Batch, Side
from rts_gym.game.maps import open_map
from rts_gym.game.splits import Split
from rts_gym.game.start import Terms as SeatTerms
from rts_gym.rules import Rules, load_rules

Start: TypeAlias = tuple[str, int]  # a game's place and seed
# Puts a function of an agent on the clock: as a decision, or as a part of its loading.
Timer: TypeAlias = Callable[[Callable[..., Any], bool], Callable[..., Any]]

_WINNERS: dict[str, Seat | None] = {"win": 0, "loss": 1, "draw": None}


class Venue(ABC):
    """Places to play in, and rules to play by."""

    game: ClassVar[Literal["full", "arena"]]
    suffixes: ClassVar[tuple[str, ...]]  # of files that are agents
    agent_names: Callable[[], dict[str, str]]
    load_agent: Callable[[Any], Any]
    player: Callable[[Any], Player]
    places: Sequence[str]
    rules: Rules | Units

    def terms(self, split: Split, seed: int) -> Terms:
        """Raises ValueError for a place that cannot be played."""
        return Terms(
            rts_gym_version=version("rts-gym"),
            game=self.game,
            places=tuple(map(printable, self.places)),
            places_digest=digest(part for place in self.places for part in self._contents(place)),
            rules_digest=self.rules.digest,
            split=split,
            seed=seed,
        )

    def play(self, agents: Sequence[Any], starts: Sequence[Start]) -> list[Ending]:
        """The first agent has seat 0, and in the arena the first army."""
        records = self._records(agents, starts)
        return [Ending(_WINNERS[each.outcome], each.cause, each.ticks) for each in records]

    @abstractmethod
    def rehearse(self, agent: Any) -> None:
        """Make its first decision in each place, which compiles it or raises its ValueError."""

    @abstractmethod
    def warm_up(self) -> None:
        """Load the compiled code that agents written in Python call."""

    @abstractmethod
    def timed(self, agent: Any, timer: Timer) -> Any:
        """The same agent, with all of its code on the clock."""

    @abstractmethod
    def _records(self, agents: Sequence[Any], starts: Sequence[Start]) -> Sequence[Any]: ...

    @abstractmethod
    def _contents(self, place: str) -> Iterable[bytes]: ...


class FullGame(Venue):
    game, suffixes = "full", (".py", ".toml")
    agent_names = staticmethod(registry.agent_names)
    load_agent = staticmethod(registry.load_agent)
    player = staticmethod(Player.of)
    rules: Rules

    def __init__(self, maps: Sequence[str], rules: FilePath | None) -> None:
        self.places, self.rules = maps, load_rules(rules)

    def rehearse(self, agent: Agent) -> None:
        batch, terms = Batch(1, self.rules), SeatTerms(sees_all=agent.vision == "all")
        for place in self.places:
            sides = Side(agent, 0, terms), Side(None, 1, terms)
            batch.start(0, open_map(place).draw(0), 0, sides)
            batch.step()

    def warm_up(self) -> None:
        games.play("manager", "random", [games.Fixture("small", 0, 0)])

    def timed(self, agent: Agent, timer: Timer) -> Agent:
        return _TimedAgent(agent, timer)

    def _records(self, agents: Sequence[Any], starts: Sequence[Start]) -> Sequence[Any]:
        fixtures = [games.Fixture(*start, seat=0) for start in starts]
        return games.play(agents[0], agents[1], fixtures, self.rules)

    def _contents(self, place: str) -> Iterable[bytes]:
        return (array.tobytes() for array in vars(open_map(place).draw(0)).values())


class Arena(Venue):
    game, suffixes = "arena", (".py",)
    agent_names = staticmethod(arena_registry.agent_names)
    load_agent = staticmethod(arena_registry.load_agent)
    player = staticmethod(arena_player)
    rules: Units

    def __init__(self, scenarios: Sequence[str], units: FilePath | None) -> None:
        self.places, self.rules = scenarios, load_units(units)

    def rehearse(self, agent: ArenaAgent) -> None:
        openings = [load_scenario(place, time_limit=1) for place in self.places]
        fights.play(agent, agent, [fights.Fixture(each, 0, 0) for each in openings], self.rules)

    def warm_up(self) -> None:
        self.rehearse(self.load_agent("attack-closest"))

    def timed(self, agent: ArenaAgent, timer: Timer) -> ArenaAgent:
        return _TimedArenaAgent(agent, timer)

    def _records(self, agents: Sequence[Any], starts: Sequence[Start]) -> Sequence[Any]:
        fixtures = [fights.Fixture(*start, seat=0) for start in starts]
        return fights.play(agents[0], agents[1], fixtures, self.rules)

    def _contents(self, place: str) -> Iterable[bytes]:
        return [load_scenario(place).setup(self.rules).tobytes()]


def digest(parts: Iterable[bytes]) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:12]


class _TimedAgent(Agent):
    def __init__(self, agent: Agent, timer: Timer) -> None:
        self._agent, self._timer = agent, timer
        self.name, self.vision, self.period = agent.name, agent.vision, agent.period

    def controller(self, games: Any, rules: Rules) -> Controller:
        controller = self._timer(self._agent.controller, False)(games, rules)
        controller.start = self._timer(controller.start, False)
        controller.decide = self._timer(controller.decide, True)
        return controller


class _TimedArenaAgent(ArenaAgent):
    def __init__(self, agent: ArenaAgent, timer: Timer) -> None:
        self._agent, self._timer = agent, timer

    def join(self, bouts: Any, seat: int, units: Units) -> Mind | None:
        mind = self._timer(self._agent.join, False)(bouts, seat, units)
        return None if mind is None else self._timer(mind, True)
