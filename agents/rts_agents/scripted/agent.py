"""A build order as an agent."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from rts_agents.scripted.build_order import BuildOrder, Program
from rts_agents.scripted.interpreter import PERIOD, Instruction, Script, run_scripts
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

    def program(self, rules: Rules) -> Program:
        try:
            return Program(self.order, rules)
        except ValueError as error:
            raise ValueError(f"{self.source}: {error}") from None

    def controller(self, games: Any, rules: Rules) -> Controller:
        return ScriptController(games, rules, [self])


def load_build_order(path: FilePath) -> ScriptedAgent:
    return ScriptedAgent(validated(BuildOrder, read_toml(path), path), path)


class ScriptController(Controller):
    """Plays the first build order, and the second from a script's `change_at`, if it has one."""

    def __init__(self, games: Any, rules: Rules, agents: Sequence[ScriptedAgent]) -> None:
        super().__init__(games, rules)
        self.programs = [agent.program(rules) for agent in agents]
        self.workers_fight = agents[0].order.workers_fight
        self.scripts = new_records(Script, len(games))
        self.length = sum(map(len, self.programs))
        self.instructions = new_records(Instruction, len(games) * self.length)  # game after game

    def start(self, index: int, seat: int, seed: int) -> None:
        super().start(index, seat, seed)
        self.scripts[index : index + 1].view(np.uint8)[:] = 0
        script, begin = self.scripts[index], index * self.length
        script.workers_fight = self.workers_fight
        script.program, script.next_program = begin, begin + len(self.programs[0])
        for program in self.programs:
            self.instructions[begin : begin + len(program)] = program.draw(seed)
            begin += len(program)

    def decide(self) -> None:
        run_scripts(self.games, self.seats, self.scripts, self.instructions)
