"""Threads for work that takes under a millisecond.

A `ThreadPoolExecutor` would spend a fifth of such a step on its futures and on waking threads. Here
a thread that has to wait first stays awake for a moment, without the GIL.
"""

import functools
import os
import threading
from collections.abc import Callable, Sequence
from queue import SimpleQueue
from typing import Any, TypeVar

import numpy as np

from rts_gym.compiled import Vector, entry
from rts_gym.compiled.hardware import CACHE_LINE, atomic_add

T = TypeVar("T")
LOOKS = 100_000  # before a waiting thread sleeps: about 0.2 ms
_GIVEN, _DONE = 0, CACHE_LINE // 8  # counts of a hand's jobs, each in a cache line of its own


def side_by_side(jobs: Sequence[Callable[[], T]]) -> list[T]:
    """Run the first job here and each other in a thread. An error is raised once all have ended."""
    hands = [_hand(os.getpid(), number) for number in range(1, len(jobs))]
    receipts = [hand.give(job) for hand, job in zip(hands, jobs[1:], strict=True)]
    try:
        first = jobs[0]()
    finally:
        outcomes = [receipt() for receipt in receipts]
    for outcome in outcomes:
        if isinstance(outcome, BaseException):
            raise outcome
    return [first, *outcomes]


class _Hand:
    def __init__(self) -> None:
        self._jobs: SimpleQueue[tuple[Callable[[], Any], SimpleQueue[Any]]] = SimpleQueue()
        self._counts = np.zeros(_DONE + 1, np.int64)
        _linger(self._counts, _DONE, 0, 0)  # loads the code here, where a failure is seen
        threading.Thread(target=self._work, name="rts-gym", daemon=True).start()

    def give(self, job: Callable[[], Any]) -> Callable[[], Any]:
        """Returns a function that waits for the job's result, or for its error."""
        outcome: SimpleQueue[Any] = SimpleQueue()
        self._jobs.put((job, outcome))
        self._counts[_GIVEN] = given = self._counts.item(_GIVEN) + 1

        def receipt() -> Any:
            _linger(self._counts, _DONE, given, 0)
            return outcome.get()

        return receipt

    def _work(self) -> None:
        while True:
            _do(*self._jobs.get())
            _linger(self._counts, _GIVEN, self._counts.item(_DONE) + 2, 1)


def _do(job: Callable[[], Any], outcome: SimpleQueue[Any]) -> None:
    try:
        outcome.put(job())
    except BaseException as error:
        outcome.put(error)


@entry
def _linger(counts: Vector[np.int64], awaited: int, number: int, done: int) -> None:
    """Report `done` more jobs, and wait a little for a count to reach `number`. The counts only
    spare a sleep: it is the queues that make a thread wait for as long as it must."""
    atomic_add(counts, _DONE, done)
    for _ in range(LOOKS):
        if atomic_add(counts, awaited, 0) >= number:
            return


@functools.cache
def _hand(process: int, number: int) -> _Hand:
    """Outside the envs, so that they can be copied; and per process, as a fork has no threads."""
    return _Hand()
