"""The arena's speed and its agents' strength, on one core.

python benchmarks/arena.py speed
python benchmarks/arena.py searches --games 60
python benchmarks/arena.py tactician --games 50 alpha-beta uct portfolio
"""

import random
import time
from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np
import typer
from scipy.stats import binomtest

from rts_agents.micro.searches import AlphaBeta, Portfolio, Uct
from rts_agents.micro.tactician.agent import Tactician
from rts_gym.arena.agents import ArenaAgent, Mind, ScriptAgent
from rts_gym.arena.batch import Batch
from rts_gym.arena.bout import Bout
from rts_gym.arena.match import Fixture, play
from rts_gym.arena.predict import Predictor
from rts_gym.arena.registry import load_agent
from rts_gym.arena.scenarios import load_scenario, random_mix
from rts_gym.arena.scripts import Script, play_out
from rts_gym.arena.state import NEVER, UnitTable, copy_fight
from rts_gym.arena.units import Units
from rts_gym.compiled import entry
from rts_gym.game.splits import Split, game_seed

SCRIPTS = [ScriptAgent(script).name for script in Script if script < Script.RANDOM]
SEARCHES = ["alpha-beta", "uct", "portfolio"]
app = typer.Typer(help=__doc__, add_completion=False)


class Timed(ArenaAgent):
    """An agent whose decisions are timed by the processor."""

    def __init__(self, choice: Any) -> None:
        self.agent = load_agent(choice)
        self.name = self.agent.name
        self.milliseconds: list[float] = []

    def join(self, bouts: Any, seat: int, units: Units) -> Mind | None:
        mind = self.agent.join(bouts, seat, units)

        def timed(bouts: Any) -> None:
            began = time.thread_time()
            mind(bouts)
            self.milliseconds.append(1000 * (time.thread_time() - began))

        return mind and timed

    def __str__(self) -> str:
        if not self.milliseconds:
            return self.name
        mean, high = np.mean(self.milliseconds), np.percentile(self.milliseconds, 90)
        return f"{self.name} ({mean:.1f} ms, 90th percentile {high:.1f})"


def report(a: Any, b: Any, fixtures: list[Fixture]) -> None:
    play(a, b, [Fixture("marine:1", 0, 0)])  # compile off the clock
    agents = Timed(a), Timed(b)
    outcomes = [record.outcome for record in play(*agents, fixtures)]
    wins, draws, losses = map(outcomes.count, ("win", "draw", "loss"))
    low, high = binomtest(wins, len(fixtures)).proportion_ci(method="wilson")
    rate = f"{wins / len(fixtures):.0%} ({low:.0%} to {high:.0%})"
    print(f"{agents[0]} against {agents[1]}: {wins}-{draws}-{losses}, {rate}", flush=True)


def mixed_fixture(split: Split, number: int) -> Fixture:
    """Mirror armies of 8 to 48 units, of 1 to 4 of the Protoss types."""
    seed = game_seed(split, number)
    dice = random.Random(f"mix {seed}")
    return Fixture(random_mix(dice.randint(8, 48), dice.randint(1, 4), seed), seed, number % 2)


@entry
def _play_all_out(bouts: Sequence[Bout], tables: Sequence[UnitTable]) -> None:
    """The first bout is the working copy."""
    for index in range(1, len(bouts)):
        copy_fight(bouts[index].fight, bouts[0].fight)
        play_out(bouts[0].fight, tables[0], Script.NO_OVERKILL, bouts[0].moves, NEVER)


def median_seconds(call: Any, repeats: int) -> float:
    call()
    times = []
    for _ in range(repeats):
        began = time.thread_time()
        call()
        times.append(time.thread_time() - began)
    return float(np.median(times))


def playouts_a_second(name: str, **changes: Any) -> float:
    batch, scenario = Batch(201), load_scenario(name, **changes)
    for index in range(len(batch.bouts)):
        batch.start(index, scenario, game_seed("test", index), (None, None))
    return 200 / median_seconds(lambda: _play_all_out(batch.bouts, batch.units.table), 51)


@app.command()
def speed() -> None:
    """Whole no-overkill playouts, and predictions."""
    for name in ("protoss-8", "protoss-24"):
        apart, mixed = playouts_a_second(name), playouts_a_second(name, gap=0, mirrored=False)
        print(f"{name}: {apart:,.0f} playouts a second; {mixed:,.0f} from an intermixed start")
    predictor = Predictor()
    own = [("footman", 60)] * 12 + [("archer", 40)] * 8
    enemy = [("knight", 90)] * 10 + [("archer", 40)] * 10
    seconds = median_seconds(lambda: predictor.predict(own, enemy), 2001)
    print(f"predicting 20 against 20: {seconds * 1e6:.0f} microseconds")


@app.command()
def clock(milliseconds: float = 5) -> None:
    """How well a budget in milliseconds is kept, in one fight of 24 a side."""
    for search in (AlphaBeta, Uct, Portfolio, Tactician):
        agent = Timed(search(milliseconds=milliseconds))
        play(agent.agent, "no-overkill", [Fixture("marine:1", 0, 0)])
        play(agent, "no-overkill", [Fixture("protoss-24", game_seed("test", 0), 0)])
        times = np.array(agent.milliseconds)
        late = f"{np.sum(times > milliseconds)} of {len(times)} decisions late"
        print(f"{agent.name}: {late}, longest {times.max():.2f} ms")


@app.command()
def searches(games: int = 60, split: Split = "test") -> None:
    """The three searches against no-overkill in protoss-8."""
    fixtures = [Fixture("protoss-8", game_seed(split, game), game % 2) for game in range(games)]
    for name in SEARCHES:
        report(name, "no-overkill", fixtures)


@app.command()
def tactician(
    opponents: Annotated[list[str] | None, typer.Argument()] = None,
    games: int = 50,
    split: Split = "test",
) -> None:
    """The tactician in random mixes; by default against each script and each search."""
    for opponent in opponents or SCRIPTS + SEARCHES:
        report("tactician", opponent, [mixed_fixture(split, game) for game in range(games)])


if __name__ == "__main__":
    app()
