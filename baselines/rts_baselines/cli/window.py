"""The commands with a window: watch and play."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Option

from rts_baselines.cli.options import (
    AGENT_HELP,
    Force,
    RulesPath,
    SplitName,
    check_agents,
)
from rts_baselines.folders import make_room
from rts_gym.errors import InputError
from rts_gym.screens import require_display

if TYPE_CHECKING:
    from rts_baselines.window.footage import Footage

WATCH_ADVICE = "Write a video with --out game.mp4, or set DISPLAY (ssh -X does)."
PLAY_ADVICE = "Play on a desktop, or set DISPLAY (ssh -X does)."
VIEWS = {"all": None, "blue": 0, "red": 1}

Map = Annotated[str | None, Option("--map", help="A map's name or file.", show_default="medium")]
Arena = Annotated[
    str | None, Option(help='Fight in the arena: a scenario, or armies such as "marine:5".')
]
Save = Annotated[Path | None, Option(help="A file for the replay.")]
Size = Annotated[str, Option(help="Pixels, as WIDTHxHEIGHT.")]


def watch(
    a: Annotated[str, Argument(help=f"A replay file alone, or an agent. {AGENT_HELP}")],
    b: Annotated[str | None, Argument(help="Its opponent.")] = None,
    game_map: Map = None,
    arena: Arena = None,
    seed: Annotated[int, Option(min=0, max=2**40, help="As in match.")] = 0,
    game: Annotated[int, Option(min=0, max=99_999, help="Which game of that match, from 0.")] = 0,
    split: SplitName = "test",
    rules: RulesPath = None,
    view: Annotated[Literal["all", "blue", "red"], Option(help="Whose knowledge.")] = "all",
    zoom: Annotated[
        int | None, Option(min=6, max=48, help="Follow the action, at so many pixels a tile.")
    ] = None,
    speed: Annotated[
        float | None,
        Option(min=0.25, max=64, help="Times the game's own pace.", show_default="8; 1 in arenas"),
    ] = None,
    start: Annotated[str, Option(help="A time on the game's clock, as MM:SS.")] = "0:00",
    end: Annotated[str | None, Option(help="Where a video ends, likewise.")] = None,
    size: Size = "1280x800",
    out: Annotated[Path | None, Option(help="Write an .mp4 or a .gif; needs no display.")] = None,
    fps: Annotated[int, Option(min=1, max=60, help="A video's frames a second.")] = 20,
    save: Save = None,
    force: Force = False,
) -> None:
    """Watch A play B, or a replay, in a window or as a video."""
    from rts_baselines.window.watch import WatchScreen
    from rts_gym.replays import save_replay
    from rts_gym.view.video import check_video

    pixels, first, last = _size(size), _seconds(start), _seconds(end) if end else None
    if out:
        check_video(out)
    else:
        require_display(WATCH_ADVICE)
    if last is not None and (last <= first or not out):
        raise InputError("--end needs --out, and a time after --start")
    make_room(filter(None, (out, save)), force)
    footage = _footage(a, b, game_map, arena, (game + 1, split, seed), rules)
    if save:
        save_replay(footage.replay, save)
    ticks, per_second = footage.replay.ticks, footage.ticks_per_second
    if first * per_second > ticks:
        raise InputError(f"--start is after the end, which comes after {ticks // per_second} s")
    speed = speed or (8 if footage.replay.kind == "game" else 1)
    screen = WatchScreen(footage, pixels, speed, VIEWS[view], zoom)
    screen.seek(first * per_second)
    if out:
        screen.export(out, fps, ticks if last is None else min(last * per_second, ticks))
        print(f"{footage.result}. The video is {out}.")
    else:
        screen.run("rts-gym: {} against {}".format(*footage.names), WATCH_ADVICE)


def play(
    opponent: Annotated[
        str | None,
        Argument(help=AGENT_HELP, show_default="soldiers-rush; computer in arenas"),
    ] = None,
    game_map: Map = None,
    arena: Arena = None,
    helpers: Annotated[
        list[str] | None,
        Option("--helper", help="recon, strategy, tactics, production, income or all; repeat it."),
    ] = None,
    assist: Annotated[
        bool, Option("--assist", help="In the arena, cbr has the units that you do not select.")
    ] = False,
    teach: Annotated[
        bool, Option("--teach", help="In the arena, correct cbr and save your orders as cases.")
    ] = False,
    cases: Annotated[
        Path | None,
        Option(help="cbr's cases.", show_default="the shipped ones; cases.toml with --teach"),
    ] = None,
    patience: Annotated[
        float, Option(min=0, max=3600, help="Seconds that a helper leaves a unit to your order.")
    ] = 5,
    seed: Annotated[int, Option(min=0, help="Picks the map, or the armies' places.")] = 0,
    rules: RulesPath = None,
    speed: Annotated[float, Option(min=0.25, max=64, help="Times the game's own pace.")] = 1,
    size: Size = "1280x800",
    save: Save = None,
    force: Force = False,
) -> None:
    """Play the full game or a fight against any agent. F1 shows the controls."""
    from rts_baselines.window.helpers import ROLES
    from rts_baselines.window.play_fight import FightScreen, Mode
    from rts_baselines.window.play_game import GameScreen
    from rts_gym.game.splits import game_seed
    from rts_gym.replays import save_replay

    arena = arena or ("heroes-14" if assist or teach else None)
    if arena and (game_map or helpers):
        raise InputError("--map and --helper are for the full game, and not for the arena")
    if (assist and teach) or (cases and not assist and not teach):
        raise InputError("give --assist or --teach, not both; --cases needs one of them")
    opponent, pixels = opponent or ("computer" if arena else "soldiers-rush"), _size(size)
    require_display(PLAY_ADVICE)
    check_agents(opponent, in_arena=bool(arena))
    make_room(filter(None, [save]), force)
    terms: dict[str, Any] = {"size": pixels, "patience": patience, "speed": speed}
    seed = game_seed("train", seed)
    screen: FightScreen | GameScreen
    if arena:
        mode: Mode = "teach" if teach else "assist" if assist else "alone"
        if teach:
            cases = cases or Path("cases.toml")
            make_room(filter(None, [cases, save]), force=True)  # the cases are added to
        screen = FightScreen(opponent, arena, seed, units=rules, mode=mode, cases=cases, **terms)
    else:
        roles = [role for name in helpers or () for role in (ROLES if name == "all" else [name])]
        place = game_map or "medium"
        screen = GameScreen(opponent, place, seed, rules=rules, helpers=roles, **terms)
    try:
        screen.run(f"rts-gym: you against {opponent}", PLAY_ADVICE)
    finally:
        if save:
            save_replay(screen.replay(), save)
    print(f"{screen.outcome or 'unfinished'} after {screen.tick // screen.ticks_per_second} s")


def _footage(
    a: str,
    b: str | None,
    game_map: str | None,
    arena: str | None,
    match: tuple[int, SplitName, int],
    rules: Path | None,
) -> Footage:
    from rts_baselines.matches import choose_venue, schedule
    from rts_baselines.window.footage import Footage, film_fight, film_game
    from rts_gym.replays import open_replay

    if b is None:
        if not Path(a).is_file():
            raise InputError(f"there is no replay file {a!r}; to watch an agent, name two")
        if game_map or arena or rules:
            raise InputError("a replay brings its own map, scenario and rules")
        return Footage(open_replay(a))
    maps, scenarios = (None if place is None else [place] for place in (game_map, arena))
    venue, places = choose_venue(maps, scenarios, rules)
    check_agents(a, b, in_arena=bool(scenarios))
    film = film_fight if scenarios else film_game
    return film(a, b, schedule(places, *match)[-1], venue.rules)


def _size(text: str) -> tuple[int, int]:
    from rts_baselines.window.screen import SMALLEST_SIZE

    found = re.fullmatch(r"(\d{1,4})x(\d{1,4})", text.lower())
    if not found or int(found[1]) < SMALLEST_SIZE[0] or int(found[2]) < SMALLEST_SIZE[1]:
        least = "{}x{}".format(*SMALLEST_SIZE)
        raise InputError(f"--size takes WIDTHxHEIGHT, from {least} up, not {text!r}")
    return int(found[1]) // 2 * 2, int(found[2]) // 2 * 2  # an .mp4 has even sides


def _seconds(text: str) -> int:
    if not (found := re.fullmatch(r"(\d{1,5}):([0-5]\d)", text)):
        raise InputError(f"a time is MM:SS, such as 12:30, not {text!r}")
    return 60 * int(found[1]) + int(found[2])
