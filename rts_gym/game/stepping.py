"""Steps that pause whenever an agent that is not thread-safe has to decide.

A vector env plays a step of each of its batches on its threads. While those are paused, its caller
asks each agent once, for the games of all the batches.
"""

from collections import defaultdict
from collections.abc import Generator, Iterable
from typing import Any, NamedTuple, Protocol

from rts_gym.errors import running_user_code


class Decider(Protocol):
    thread_safe: bool

    def decide_together(self, requests: list[Any]) -> None: ...


class Pause(NamedTuple):
    moment: tuple[int, ...]  # how far into the step, whichever other games share the batch
    requests: list[tuple[Decider, Any]]  # in the order of their games


type Step[T] = Generator[Pause, None, T]


def decide(pauses: Iterable[Pause]) -> None:
    """Ask each agent once, in the order of its first game, so that how the games are split into
    batches changes no call."""
    by_agent = defaultdict(list)
    for pause in pauses:
        for agent, request in pause.requests:
            by_agent[agent].append(request)
    with running_user_code():
        for agent, requests in by_agent.items():
            agent.decide_together(requests)


def complete[T](step: Step[T]) -> T:
    """Play a step from start to end on this thread."""
    while True:
        try:
            pause = next(step)
        except StopIteration as end:
            return end.value
        decide([pause])
