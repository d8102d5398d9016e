"""The steps that behaviours are made of, which are also the nodes of the active tree.

A step keeps its place in plain attributes and refers to code only by methods that pickle can find
by name, so a running tree can be copied. Having a place, a step serves once: make a new one for
each use.
"""

from collections.abc import Callable, Sequence
from enum import Enum
from typing import TYPE_CHECKING, Any

from rts_agents.planner.manager import Manager
from rts_agents.planner.memory import Memory

if TYPE_CHECKING:
    from rts_agents.planner.planner import Planner


class Status(Enum):
    WAITING = "nothing can run now"
    MOVED = "something ran, and more may follow"
    SUCCEEDED = "ended well"
    FAILED = "ended badly"


# Globals are read several times faster than an enum's attributes.
WAITING, MOVED, SUCCEEDED, FAILED = Status


class Step:
    """Anything that a behaviour can do. Each modifier wraps all that is written before it."""

    def advance(self, planner: Planner[Any]) -> Status:
        """Run at most one act, so that the conditions watched above are tested between acts."""
        raise NotImplementedError

    def outline(self) -> list[str]:
        """This step and what is active under it, as indented lines."""
        raise NotImplementedError

    def until[*Args](self, condition: Callable[[*Args], bool], *args: *Args) -> Step:
        """Success test: drop the step and succeed as soon as the condition holds."""
        return _SuccessTest(self, condition, args)

    def as_long_as[*Args](self, condition: Callable[[*Args], bool], *args: *Args) -> Step:
        """Context condition: drop the step and fail as soon as the condition does not hold."""
        return _ContextCondition(self, condition, args)

    def ignore_failure(self) -> Step:
        return _IgnoreFailure(self)


class _Call(Step):
    """A step that calls a method of a manager or of the memory."""

    def __init__(self, method: Any, *args: Any) -> None:
        owner = getattr(method, "__self__", None)
        # A copy would share a lambda with the original, and look super().name up as self.name.
        if not isinstance(owner, _OWNERS) or getattr(owner, method.__name__, None) != method:
            raise TypeError(f"a step takes self.method or self.memory.method, not {method!r}")
        self.method = method
        self.args = args

    def call_text(self) -> str:
        args = (arg.__name__ if isinstance(arg, type) else repr(arg) for arg in self.args)
        return f"{self.method.__name__}({', '.join(args)})"


_OWNERS = (Manager, Memory)


class Act(_Call):
    """Call a method that changes the game or the memory. Fails if that returns False."""

    if TYPE_CHECKING:

        def __init__[*Args](self, method: Callable[[*Args], bool | None], *args: *Args) -> None: ...

    def advance(self, planner: Planner[Any]) -> Status:
        result = self.method(*self.args)
        return SUCCEEDED if result is None or result else FAILED

    def outline(self) -> list[str]:
        return [f"act {self.call_text()}"]


class Wait(_Call):
    """Succeed once a condition holds."""

    if TYPE_CHECKING:

        def __init__[*Args](self, condition: Callable[[*Args], bool], *args: *Args) -> None: ...

    def advance(self, planner: Planner[Any]) -> Status:
        return SUCCEEDED if self.method(*self.args) else WAITING

    def outline(self) -> list[str]:
        return [f"wait for {self.call_text()}"]


class Subgoal(_Call):
    """Try a behaviour and its alternatives until one succeeds. Fails when none is left."""

    def __init__[*Args](self, behaviour: Callable[[*Args], Step | None], *args: *Args) -> None:
        super().__init__(behaviour, *args)
        self.manager: Manager[Any] = self.method.__self__
        self.chosen: str = self.method.__name__
        self.ranks = self.manager.ranked_behaviours.get(self.chosen)
        self.body: Step | None = None
        self.failed: tuple[str, ...] = ()

    def persistent(self) -> Step:
        """Never end: whenever the goal succeeds or fails, restart it in the next cycle."""
        return _Persistent(self)

    def advance(self, planner: Planner[Any]) -> Status:
        body = self.body
        if body is None:
            body = self._choose(self.ranks, planner) if self.ranks else self.method(*self.args)
            if body is None:
                self.failed = ()
                return FAILED
            self.body = body
        status = body.advance(planner)
        if status is WAITING or status is MOVED:
            return status
        if status is FAILED and self.ranks:
            self.body, self.failed = None, (*self.failed, self.chosen)
            return MOVED
        self.body, self.failed = None, ()  # ready to be restarted
        return status

    def _choose(self, ranks: list[list[str]], planner: Planner[Any]) -> Step | None:
        for tied in ranks:
            for name in planner.random.sample(tied, len(tied)) if len(tied) > 1 else tied:
                if name not in self.failed:
                    body = getattr(self.manager, name)(*self.args)
                    if body is not None:
                        self.chosen = name
                        return body
        return None

    def outline(self) -> list[str]:
        title = f"{type(self.manager).__name__}.{self.call_text()}"
        if self.body is None:
            return [title]
        if self.chosen != self.method.__name__:
            title += f" by {self.chosen}"
        if self.failed:
            title += f" (failed: {', '.join(self.failed)})"
        return _outline(title, [self.body])


