"""The commands that learn a fuzzy measure, and rerun the fuzzy-integral paper's experiments."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from rich.console import Group
from typer import Option

from rts_baselines.cli.options import (
    Force,
    Jobs,
    Json,
    SplitName,
    show,
)
from rts_baselines.folders import make_room
from rts_baselines.tables import percent, table
from rts_gym.errors import InputError
from rts_gym.extras import require_extra
from rts_gym.files import validated

if TYPE_CHECKING:
    from rts_agents.micro.fuzzy.learning import Learned

SHIPPED_BATTLES = 5000
PLOT_FILES = ("fuzzy-fitness.png", "fuzzy-wins.png")
PREDICTORS = {"genetic": "Genetic", "least_squares": "Least squares", "constant": "Constant"}

Population = Annotated[int, Option(help="Of the genetic algorithm.")]
Generations = Annotated[int, Option(help="Of the genetic algorithm.")]


def learn_measure(
    out: Annotated[Path, Option(help="The JSON file to write.")],
    battles: Annotated[
        Path | None, Option(help="Your own battles, as CSV.", show_default="simulated ones")
    ] = None,
    simulate: Annotated[
        int | None, Option(help="Battles to simulate.", show_default=str(SHIPPED_BATTLES))
    ] = None,
    integral: Annotated[
        Literal["choquet", "max", "mean", "order"], Option(help="The paper's is order.")
    ] = "choquet",
    hp_exponent: Annotated[
        float, Option(help="A unit counts (hp / max_hp) to this power. The paper's is 1.")
    ] = 0.35,
    population: Population = 1000,
    generations: Generations = 500,
    seed: Annotated[int, Option(help="Of the genetic algorithm and the held-out battles.")] = 0,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Learn a fuzzy measure for the arena's searches. The defaults make the shipped one."""
    from rts_agents.micro.fuzzy import learning
    from rts_agents.micro.fuzzy.battle_files import read_battles
    from rts_agents.micro.fuzzy.battles import simulate_battles
    from rts_gym.files import write_json

    given = {"integral": integral, "hp_exponent": hp_exponent, "seed": seed}
    given |= {"population": population, "generations": generations}
    lesson = validated(learning.Lesson, given, "options")
    if battles and simulate is not None:
        raise InputError("give --battles or --simulate, not both")
    make_room([out], force)
    count = SHIPPED_BATTLES if simulate is None else simulate
    fought = read_battles(battles) if battles else simulate_battles(count)
    learned = learning.learn_measure(fought, lesson)
    write_json(out, learned.measure.model_dump())
    if learned.unseen_sets:
        print(
            f"warning: no battle bears on {learned.unseen_sets} of the 255 sets of types, "
            "so their values are random",
            file=sys.stderr,
        )
    fits = [_fit_data(learned)]
    show(fits[0], _fitness_table(fits, fought.count), as_json)


def reproduce_fuzzy(
    games: Annotated[int, Option(min=1, max=100_000, help="Games in each cell.")] = 60,
    work: Annotated[int, Option(min=1, max=10**12, help="For a decision, each side.")] = 300_000,
    playout_frames: Annotated[int, Option(min=0, max=10**6, help="The cap, each side.")] = 96,
    measure: Annotated[
        Path | None, Option(help="To play beside the paper's.", show_default="the shipped one")
    ] = None,
    population: Population = 1000,
    generations: Generations = 500,
    plots: Annotated[Path | None, Option(help="A folder to draw two plots in.")] = None,
    force: Force = False,
    split: SplitName = "test",
    jobs: Jobs = 1,
    as_json: Json = False,
) -> None:
    """Fuzzy integrals: their fitness, and fuzzy against LTD2 under each search."""
    from rts_agents.micro.fuzzy import load_measure
    from rts_agents.micro.fuzzy.battles import simulate_battles
    from rts_agents.micro.fuzzy.genetic import Breeding
    from rts_baselines.reproduce import fuzzy

    given = {"population": population, "generations": generations}
    breeding, chosen = validated(Breeding, given, "options"), load_measure(measure)
    if plots:
        require_extra("train", "matplotlib", "plotting")
        make_room((plots / name for name in PLOT_FILES), force)
    terms = fuzzy.Terms(games, split, work, playout_frames)
    print("Learning a measure for each integral.", file=sys.stderr)
    learned = fuzzy.learn_each_integral(simulate_battles(fuzzy.BATTLES), breeding)
    measures = {"paper": learned["order"].measure, "yours" if measure else "shipped": chosen}
    fits, cells = list(map(_fit_data, learned.values())), []
    for name, each in measures.items():
        print(f"Playing the measure {name!r} against LTD2.", file=sys.stderr)
        cells += [
            {"measure": name, "search": search, "types": types} | match.summary()
            for search, types, match in fuzzy.against_ltd2(each, terms, jobs)
        ]
    tables = Group(
        _fitness_table(fits, fuzzy.BATTLES),
        "The paper's best is 0.88, by the order-based integral, on replays.",
        "",
        f"Fuzzy against LTD2: {games} {split} games a cell, work {work:,}, playouts of "
        f"{playout_frames} frames",
        "",
        table(["Measure", "Search", "Types", "W-D-L", "Win rate"], map(_cell_row, cells)),
        "The paper has over 50% in every cell. In brackets: 95% intervals.",
    )
    show(terms._asdict() | {"fitness": fits, "win_rates": cells}, tables, as_json)
    if plots:
        from rts_baselines.reproduce.fuzzy_plots import draw_fitness, draw_win_rates

        draw_fitness(fits, plots / PLOT_FILES[0])
        draw_win_rates(cells, plots / PLOT_FILES[1])


def _fit_data(learned: Learned) -> dict[str, Any]:
    fits = {key: fit._asdict() if (fit := getattr(learned, key)) else None for key in PREDICTORS}
    return {"integral": learned.measure.integral, **fits, "curve": learned.curve}


def _fitness_table(fits: list[dict[str, Any]], battles: int) -> Group:
    pair = "{training:.4f} / {held_out:.4f}"
    rows = (
        [fit["integral"], *(pair.format(**fit[key]) if fit[key] else "-" for key in PREDICTORS)]
        for fit in fits
    )
    title = f"Fitness on {battles:,} battles: four fifths learned from / one fifth held out"
    return Group(title, "", table(["Integral", *PREDICTORS.values()], rows))


def _cell_row(cell: dict[str, Any]) -> list[object]:
    return [
        cell["measure"],
        cell["search"],
        cell["types"] or "all",
        "{wins}-{draws}-{losses}".format(**cell),
        percent(cell["win_rate"], cell["interval"]),
    ]
