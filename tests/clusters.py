"""A real Dask scheduler and its workers, as processes that listen only on 127.0.0.1."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import psutil

# Without a dashboard Dask still serves status pages, by default on every interface.
PRIVATE = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return found


def has_ended(pid):
    """A process whose parent has died may stay a zombie, if nothing here reaps orphans."""
    try:
        return psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def kill_command(line, when, preamble=""):
    """Run `rts-gym` until `when()`, and `kill -9` it alone. All that it started must then end.

    Returns how many such processes there were.
    """
    program = f"{preamble}\nfrom rts_baselines.cli import main; main()"
    command = subprocess.Popen([sys.executable, "-c", program, *line.split()])
    try:
        wait_for(lambda: command.poll() is not None or when())
        assert command.poll() is None, "it ended by itself"
        left = psutil.Process(command.pid).children(recursive=True)
    finally:
        command.kill()
        command.wait()
    wait_for(lambda: all(has_ended(process.pid) for process in left), seconds=20)
    return len(left)


def parent_of(pid):
    return psutil.Process(int(pid)).ppid()


class DaskProcesses:
    def __init__(self, folder: Path):
        self.folder, self.workers = folder, []
        self._file = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", self._file)

    @property
    def address(self):
        wait_for(lambda: self._file.exists() and self._file.read_text().endswith("}"))
        return json.loads(self._file.read_text())["address"]

    def keep_workers(self, count):
        """Start workers until so many are alive. Having no nanny, a killed one stays dead."""
        from distributed import Client

        self.workers = [worker for worker in self.workers if worker.poll() is None]
        for _ in range(count - len(self.workers)):
            options = "--no-nanny", "--nthreads", "1", "--local-directory", self.folder
            self.workers.append(self._start("worker", self.address, *options))
        with Client(self.address, set_as_default=False) as client:
            client.wait_for_workers(count, timeout=120)

    def kill_worker(self, pid):
        (worker,) = (worker for worker in self.workers if worker.pid == pid)
        worker.kill()
        worker.wait()

    def stop(self):
        for process in (*self.workers, self.scheduler):
            process.kill()
            process.wait()

    def _start(self, *arguments):
        command = [sys.executable, "-m", "dask", *arguments, *PRIVATE]
        environment = os.environ | {"DASK_TEMPORARY_DIRECTORY": str(self.folder)}
        with (self.folder / "log.txt").open("a") as log:
            return subprocess.Popen(
                command, cwd=self.folder, env=environment, stdout=log, stderr=log
            )