class Spawn(Step):
    """Succeed at once, and start a step as a line of its own, which outlives its creator."""

    def __init__(self, step: Step, *, priority: int = 0) -> None:
        self.step = step
        self.priority = priority

    def advance(self, planner: Planner[Any]) -> Status:
        planner.spawn(self.step, priority=self.priority)
        return SUCCEEDED

    def outline(self) -> list[str]:
        return _outline("spawn", [self.step])


class Sequential(Step):
    """Run steps one after another. Fails as soon as one does."""

    def __init__(self, *steps: Step) -> None:
        self.remaining = steps

    def advance(self, planner: Planner[Any]) -> Status:
        if not self.remaining:
            return SUCCEEDED
        status = self.remaining[0].advance(planner)
        if status is not SUCCEEDED:
            return status
        self.remaining = self.remaining[1:]
        return MOVED if self.remaining else SUCCEEDED

    def outline(self) -> list[str]:
        return _outline(f"sequential, {len(self.remaining)} to go", self.remaining[:1])


class Parallel(Step):
    """Run steps side by side, the earlier first, until all succeed. Fails as soon as one does."""

    def __init__(self, *steps: Step) -> None:
        self.remaining = list(steps)

    def advance(self, planner: Planner[Any]) -> Status:
        for step in self.remaining:
            status = step.advance(planner)
            if status is SUCCEEDED:
                self.remaining.remove(step)
                return MOVED if self.remaining else SUCCEEDED
            if status is not WAITING:
                return status
        return WAITING if self.remaining else SUCCEEDED

    def outline(self) -> list[str]:
        return _outline("parallel", self.remaining)


class _Watcher(_Call):
    def __init__(self, step: Step, condition: Callable[..., bool], args: tuple[Any, ...]) -> None:
        super().__init__(condition, *args)
        self.step = step


class _SuccessTest(_Watcher):
    def advance(self, planner: Planner[Any]) -> Status:
        return SUCCEEDED if self.method(*self.args) else self.step.advance(planner)

    def outline(self) -> list[str]:
        return tagged(self.step, f"until {self.call_text()}")


class _ContextCondition(_Watcher):
    def advance(self, planner: Planner[Any]) -> Status:
        return self.step.advance(planner) if self.method(*self.args) else FAILED

    def outline(self) -> list[str]:
        return tagged(self.step, f"as long as {self.call_text()}")


class _IgnoreFailure(Step):
    def __init__(self, step: Step) -> None:
        self.step = step

    def advance(self, planner: Planner[Any]) -> Status:
        status = self.step.advance(planner)
        return SUCCEEDED if status is FAILED else status

    def outline(self) -> list[str]:
        return tagged(self.step, "ignore failure")


class _Persistent(Step):
    def __init__(self, goal: Subgoal) -> None:
        self.goal = goal
        self.last_ended = 0  # a cycle

    def advance(self, planner: Planner[Any]) -> Status:
        if self.last_ended == planner.cycles:
            return WAITING
        status = self.goal.advance(planner)
        if status is WAITING or status is MOVED:
            return status
        self.last_ended = planner.cycles
        return MOVED

    def outline(self) -> list[str]:
        return tagged(self.goal, "persistent")


def tagged(step: Step, tag: str) -> list[str]:
    """The step's outline with a remark on its first line."""
    title, *rest = step.outline()
    return [f"{title} [{tag}]", *rest]


def _outline(title: str, children: Sequence[Step]) -> list[str]:
    return [title, *(f"  {line}" for child in children for line in child.outline())]
