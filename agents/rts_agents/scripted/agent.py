"""A build order as an agent."""

import functools
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from rts_agents.scripted.build_order import BuildOrder, Program
from rts_agents.scripted.interpreter import PERIOD, Instruction, Script, run_scripts
from rts_gym.compiled import new_records
from rts_gym.files import FilePath, blaming, read_toml, validated
from rts_gym.game.agents import Agent, Controller
from rts_gym.rules import Rules

ORDERS_FOLDER = Path(__file__).with_name("orders")


class ScriptedAgent(Agent):
    """Like Wargus's computer players, it sees through fog and its soldiers react from further."""

    vision = "all"
    period = PERIOD
    thread_safe = True

    def __init__(self, order: BuildOrder, source: FilePath) -> None:
        self.order = order
        self.source = source
        self.name = Path(source).stem

    @property
    def description(self) -> str:
        return self.order.description

    def program(self, rules: Rules) -> Program:
        with blaming(self.source):
            return Program(self.order, rules)

    def controller(self, games: Any, rules: Rules) -> Controller:
        return ScriptController(games, rules, [self])


def load_build_order(path: FilePath) -> ScriptedAgent:
    return ScriptedAgent(validated(BuildOrder, read_toml(path), path), path)


@functools.cache
def built_in_orders() -> dict[str, ScriptedAgent]:
    """Every build order that comes with the package, under the name of its file."""
    return {path.stem: load_build_order(path) for path in sorted(ORDERS_FOLDER.glob("*.toml"))}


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
