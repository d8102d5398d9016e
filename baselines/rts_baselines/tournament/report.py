"""A tournament's standings as files: CSV, JSON, a heat map, and a page that needs no other file."""

import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path

import jinja2

from rts_baselines.csv_files import write_csv
from rts_baselines.tournament.records import Game
from rts_baselines.tournament.standings import Offence, Pairing, Standing, Standings
from rts_gym.files import write_atomically, write_json

PAGE_FILE, HEAT_MAP_FILE, SUMMARY_FILE = "report.html", "heat-map.svg", "tournament.json"
RATINGS_FILE, PAIRINGS_FILE = "ratings.csv", "cross-play.csv"
GAMES_FILE, FORFEITS_FILE = "games.csv", "forfeits.csv"
REPORT_FILES = (
    *(PAGE_FILE, HEAT_MAP_FILE, SUMMARY_FILE),
    *(RATINGS_FILE, PAIRINGS_FILE, GAMES_FILE, FORFEITS_FILE),
)
GAME_COLUMNS = ("seat_0", "seat_1", "game", "place", "seed", "winner", "cause", "ticks")

# Orange, white and blue, which stay apart in every common kind of colour blindness.
LOST, EVEN, WON = (222, 125, 45), (247, 247, 245), (86, 151, 209)
MAX_LABEL = 28  # letters of a name beside the heat map; its tooltips have all of it


def write_report(standings: Standings, folder: Path) -> None:
    write_json(folder / SUMMARY_FILE, standings.summary())
    write_csv(folder / RATINGS_FILE, Standing._fields, standings.ranking)
    write_csv(folder / PAIRINGS_FILE, Pairing._fields, standings.pairings)
    write_csv(folder / GAMES_FILE, GAME_COLUMNS, map(_game_row, standings.games))
    write_csv(folder / FORFEITS_FILE, Offence._fields, standings.offences)
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,  # names and tracebacks are users' text
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"shade": _shade, "label": _label, "width": _width}
    for name in (HEAT_MAP_FILE, PAGE_FILE):
        text = templates.get_template(name).render(
            standings=standings, offence_groups=list(_alike(standings.offences))
        )
        write_atomically(folder / name, text.encode())


def _game_row(game: Game) -> tuple[object, ...]:
    winner = None if game.winner is None else game.agents[game.winner]
    return *game.agents, game.number, game.place, game.seed, winner, game.cause, game.ticks


def _alike(offences: Sequence[Offence]) -> Iterator[list[Offence]]:
    """Those of one agent with one traceback together, as a bug strikes in game after game."""
    groups: dict[tuple[str, str], list[Offence]] = {}
    for offence in offences:
        groups.setdefault((offence.agent, offence.traceback), []).append(offence)
    return (groups[key] for key in sorted(groups))


def _shade(score: float) -> str:
    share = abs(2 * score - 1)
    ends = zip(EVEN, WON if score > 0.5 else LOST, strict=True)
    return "#" + bytes(round(even + share * (end - even)) for even, end in ends).hex()


def _label(name: str) -> str:
    half = MAX_LABEL // 2
    return name if len(name) <= MAX_LABEL else f"{name[:half]}…{name[1 - half :]}"


def _width(text: str) -> int:
    """In the letters of a fixed-width font."""
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)
