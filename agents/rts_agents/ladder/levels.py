"""The levels, as ladder.toml describes them."""

from pathlib import Path
from typing import Any

from rts_agents.ladder.mixture import Mixture
from rts_agents.manager import Team, shipped_book
from rts_agents.strategies import StrategyAgent
from rts_gym.files import read_toml

_FILE = read_toml(Path(__file__).with_name("ladder.toml"))


def _member(name: str, level: dict[str, Any]) -> Any:
    if name in _FILE["strategies"]:
        return StrategyAgent(name, level["numbers"] | _FILE["strategies"][name])
    weights = None if name == "manager" else {name: 1}
    return Team(shipped_book().changed(weights, **level["numbers"]))


def _level(number: int, level: dict[str, Any]) -> Mixture:
    members, held_out = (
        [_member(name, level) for name in level[key]] for key in ("members", "held_out")
    )
    return Mixture(f"level-{number}", members, held_out)


LEVELS = tuple(_level(number, level) for number, level in enumerate(_FILE["levels"], start=1))
ladder = Mixture("ladder", LEVELS)
