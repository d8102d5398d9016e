"""The commands that teach a case base, and rerun the case-based reasoning paper's experiments."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from rich.console import Group
from typer import Option

from rts_baselines.cli.options import Force, Jobs, Json, SplitName, show
from rts_baselines.folders import make_room
from rts_baselines.tables import percent, table
from rts_gym.files import validated

FIGHTS = 20_000

Fights = Annotated[int, Option(min=1, max=10**8, help="Of search, after each step's new cases.")]
Row = dict[str, Any]


def teach(
    out: Annotated[Path, Option(help="The TOML file to write.")],
    scenario: Annotated[str, Option(help="A name, or armies as text.")] = "heroes-14",
    opponent: Annotated[str, Option(help="One of the arena's scripts.")] = "computer",
    cases: Annotated[int, Option(min=1, max=100, help="In all.")] = 25,
    fights: Fights = FIGHTS,
    matching: Annotated[
        str, Option(help="sorted, similar, committed, reversed or steady.")
    ] = "steady",
    formation: Annotated[bool, Option(help="Measure places from the formation.")] = True,
    activity: Annotated[bool, Option(help="Compare activity, and let runners go.")] = True,
    seed: Annotated[int, Option(help="Of the teacher.")] = 0,
    force: Force = False,
) -> None:
    """Teach a case base for the arena's cbr. The defaults make the shipped one."""
    from rts_agents.micro.cases import save_cases
    from rts_agents.micro.cases.teacher import Course, Teacher, steps

    settings = {"matching": matching, "formation": formation, "activity": activity}
    given = {"scenario": scenario, "opponent": opponent, "settings": settings, "seed": seed}
    teacher = Teacher(validated(Course, given, "options"))
    make_room([out], force)
    for added in steps(cases):
        print(f"{len(teacher.teach(added, fights).cases)} of {cases} cases", file=sys.stderr)
    origin = (
        f"Made by the automatic teacher, not by a person: rts-gym teach --scenario {scenario!r} "
        f"--opponent {opponent} --cases {cases} --fights {fights} --seed {seed}"
    )
    save_cases(teacher.base.model_copy(update={"origin": origin}), out)


def reproduce_cases(
    games: Annotated[int, Option(min=1, max=100_000, help="Games in each test.")] = 200,
    fights: Fights = FIGHTS,
    teachers: Annotated[int, Option(min=1, help="For each matching and remedy.")] = 1,
    split: SplitName = "test",
    jobs: Jobs = 1,
    as_json: Json = False,
) -> None:
    """Szczepanski and Aamodt: the training table, the matchings, and the remedies."""
    from rts_baselines.reproduce import cases

    terms = cases.Terms(games, fights, teachers, split, jobs)
    print("Teaching a base.", file=sys.stderr)
    base, training = cases.training(terms)
    data: dict[str, Any] = {"training": training}
    parts: dict[str, Callable[[], list[Row]]] = {
        "controls": lambda: cases.controls(base, terms),
        "strangers": lambda: cases.strangers(base, terms),
        "matchings": lambda: cases.matchings(terms),
        "remedies": lambda: cases.remedies(terms),
    }
    for name, part in parts.items():
        print(f"Playing the {name}.", file=sys.stderr)
        data[name] = part()
    tables = Group(
        f"heroes-14 against computer unless stated: {games} {split} games a test. Lost and killed "
        "are mean units; in brackets, 95% intervals.",
        *_section("Table 1: the test after each step of teaching", training, _step),
        "The paper then won 10 games of 10, losing 2.5 units.",
        *_section("Do the cases matter?", data["controls"], lambda row: {"Base": row["base"]}),
        *_section("Untaught", data["strangers"], lambda row: {"Against": row["against"]}),
        *_section(
            f"heroes-5: cases needed for {cases.ENOUGH_WINS:.0%} wins, by teacher (-: over "
            f"{cases.MOST_CASES}). The paper's best was reversed.",
            data["matchings"],
            _matching,
        ),
        *_section(
            f"Remedies, with {sum(cases.REMEDY_STEPS)} cases. Also the units lost to a runner, "
            f"{cases.RUNNER}, and those lost to computer by each teacher's base.",
            data["remedies"],
            _remedy,
        ),
    )
    show(terms._asdict() | data, tables, as_json)


def _section(title: str, rows: list[Row], first_cells: Callable[[Row], Row]) -> list[Any]:
    cells = [first_cells(row) | _result(row) for row in rows]
    return ["", title, "", table(list(cells[0]), (list(row.values()) for row in cells))]


def _result(row: Row) -> Row:
    return {
        "Win rate": percent(row["wins"] / row["games"], row["interval"]),
        "Lost": f"{row['units_lost']:.2f}",
        "Killed": f"{row['units_killed']:.1f}",
    }


def _step(row: Row) -> Row:
    paper = {"Paper: lost": row["paper_lost"], "Paper: killed": row["paper_killed"]}
    return {"Cases added": row["cases_added"]} | paper


def _matching(row: Row) -> Row:
    needed = ", ".join(str(count or "-") for count in row["cases"])
    return {"Matching": row["matching"], "Cases": needed}


def _remedy(row: Row) -> Row:
    names = row["remedies"]
    return {
        "Remedy": "all" if len(names) > 1 else "".join(names) or "none",
        "Swaps/s": f"{row['swaps_a_second']:.2f}",
        "To runner": f"{row['against_runner']['units_lost']:.2f}",
        "By teacher": ", ".join(f"{lost:.1f}" for lost in row["units_lost_by_teacher"]),
    }
