"""The root of the active tree, and the decision cycle."""

from collections.abc import Iterable
from dataclasses import dataclass
from random import Random

from rts_agents.planner.manager import Manager
from rts_agents.planner.memory import Memory
from rts_agents.planner.steps import MOVED, WAITING, Step, Subgoal, tagged
from rts_gym.errors import InputError

# Only goals that spawn one another without ever waiting come near this.
MAX_SPAWNS_PER_CYCLE = 10_000


@dataclass(eq=False)
class _Line:
    """A daemon or a spawned step, with everything under it."""

    step: Step
    priority: int
    is_daemon: bool


def _by_priority(lines: list[_Line]) -> list[_Line]:
    return sorted(lines, key=lambda line: -line.priority)


class Planner[View]:
    """Runs managers over one working memory. Between cycles it can be copied and pickled."""

    def __init__(self, managers: Iterable[Manager[View]], *, seed: int = 0) -> None:
        self.managers = tuple(managers)
        self.memory = Memory()
        self.random = Random(seed)
        self.cycles = 0
        self._lines: list[_Line] = []
        self._spawned: list[_Line] = []  # not yet among the lines
        for manager in self.managers:
            self._adopt(manager)
        self._lines = _by_priority(self._lines)

    def _adopt(self, manager: Manager[View]) -> None:
        if hasattr(manager, "memory"):
            raise InputError(f"this {type(manager).__name__} already runs in a planner")
        manager.memory = self.memory
        manager.cycle_number = self.cycles
        for name, priority in manager.daemon_priorities.items():
            self._lines.append(_Line(Subgoal(getattr(manager, name)), priority, is_daemon=True))

    def spawn(self, step: Step, *, priority: int = 0) -> None:
        """Start a line that is dropped when its step ends."""
        self._spawned.append(_Line(step, priority, is_daemon=False))

    def cycle(self, view: View) -> None:
        """Run all that can run, in priority order, until every line waits or has ended."""
        self.cycles += 1
        for manager in self.managers:
            manager.view = view
            manager.cycle_number = self.cycles
        lines, moved, spawns = self._lines, True, 0
        # What one line does may wake a line that has had its turn, hence the repeated sweeps.
        while moved:
            if self._spawned:
                spawns += len(self._spawned)
                lines = _by_priority(lines + self._admit_spawned())
            if spawns > MAX_SPAWNS_PER_CYCLE:
                raise RuntimeError(
                    f"goals keep spawning without waiting: {lines[-1].step.outline()}"
                )
            lines, moved = self._sweep(lines)

    def _admit_spawned(self) -> list[_Line]:
        spawned, self._spawned = self._spawned, []
        self._lines = _by_priority(self._lines + spawned)
        return spawned

    def _sweep(self, lines: list[_Line]) -> tuple[list[_Line], bool]:
        """Run each line as far as it goes. Return those that wait, and whether any moved."""
        waiting, moved = [], False
        for line in lines:
            while (status := line.step.advance(self)) is MOVED:
                moved = True
            if status is WAITING:
                waiting.append(line)
                continue
            moved = True
            if not line.is_daemon:
                self._lines = [other for other in self._lines if other is not line]
        return waiting, moved

    def tree(self) -> str:
        """The active tree, in the order in which its lines run."""
        rows = []
        for line in self._lines:
            kind = "daemon" if line.is_daemon else "spawned"
            rows += tagged(line.step, f"{kind}, priority {line.priority}")
        return "\n".join(rows)

    def goals_of(self, manager: Manager[View]) -> list[str]:
        """Its daemons' goals that are under way, each with the step that it has reached."""
        goals = (line.step for line in self._lines if isinstance(line.step, Subgoal))
        return [
            f"{goal.method.__name__}: {goal.body.outline()[-1].strip()}"
            for goal in goals
            if goal.manager is manager and goal.body is not None
        ]

    def decisions(self) -> str:
        """Each manager's latest notes."""
        rows = []
        for manager in self.managers:
            rows.append(type(manager).__name__)
            rows += [f"  cycle {cycle}: {decision}" for cycle, decision in manager.notes]
        return "\n".join(rows)
