"""Run users' code in a forked process, time it, and turn whatever goes wrong into a forfeit.

This guards against mistakes, and is no sandbox: the code can do all that its user can.
"""

import contextlib
import ctypes
import faulthandler
import io
import itertools
import multiprocessing
import os
import select
import signal
import sys
import tempfile
import time
import traceback
from collections.abc import Callable
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import IO, Any, NoReturn

from numba.core import event

from rts_baselines.tournament.records import Fault, Forfeit, Limits, Seat

POLL_SECONDS = 0.05
# For what is on nobody's clock: compiling, and the play between two turns of users' agents.
ENGINE_SECONDS = 600
STDOUT, STDERR = 1, 2


class _Turn(ctypes.Structure):
    """In memory that both processes share, as a hung or dead agent tells nothing."""

    _fields_ = [("seat", ctypes.c_int), ("deadline", ctypes.c_double)]


def run_watched[Result](
    task: Callable[[Watch], Result], limits: Limits, caller: Connection
) -> Result | Forfeit:
    """`task` runs in a copy of this process, which is killed afterwards with all that it started.

    Raises EOFError as soon as the other end of `caller` is closed.
    """
    context = multiprocessing.get_context("fork")
    turn = context.RawValue(_Turn, 0, time.monotonic() + ENGINE_SECONDS)
    results, sender = context.Pipe(duplex=False)
    with results, sender, tempfile.TemporaryFile("w+", errors="replace") as stack:
        watch = Watch(limits, turn, sender)
        process: Any = context.Process(target=watch.run, args=(task, stack, caller))
        process.start()
        try:
            while process.is_alive() and not results.poll() and time.monotonic() < turn.deadline:
                if caller in wait([results, caller, process.sentinel], POLL_SECONDS):
                    raise EOFError
            if results.poll():
                return results.recv()
            return _silent_forfeit(process, turn.seat, limits, stack)
        finally:
            process.kill()
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
            process.join()


def _silent_forfeit(process: Any, seat: Seat, limits: Limits, stack: IO[str]) -> Forfeit:
    fault: Fault = "hung" if process.is_alive() else "exited"
    if fault == "hung":
        cause = _overtime(limits)
        os.kill(process.pid, signal.SIGUSR1)  # it writes its stack and dies, even from within C
        process.join(1)
    elif process.exitcode < 0:
        cause = f"Its process was ended by a signal: {signal.strsignal(-process.exitcode)}."
    else:
        cause = f"Its process ended with exit code {process.exitcode}."
    stack.seek(0)
    own_lines = itertools.takewhile(lambda line: __file__ not in line, stack)
    return Forfeit.of(seat, fault, "".join(own_lines) + cause)


def _overtime(limits: Limits) -> str:
    return (
        f"It ran out of time: it has {limits.decision_seconds:g} s a decision "
        f"and {limits.game_seconds:g} s a game."
    )


class Watch:
    """The forked process's side. A fault is laid to the user's agent whose turn came last."""

    def __init__(self, limits: Limits, turn: _Turn, results: Connection) -> None:
        self._limits, self._turn, self._results = limits, turn, results
        self._seconds_left = [limits.game_seconds] * 2

    def run(self, task: Callable[[Watch], object], stack: IO[str], caller: Connection) -> None:
        caller.close()
        os.setpgid(0, 0)
        sys.dont_write_bytecode = True  # into users' folders
        faulthandler.enable(stack, all_threads=False)
        faulthandler.register(signal.SIGUSR1, stack, all_threads=False, chain=True)
        event.register("numba:compiler_lock", _StopClock(self._turn))
        self._catch_output()
        try:
            self._finish(task(self))
        except BaseException as error:
            report = traceback.TracebackException.from_exception(error)
            report.stack[:] = _within_turn(report.stack)
            fault: Fault = "exited" if isinstance(error, SystemExit) else "raised"
            self._forfeit(fault, "".join(report.format()))

    def timed(self, seat: Seat, function: Callable[..., Any], is_decision: bool) -> Any:
        def take_turn(*arguments: Any) -> Any:
            allowed = self._seconds_left[seat]
            if is_decision:
                allowed = min(allowed, self._limits.decision_seconds)
            self._turn.seat, self._turn.deadline = seat, time.monotonic() + allowed
            result = function(*arguments)
            self._end_turn(allowed)
            return result

        return take_turn

    def _end_turn(self, allowed: float) -> None:
        now = time.monotonic()
        spare, self._turn.deadline = self._turn.deadline - now, now + ENGINE_SECONDS
        self._seconds_left[self._turn.seat] -= allowed - spare
        if spare < 0:
            self._forfeit("hung", _overtime(self._limits))
        if select.select([self._printed], [], [], 0)[0]:  # by C code or by another program
            self._forfeit("printed", _quote(os.read(self._printed, 1000)))

    def _catch_output(self) -> None:
        """Standard error is thrown away, as libraries write their warnings there unasked."""
        self._printed, trap = os.pipe()
        nowhere = os.open(os.devnull, os.O_WRONLY)
        os.dup2(nowhere, STDERR)
        os.dup2(nowhere if self._limits.allow_prints else trap, STDOUT)
        if not self._limits.allow_prints:
            output = _Tripwire(self._forfeit_for_printing)
            sys.stdout = io.TextIOWrapper(output, "utf-8", "replace", write_through=True)

    def _forfeit_for_printing(self, text: bytes) -> NoReturn:
        lines = traceback.format_list(_within_turn(traceback.extract_stack()))
        self._forfeit(
            "printed", "".join(["Stack (most recent call last):\n", *lines, _quote(text)])
        )

    def _forfeit(self, fault: Fault, text: str) -> NoReturn:
        self._finish(Forfeit.of(self._turn.seat, fault, text))

    def _finish(self, result: object) -> NoReturn:
        """Not by an exception, which the agent might catch, and without waiting for its threads."""
        self._results.send(result)
        os._exit(0)


class _Tripwire(io.FileIO):
    def __init__(self, on_write: Callable[[bytes], NoReturn]) -> None:
        super().__init__(STDOUT, "w", closefd=False)
        self._on_write = on_write

    def write(self, data: Any) -> int:
        return self._on_write(bytes(data)) if data else 0


class _StopClock(event.Listener):  # type: ignore[misc]
    """While Numba compiles or loads, so that a cold cache costs no agent a game."""

    def __init__(self, turn: _Turn) -> None:
        self._turn = turn
        self._spare: list[float] = []  # a stack, as compilations nest

    def on_start(self, _: object) -> None:
        self._spare.append(self._turn.deadline - time.monotonic())
        self._turn.deadline = time.monotonic() + ENGINE_SECONDS

    def on_end(self, _: object) -> None:
        self._turn.deadline = time.monotonic() + self._spare.pop()


def _within_turn(frames: list[traceback.FrameSummary]) -> list[traceback.FrameSummary]:
    """Without the frames that led to the agent's turn, which would tell its author nothing."""
    turns = [place for place, frame in enumerate(frames) if frame.name == "take_turn"]
    ours = str(Path(__file__).parent), "<frozen importlib"
    return [
        each for each in frames[turns[0] if turns else 0 :] if not each.filename.startswith(ours)
    ]


def _quote(text: bytes) -> str:
    return f"It wrote to standard output: {text[:200].decode(errors='replace')!r}"
