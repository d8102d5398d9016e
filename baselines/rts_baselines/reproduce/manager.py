"""The experiments of McCoy and Mateas (2008), on their manager agent and on ours."""

import statistics
from collections.abc import Iterator
from typing import NamedTuple

from rts_agents.manager import Team2008
from rts_baselines.matches import Fixture, FullGame, Match, schedule
from rts_baselines.matches.full_game import begin_game
from rts_gym.game.batch import Batch
from rts_gym.game.player_view import PlayerView
from rts_gym.game.registry import load_agent
from rts_gym.game.splits import Split
from rts_gym.game.state import Order
from rts_gym.rules import load_rules

AGENTS = ("manager-2008", "manager")
MAPS = ("medium", "large")
# The paper's Table 1, in percent of 15 games on each map. It did not play `knights-rush`.
PAPER_WIN_RATES: dict[str, tuple[int | None, ...]] = {
    "soldiers-rush": (73, 86),
    "knights-rush-2004": (60, 46),
    "knights-rush": (None, None),
}
# What the paper expects of its agent without each manager. It did not run these.
PAPER_PREDICTIONS = {
    "income": "four idle workers, nothing else",
    "production": "one worker harvests",
    "recon": "no action at all",
    "tactics": "builds, never attacks",
    "strategy": "one worker harvests",
}
CENSUS_TICK = 9000  # five minutes: before the soldier's rush arrives


class Cell(NamedTuple):
    map: str
    paper_percent: int | None
    match: Match


class Census(NamedTuple):
    """Means over the games, at CENSUS_TICK."""

    workers: float
    harvesters: float
    soldiers: float
    buildings: float


class Removal(NamedTuple):
    manager: str | None
    prediction: str
    census: Census
    match: Match

    @property
    def attacks(self) -> int:
        return sum(record.first_attack_tick is not None for record in self.match.records)


def win_rates(games: int, split: Split, jobs: int) -> Iterator[Cell]:
    for opponent, percents in PAPER_WIN_RATES.items():
        for name, percent in zip(MAPS, percents, strict=True):
            for agent in AGENTS:
                fixtures = schedule([name], games, split)
                yield Cell(name, percent, FullGame().match(agent, opponent, fixtures, jobs=jobs))


def removals(games: int, split: Split, jobs: int) -> Iterator[Removal]:
    """The whole agent and then each removal, against the soldier's rush on the medium map."""
    fixtures = schedule(["medium"], games, split)
    for manager, prediction in [(None, ""), *PAPER_PREDICTIONS.items()]:
        team = Team2008(**({manager: None} if manager else {}))
        counts = zip(*(_census(team, fixture) for fixture in fixtures), strict=True)
        match = FullGame().match(team, "soldiers-rush", fixtures, jobs=jobs)
        yield Removal(manager, prediction, Census(*map(statistics.fmean, counts)), match)


def _census(team: Team2008, fixture: Fixture) -> Census:
    batch, seat = Batch(1, load_rules()), fixture.seat
    begin_game(batch, load_agent(team), load_agent("soldiers-rush"), fixture)
    while batch.games[0].tick < CENSUS_TICK and not batch.step():
        pass
    view = PlayerView(batch.games, 0, seat, batch.rules, fixture.seed)
    units = view.units
    return Census(
        workers=view.count("peasant"),
        harvesters=sum(unit.order == Order.HARVEST for unit in units),
        soldiers=len(view.soldier_ids),
        buildings=sum(unit.name in batch.rules.spec.buildings for unit in units),
    )
