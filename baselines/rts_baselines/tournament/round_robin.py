"""Every agent against every other, on one list of games."""

import functools
import itertools
import sys
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from pathlib import Path

from rich.console import Console
from rich.progress import Progress

from rts_baselines.dependencies import are_unchanged, changed_between
from rts_baselines.folders import require_folder
from rts_baselines.journal import append_to_journal
from rts_baselines.matches import Fixture, choose_venue, schedule
from rts_baselines.tournament.entrants import find_entrants
from rts_baselines.tournament.journal import JOURNAL_FILE, open_journal
from rts_baselines.tournament.playing import Block, Contestant, admit, changed_midway, play_block
from rts_baselines.tournament.records import Game, Limits, Terms, places_digest
from rts_baselines.tournament.report import REPORT_FILES, write_report
from rts_baselines.tournament.standings import Standings
from rts_baselines.workers import as_finished, worker_count
from rts_gym.errors import InputError
from rts_gym.files import FilePath
from rts_gym.game.match import GAMES_AT_ONCE
from rts_gym.game.splits import Split

MAX_GAMES = 1_000_000  # in all
GAMES_APART_A_JOB = 4  # fewer than a batch: they are played one by one, and may wait out a clock

Key = tuple[tuple[str, str], tuple[str, str], int]  # a game's agents, versions and number
Schedule = Sequence[Fixture]


def play_tournament(
    agents: Sequence[FilePath],
    out: FilePath,
    *,
    maps: Sequence[str] | None = None,
    scenarios: Sequence[str] | None = None,
    games: int = 20,
    seed: int = 0,
    split: Split = "test",
    rules: FilePath | None = None,
    limits: Limits | None = None,
    force: bool = False,
    jobs: int = 1,
) -> Standings:
    """Play the games that the folder `out` lacks, `games` a pairing, and write the report there.

    `agents` are names, files, folders of agents or import paths. With `scenarios` they fight in the
    arena. `force` plays everything again. The results do not depend on `jobs`.
    """
    (venue, places), limits = choose_venue(maps, scenarios, rules), limits or Limits()
    terms, plan = Terms.of(venue, places, split, seed), schedule(places, games, split, seed)
    digests = {place: places_digest(venue, [place]) for place in places}
    entrants = find_entrants(agents, venue)
    _check_size(len(entrants), games, len(places))
    worker_count(jobs)  # refuses a bad number before anything is written
    contestants = [admit(entrant, venue, places, limits) for entrant in entrants]
    journal = _journal_in(Path(out), force)
    stored = open_journal(journal, terms, start_again=force)
    known = _by_key(game for game in stored if are_unchanged(game.files))
    for block in _blocks(contestants, plan, known):
        # Never journalled: the agent may load next time, once the library it lacks is installed.
        if forfeit := block.walkover():
            known |= _by_key(block.games([(forfeit, {})] * len(block.fixtures)))
    wanted = [_key(*seating, number) for seating, number in _seatings(contestants, plan)]
    play = functools.partial(play_block, venue, digests, limits)
    for played in _play(play, list(_blocks(contestants, plan, known)), len(wanted), jobs):
        append_to_journal(journal, played)
        known |= _by_key(played)
    if changed := changed_between(known[key].files for key in wanted):
        raise changed_midway(changed[0])
    players = [contestant.player for contestant in contestants]
    standings = Standings(terms, players, [known[key] for key in wanted])
    write_report(standings, Path(out))
    return standings


def _check_size(agents: int, games: int, places: int) -> None:
    if games % 2 or games < 2 * places:
        raise InputError(
            f"games must be even and at least {2 * places}, so that both agents have each seat "
            f"in each place, not {games}"
        )
    if (total := games * agents * (agents - 1) // 2) > MAX_GAMES:
        raise InputError(f"{total:,} games in all is over the limit of {MAX_GAMES:,}")


def _journal_in(folder: Path, force: bool) -> Path:
    journal = folder / JOURNAL_FILE
    for path in (folder / name for name in REPORT_FILES):
        if path.exists() and not (force or journal.exists()):
            raise InputError(f"{path} is no tournament's: choose another folder, or add --force")
    require_folder(folder)
    return journal


def _key(first: Contestant, second: Contestant, number: int) -> Key:
    return (first.player.name, second.player.name), (first.version, second.version), number


def _by_key(games: Iterable[Game]) -> dict[Key, Game]:
    return {(game.agents, game.versions, game.number): game for game in games}


def _seatings(
    contestants: Sequence[Contestant], plan: Schedule
) -> Iterator[tuple[tuple[Contestant, Contestant], int]]:
    """Every game's sides and number."""
    for one, other in itertools.combinations(contestants, 2):
        for number, (_, _, seat) in enumerate(plan):
            yield (other, one) if seat else (one, other), number


def _blocks(
    contestants: Sequence[Contestant], plan: Schedule, known: Container[Key]
) -> Iterator[Block]:
    """The games that are not known, cut up in a way that does not depend on the workers."""
    missing: dict[tuple[Contestant, Contestant], list[int]] = {}
    for sides, number in _seatings(contestants, plan):
        if _key(*sides, number) not in known:
            missing.setdefault(sides, []).append(number)
    for sides, numbers in missing.items():
        is_apart = any(side.entrant.runs_code for side in sides)
        size = GAMES_APART_A_JOB if is_apart else GAMES_AT_ONCE
        for start in range(0, len(numbers), size):
            share = numbers[start : start + size]
            yield Block(sides, {number: plan[number]._replace(seat=0) for number in share})


def _play(
    play: Callable[[Block], list[Game]], blocks: Sequence[Block], total: int, jobs: int
) -> Iterator[list[Game]]:
    missing = sum(len(block.fixtures) for block in blocks)
    if missing < total:
        print(f"{total - missing:,} of {total:,} games are already decided.", file=sys.stderr)
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        bar = progress.add_task("Playing", total=missing)
        for _, played in as_finished(play, blocks, jobs):
            yield played
            progress.advance(bar, len(played))
