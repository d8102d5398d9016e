"""A build order as an agent."""

from pathlib import Path
from typing import Any

import numpy as np

from rts_agents.scripted.build_order import BuildOrder, assemble
from rts_agents.scripted.interpreter import PERIOD, Script, run_scripts
from rts_gym.compiled import new_records
from rts_gym.files import FilePath, read_toml, validated
from rts_gym.game.agents import Agent, Controller
from rts_gym.rules import Rules


class ScriptedAgent(Agent):
    """Like Wargus's computer players, it sees through fog and its soldiers react from further."""

    vision = "all"
    period = PERIOD

    def __init__(self, order: BuildOrder, source: FilePath) -> None:
        self.order = order
        self.source = source
        self.name = Path(source).stem

    def controller(self, games: Any, rules: Rules) -> Controller:
        try:
            program = assemble(self.order, rules)
        except ValueError as error:
            raise ValueError(f"{self.source}: {error}") from None
        return _ScriptController(games, rules, program, self.order.workers_fight)


def load_build_order(path: FilePath) -> ScriptedAgent:
    return ScriptedAgent(validated(BuildOrder, read_toml(path), path), path)


class _ScriptController(Controller):
    def __init__(self, games: Any, rules: Rules, program: Any, workers_fight: bool) -> None:
        super().__init__(games, rules)
        self.program = program
        self.workers_fight = workers_fight
        self.scripts = new_records(Script, len(games))

    def start(self, index: int, seat: int, seed: int) -> None:
        super().start(index, seat, seed)
        self.scripts[index : index + 1].view(np.uint8)[:] = 0
        self.scripts[index].workers_fight = self.workers_fight

    def decide(self) -> None:
        run_scripts(self.games, self.seats, self.scripts, self.program)
