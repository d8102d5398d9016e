"""A helper process that holds the loaded engine, and forks a copy for each run of a user's code.

A copy starts in milliseconds, and takes with it whatever the code did to modules and globals. The
command's process and the workers cannot fork such copies themselves, because they have threads.
"""

import atexit
import contextlib
import functools
import multiprocessing
import os
import subprocess
import sys
from collections.abc import Callable
from multiprocessing.connection import Connection
from pathlib import Path

from rts_gym.errors import InputError


def ask_referee[Result](request: Callable[[Connection], Result]) -> Result:
    """Call `request` in this process's referee, with the connection that closes if we stop."""
    if not hasattr(os, "fork"):
        raise InputError("users' Python agents play tournaments only on Linux, macOS or WSL")
    referee = _referee_of(os.getpid())
    try:
        referee.connection.send((Path.cwd(), sys.path, request))
        reply = referee.connection.recv()
    except BaseException as error:  # its late reply must not answer the next request
        _referee_of.cache_clear()
        referee.stop()
        if isinstance(error, EOFError | ConnectionError):
            raise ChildProcessError("the process that referees users' agents has died") from error
        raise
    if isinstance(reply, InputError | OSError):
        raise reply
    return reply


class _Referee:
    def __init__(self) -> None:
        self.connection, theirs = multiprocessing.Pipe()
        # With a fixed hash seed, an agent that loops over a set of names repeats its games.
        settings = {"PYTHONHASHSEED": "0", "PYTHONPATH": os.pathsep.join(sys.path)}
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, str(theirs.fileno())],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                env=os.environ | settings,
                pass_fds=[theirs.fileno()],
                start_new_session=True,  # or Ctrl-C would look like an agent's fault
            )
        atexit.register(self.stop)

    def stop(self) -> None:
        self.connection.close()
        with contextlib.suppress(subprocess.TimeoutExpired):  # it is compiling, and ends after
            self._process.wait(1)


@functools.cache
def _referee_of(process: int) -> _Referee:
    return _Referee()


def _serve(caller: Connection) -> None:
    """Until the caller's end closes, which it does however the caller dies."""
    while True:
        try:
            folder, sys.path[:], request = caller.recv()
            os.chdir(folder)
            try:
                reply = request(caller)
            except (InputError, OSError) as error:
                reply = error
            caller.send(reply)
        except EOFError, ConnectionError:
            os._exit(0)  # at once: there is nothing to save, and unloading Numba is slow


if __name__ == "__main__":
    _serve(Connection(int(sys.argv[1])))
