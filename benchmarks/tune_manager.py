"""Tune one of the expert's openings by CMA-ES, against a pool of challengers.

    python benchmarks/tune_manager.py OPENING --minutes 10 [CHALLENGER ...]

The pool is the starting strategies of `rts-gym exploit`, those in benchmarks/challengers, and any
agents that are named. Opponents that win more are drawn more. The numbers file is rewritten after
each generation. Only training games are played.
"""

import itertools
import time
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import tomlkit
import typer
from cmaes import SepCMA

from rts_agents.advice import AdvisedAgent
from rts_agents.manager import Book, Team, load_book
from rts_agents.manager.macro import MACRO_OPENING, TeamAdviser
from rts_agents.manager.numbers import NUMBERS_FILE, Numbers
from rts_agents.strategies import StrategyAgent
from rts_baselines.exploit.scoring import score
from rts_baselines.exploit.scripts import STARTS_FILE
from rts_baselines.matches.fixtures import Fixture
from rts_baselines.workers import run_jobs
from rts_gym.files import read_toml, write_atomically
from rts_gym.game.splits import game_seed

CHALLENGERS = Path(__file__).with_name("challengers")
MAPS = ("small", "small", "medium", "large")
POPULATION, OPPONENTS_EACH, GAMES_EACH = 40, 4, 2
EASY_WEIGHT = 0.06  # of an opponent that never wins, beside 1 more for one that always does
DRIFT_COST = 0.3  # games are noisy, and numbers that matter little would else wander off
FIELDS = Numbers.model_json_schema()["properties"]
LOW, HIGH = (np.array([field[end] for field in FIELDS.values()]) for end in ("minimum", "maximum"))


def play(job: tuple[Book, list[tuple[Any, Any]]]) -> list[float]:
    book, pairings = job
    team = Team(book)
    is_macro = book.draw(0, 0)[0] == MACRO_OPENING
    agent = AdvisedAgent(TeamAdviser(team), "manager-macro") if is_macro else team
    return [score(agent, opponent, games) for opponent, games in pairings]


def some_games(random: np.random.Generator) -> list[Fixture]:
    numbers = random.integers(10**9, size=GAMES_EACH).tolist()
    return [Fixture(str(random.choice(MAPS)), game_seed("train", n), n % 2) for n in numbers]


def main(
    opening: str,
    challengers: Annotated[list[str] | None, typer.Argument()] = None,
    minutes: float = 10,
    step: float = 0.13,
    alone: Annotated[bool, typer.Option(help="Play only the agents that are named.")] = False,
    file: Path = NUMBERS_FILE,
    seed: int = 0,
    jobs: int = 2,
) -> None:
    book, random = load_book(file), np.random.default_rng(seed)
    start = np.array(list(book.openings[opening].model_dump().values()))
    scale = np.abs(start) + (HIGH - LOW) / 10
    pool: list[Any] = [StrategyAgent(*each) for each in read_toml(STARTS_FILE).items()]
    pool += [*map(str, sorted(CHALLENGERS.glob("*.toml"))), *(challengers or [])]
    pool = list(challengers or []) if alone else pool
    losses = np.full(len(pool), 0.3)
    optimiser = SepCMA(np.zeros(len(start)), step, seed=seed, population_size=POPULATION)

    def numbers_at(point: Any) -> dict[str, float]:
        values = np.clip(start + scale * point, LOW, HIGH)
        return {name: float(f"{value:.3g}") for name, value in zip(FIELDS, values, strict=True)}

    means: list[Any] = []
    deadline = time.monotonic() + 60 * minutes
    for generation in itertools.takewhile(lambda _: time.monotonic() < deadline, itertools.count()):
        odds = losses + EASY_WEIGHT
        drawn = random.choice(len(pool), OPPONENTS_EACH, replace=False, p=odds / odds.sum())
        pairings = [(pool[each], some_games(random)) for each in drawn]
        points = [optimiser.ask() for _ in range(POPULATION)]
        books = [book.changed({opening: 1}, **numbers_at(point)) for point in points]
        scores = np.array(run_jobs(play, [(each, pairings) for each in books], jobs))
        costs = DRIFT_COST * np.square(points).sum(axis=1) - scores.mean(axis=1)
        optimiser.tell(list(zip(points, costs, strict=True)))
        means.append(optimiser.mean.copy())
        losses[drawn] = (losses[drawn] + np.clip(1.25 - scores.mean(axis=0), 0, 1)) / 2
        names = [Path(getattr(pool[each], "name", pool[each])).stem for each in drawn]
        print(generation, dict(zip(names, scores.mean(axis=0).round(2).tolist(), strict=True)))
        save(file, opening, numbers_at(np.mean(means[len(means) // 2 :], axis=0)))


def save(file: Path, opening: str, numbers: dict[str, float]) -> None:
    """The first opening's numbers are the usual ones, and the others list where they differ."""
    document: Any = tomlkit.parse(file.read_text())
    if opening == next(iter(document["openings"])):
        document["numbers"].update(numbers)
    else:
        document["openings"][opening]["numbers"] = numbers
    write_atomically(file, tomlkit.dumps(document).encode())


if __name__ == "__main__":
    typer.run(main)
