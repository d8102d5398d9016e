"""Play each rush against weak opponents, on validation games.

python benchmarks/rushes.py --games 100 [--map small --map my.map]
"""

import statistics
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from rts_gym.game.match import Fixture, play
from rts_gym.game.splits import game_seed
from rts_gym.rules.tables import TICKS_PER_SECOND

RUSHES = "soldiers-rush", "knights-rush", "knights-rush-2004"
VICTIMS = "passive", "random", Path(__file__).with_name("footman-raid.toml")
LAND_MAPS = "small", "medium", "large"


def summary(rush: str, victim: str | Path, map_name: str, games: int) -> str:
    """Wins, draws and losses, and the median time at which the first wave left."""
    fixtures = [Fixture(map_name, game_seed("validation", n), n % 2) for n in range(games)]
    records = play(rush, victim, fixtures)
    counts = Counter(record.outcome for record in records)
    ticks = statistics.median([record.first_attack_tick or record.ticks for record in records])
    minutes, seconds = divmod(round(ticks / TICKS_PER_SECOND), 60)
    return f"{counts['win']}-{counts['draw']}-{counts['loss']} ({minutes}:{seconds:02})"


def main(games: int = 100, maps: Annotated[list[str] | None, typer.Option("--map")] = None) -> None:
    print("| Rush | Map |", " | ".join(Path(victim).stem for victim in VICTIMS), "|")
    print("|---" * (2 + len(VICTIMS)) + "|")
    for rush in RUSHES:
        for map_name in maps or LAND_MAPS:
            cells = [summary(rush, victim, map_name, games) for victim in VICTIMS]
            print(f"| `{rush}` | {Path(map_name).name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    typer.run(main)
