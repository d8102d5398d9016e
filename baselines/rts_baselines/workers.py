"""Run jobs on this machine's cores, or within `on_cluster` on a Dask cluster's workers."""

import contextlib
import functools
import itertools
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from pathlib import Path
from typing import TYPE_CHECKING

import joblib
from joblib.externals.loky.process_executor import TerminatedWorkerError

from rts_gym.errors import InputError
from rts_gym.extras import require_extra

if TYPE_CHECKING:
    from rts_baselines.cluster import Cluster

# From some games to a record for each.
type Play[Item, Result] = Callable[[Sequence[Item]], list[Result]]

_cluster: ContextVar[Cluster | None] = ContextVar("cluster", default=None)


@contextlib.contextmanager
def on_cluster(scheduler: str | None) -> Iterator[None]:
    """Send the jobs of this block to the Dask scheduler at an address. None changes nothing."""
    if scheduler is None:
        yield
        return
    require_extra("cluster", "distributed", "a scheduler")
    from rts_baselines.cluster import connect

    with connect(scheduler) as cluster:
        token = _cluster.set(cluster)
        try:
            yield
        finally:
            _cluster.reset(token)


def worker_count(jobs: int) -> int:
    """How many jobs run at once: up to `jobs` here, and on a cluster one for each worker."""
    if jobs < 1:
        raise InputError(f"jobs must be at least 1, not {jobs}")
    cluster = _cluster.get()
    return cluster.size() if cluster else min(jobs, joblib.cpu_count())


def run_jobs[Item, Result](
    function: Callable[[Item], Result], items: Sequence[Item], jobs: int
) -> list[Result]:
    """`function(item)` for each item, in their order. See `as_finished`."""
    results = dict(as_finished(function, items, jobs))
    return [results[number] for number in range(len(items))]


def as_finished[Item, Result](
    function: Callable[[Item], Result], items: Sequence[Item], jobs: int
) -> Iterator[tuple[int, Result]]:
    """Each item's number and `function(item)`, as soon as it is ready.

    A process runs one job at a time, in the caller's working folder if it has that folder. A job's
    exception is raised here. A cluster runs a job again if its worker dies, so a job that writes
    files must expect to find those of an earlier try.
    """
    processes = max(min(worker_count(jobs), len(items)), 1)
    job = functools.partial(_run_numbered, function, Path.cwd())
    if cluster := _cluster.get():
        return cluster.run(job, list(enumerate(items)))
    parallel = joblib.Parallel(
        processes,
        return_as="generator_unordered",
        batch_size=1,
        max_nbytes=None,  # or large arrays arrive as read-only memory maps
        initializer=_end_with_parent,
        initargs=(os.getpid(),),
    )
    return _unless_killed(parallel(joblib.delayed(job)(each) for each in enumerate(items)))


def _unless_killed[Result](results: Iterator[Result]) -> Iterator[Result]:
    try:
        yield from results
    except TerminatedWorkerError as error:
        raise ChildProcessError(
            "a worker process has died: it was killed, ran out of memory, or an agent crashed it"
        ) from error


def play_in_processes[Item, Result](
    play: Play[Item, Result], warm_up: Callable[[], object], games: Sequence[Item], jobs: int
) -> tuple[list[Result], float]:
    """A record for each game, and the seconds that the busiest process played for."""
    count = min(worker_count(jobs), len(games))
    warm_up()  # here first, so that the workers find the engine compiled
    edges = [len(games) * share // count for share in range(count + 1)]
    shares = [games[start:stop] for start, stop in itertools.pairwise(edges)]
    played = run_jobs(functools.partial(_play_timed, play, warm_up), shares, jobs)
    records = [record for share, _ in played for record in share]
    return records, max(seconds for _, seconds in played)


def _play_timed[Item, Result](
    play: Play[Item, Result], warm_up: Callable[[], object], games: Sequence[Item]
) -> tuple[list[Result], float]:
    with contextlib.redirect_stdout(sys.stderr):  # an agent's prints must not spoil JSON output
        warm_up()
        start = time.perf_counter()
        return play(games), time.perf_counter() - start


def _run_numbered[Item, Result](
    function: Callable[[Item], Result], folder: Path, numbered: tuple[int, Item]
) -> tuple[int, Result]:
    number, item = numbered
    with contextlib.chdir(folder) if folder.is_dir() else contextlib.nullcontext():
        return number, function(item)


def _end_with_parent(parent: int) -> None:
    """Or the workers of a killed command would work on, beside those of the resumed one."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
