"""Play whole games between two agents."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from rts_gym.errors import InputError
from rts_gym.game.batch import Batch, Outcome, Side
from rts_gym.game.maps import MapChoice, open_map
from rts_gym.game.registry import load_agent
from rts_gym.game.start import Terms
from rts_gym.rules import Rules, RulesChoice, load_rules

# Enough to spread the cost of Python's calls, and few enough to stay in the processor's cache.
GAMES_AT_ONCE = 16


class Fixture(NamedTuple):
    map: MapChoice
    seed: int
    seat: int  # the first agent's


class GameRecord(NamedTuple):
    """A finished game, from the first agent's side."""

    map: str
    seed: int
    seat: int
    outcome: Outcome
    cause: str
    ticks: int
    mean_units: float
    units_lost: int
    illegal_actions: int
    first_attack_tick: int | None
    opponent_first_attack_tick: int | None


def play(
    a: Any,
    b: Any,
    fixtures: Sequence[Fixture],
    rules: RulesChoice = None,
    fog: bool = True,
    handicap: float = 0.0,
    new_batch: Callable[[int, Rules], Batch] = Batch,
) -> list[GameRecord]:
    """A record for each fixture, in their order. See `load_agent` for what an agent may be.

    The handicap is the second agent's."""
    agents = load_agent(a), load_agent(b)
    terms = [Terms(sees_all=agent.vision == "all" or not fog) for agent in agents]
    terms[1] = terms[1]._replace(handicap=handicap)
    choices = {id(fixture.map): fixture.map for fixture in fixtures}
    maps = {key: open_map(choice) for key, choice in choices.items()}
    batch = new_batch(min(len(fixtures), GAMES_AT_ONCE), load_rules(rules))
    waiting = list(enumerate(fixtures))[::-1]
    playing: dict[int, int] = {}  # fixtures' numbers, by place in the batch
    records: dict[int, GameRecord] = {}
    while waiting or playing:
        for index in batch.games["over"].nonzero()[0].tolist():
            if index in playing:
                number = playing.pop(index)
                name = maps[id(fixtures[number].map)].name
                records[number] = record_of(batch, index, name, fixtures[number])
            if waiting:
                playing[index], (choice, seed, seat) = waiting.pop()
                _check(seed, seat)
                sides = Side(agents[0], seat, terms[0]), Side(agents[1], 1 - seat, terms[1])
                batch.start(index, maps[id(choice)].draw(seed), seed, sides)
        while playing and batch.step() == len(batch.games) - len(playing):
            pass
    return [records[number] for number in range(len(fixtures))]


def _check(seed: int, seat: int) -> None:
    if seat not in (0, 1) or not 0 <= seed < 2**63:
        raise InputError(f"a fixture needs seat 0 or 1 and a seed below 2**63, not {seat}, {seed}")


def record_of(batch: Batch, index: int, map_name: str, fixture: Fixture) -> GameRecord:
    game, ending = batch.games[index], batch.ending(index, fixture.seat)
    own, other = game.players[fixture.seat].tally, game.players[1 - fixture.seat].tally
    return GameRecord(
        map=map_name,
        seed=fixture.seed,
        seat=fixture.seat,
        outcome=ending.outcome,
        cause=ending.cause,
        ticks=int(game.tick),
        mean_units=ending.mean_units,
        units_lost=int(own.units_lost),
        illegal_actions=int(own.illegal_actions),
        first_attack_tick=int(own.first_attack_at) or None,
        opponent_first_attack_tick=int(other.first_attack_at) or None,
    )
