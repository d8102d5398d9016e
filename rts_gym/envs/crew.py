"""Threads for work that takes under a millisecond.

A `ThreadPoolExecutor` would spend a tenth of such a step on its futures and on waking threads. Here
a thread that has to wait first stays awake for a moment, without the GIL. It stops doing so when
that does not pay: when the waits are long, or when the threads have to share a core.
"""

import functools
import os
import threading
from collections.abc import Callable, Sequence
from queue import SimpleQueue
from typing import Annotated, Any

import numpy as np

from rts_gym.compiled import I64, Vector, entry, kernel, new_records, record
from rts_gym.compiled.hardware import CACHE_LINE, atomic_add

LOOKS = 60_000  # before a waiting thread sleeps: about 0.3 ms
MOST_CREDIT, COST_OF_FAILURE = 16, 2
_CALLER, _HAND = 0, 1
_THREAD_NAME = "rts-gym"
RETRY_JOBS = 48  # a thread without credit tries staying awake this often


@record
class _Party:
    """The caller or the hand, as the other sees it."""

    jobs: Annotated[Vector[np.int64], CACHE_LINE // 8]  # given, or done; the rest is padding
    credit: I64  # staying awake has paid lately


def side_by_side[T](jobs: Sequence[Callable[[], T]]) -> list[T]:
    """Run the first job here and each other in a thread. An error is raised once all have ended.

    Only Ctrl-C during the last wait leaves any running. A later call ends after they have.
    """
    if threading.current_thread().name == _THREAD_NAME:  # it would wait for itself
        return [job() for job in jobs]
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
        self._parties = new_records(_Party, 2)
        self._parties["credit"] = MOST_CREDIT
        self._given = self._parties["jobs"][_CALLER]
        _wait(self._parties, _CALLER)  # loads the code here, where a failure is seen
        threading.Thread(target=self._work, name=_THREAD_NAME, daemon=True).start()

    def give(self, job: Callable[[], Any]) -> Callable[[], Any]:
        """Returns a function that waits for the job's result, or for its error."""
        outcome: SimpleQueue[Any] = SimpleQueue()
        self._jobs.put((job, outcome))
        self._given[0] += 1

        def receipt() -> Any:
            _wait(self._parties, _CALLER)
            return outcome.get()

        return receipt

    def _work(self) -> None:
        while True:
            _do(*self._jobs.get())
            _wait(self._parties, _HAND)


def _do(job: Callable[[], Any], outcome: SimpleQueue[Any]) -> None:
    try:
        outcome.put(job())
    except BaseException as error:
        outcome.put(error)


@kernel
def _linger(party: _Party, other: _Party, jobs: int) -> None:
    """Stay awake until the other party has counted so many jobs, or for a while.

    This only spares a sleep: it is the queues that make a thread wait for as long as it must.
    """
    if party.credit == 0 and jobs % RETRY_JOBS != 0:
        return
    for _ in range(LOOKS):
        if atomic_add(other.jobs, 0, 0) >= jobs:
            party.credit = min(party.credit + 1, MOST_CREDIT)
            return
    party.credit = max(party.credit - COST_OF_FAILURE, 0)


@entry
def _wait(parties: Sequence[_Party], role: int) -> None:
    caller, hand = parties[_CALLER], parties[_HAND]
    if role == _CALLER:
        _linger(caller, hand, caller.jobs[0])
    else:  # it reports its job as done only now, when the GIL is free for the caller
        done = atomic_add(hand.jobs, 0, 1) + 1
        _linger(hand, caller, done + 1)


@functools.cache
def _hand(process: int, number: int) -> _Hand:
    """Outside the envs, so that they can be copied; and per process, as a fork has no threads."""
    return _Hand()
