"""Run users' code in a forked process, time it, and turn whatever goes wrong into a forfeit.

This guards against mistakes, and is no sandbox: the code can do all that its user can.
"""

import contextlib
import ctypes
import faulthandler
import itertools
import multiprocessing
import os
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

from rts_baselines.dependencies import Files, files_in_log, log_file_access
from rts_baselines.tournament.records import Fault, Forfeit, Limits, Seat
from rts_gym import errors, user_code

POLL_SECONDS = 0.05
# For what is on nobody's clock: compiling, and the play between two turns of users' agents.
ENGINE_SECONDS = 600
STDOUT, STDERR = 1, 2


class _Turn(ctypes.Structure):
    """In memory that both processes share, as a hung or dead agent tells nothing."""

    _fields_ = [("seat", ctypes.c_int), ("deadline", ctypes.c_double)]


def run_watched[Result](
    task: Callable[[Watch], Result], limits: Limits, caller: Connection
) -> tuple[Result | Forfeit, Files]:
    """What `task` returns, and the files that it used. Raises EOFError once `caller` is closed."""
    with tempfile.TemporaryFile("w+") as log:
        return _run_forked(task, limits, caller, log), files_in_log(log)


def _run_forked[Result](
    task: Callable[[Watch], Result], limits: Limits, caller: Connection, log: IO[str]
) -> Result | Forfeit:
    """In a copy of this process, which is killed afterwards with all that it started."""
    context = multiprocessing.get_context("fork")
    turn = context.RawValue(_Turn, 0, time.monotonic() + ENGINE_SECONDS)
    results, sender = context.Pipe(duplex=False)
    with results, sender, tempfile.TemporaryFile("w+", errors="replace") as stack:
        watch = Watch(limits, turn, sender)
        process: Any = context.Process(target=watch.run, args=(task, stack, log, caller))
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

    def run(
        self, task: Callable[[Watch], object], stack: IO[str], log: IO[str], caller: Connection
    ) -> None:
        caller.close()
        os.setpgid(0, 0)
        sys.dont_write_bytecode = True  # into users' folders
        faulthandler.enable(stack, all_threads=False)
        faulthandler.register(signal.SIGUSR1, stack, all_threads=False, chain=True)
        event.register("numba:compiler_lock", _StopClock(self._turn))
        self._redirect_output()
        log_file_access(log)
        try:
            self._finish(task(self))
        except BaseException as error:
            cause = error.__cause__ if isinstance(error, errors.AgentExitError) else None
            report = traceback.TracebackException.from_exception(cause or error)
            report.stack[:] = _within_turn(report.stack)
            fault: Fault = "exited" if isinstance(cause or error, SystemExit) else "raised"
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

    def _redirect_output(self) -> None:
        """Never to standard output, which belongs to the command."""
        if not self._limits.allow_prints:
            os.dup2(os.open(os.devnull, os.O_WRONLY), STDERR)
        os.dup2(STDERR, STDOUT)
        sys.stdout = sys.stderr  # which writes each line at once, and takes any letter

    def _forfeit(self, fault: Fault, text: str) -> NoReturn:
        self._finish(Forfeit.of(self._turn.seat, fault, text))

    def _finish(self, result: object) -> NoReturn:
        """Not by an exception, which the agent might catch, and without waiting for its threads."""
        self._results.send(result)
        os._exit(0)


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
    ours = str(Path(__file__).parent), user_code.__file__, "<frozen importlib"
    return [
        each for each in frames[turns[0] if turns else 0 :] if not each.filename.startswith(ours)
    ]
