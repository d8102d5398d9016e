"""Jobs on a Dask cluster. Only `workers` imports this, and only when it is given a scheduler.

joblib's own Dask backend is of no use here: it keeps large arguments on one worker, and loses them
with that worker.
"""

import contextlib
import pickle
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from typing import Any

import cloudpickle
import distributed

from rts_gym import __version__
from rts_gym.errors import InputError

CONNECT_SECONDS = 10
FIRST_WORKER_SECONDS = 60

# Jobs set what a process has only one of: its folder, its output and torch's seed.
_ONE_JOB_AT_A_TIME = threading.Lock()


class Cluster:
    def __init__(self, client: Any) -> None:
        self._client = client

    def size(self) -> int:
        return max(len(self._client.nthreads()), 1)

    def run(self, function: Callable[[Any], Any], items: Sequence[Any]) -> Iterator[Any]:
        """Results in the order in which they come. Dask gives a lost worker's jobs to others."""
        # As bytes, so that the scheduler need not import the engine or torch to pass them on.
        shared = __version__, cloudpickle.dumps(function)
        waiting = distributed.as_completed(loop=self._client.loop)
        for item in items:
            waiting.add(self._client.submit(_run, *shared, cloudpickle.dumps(item), pure=False))
        try:
            for future in waiting:
                yield pickle.loads(future.result())
                future.release()  # or it would be run again if its worker died
        except distributed.KilledWorker as error:
            raise ChildProcessError(f"a job killed each worker that tried it: {error}") from error
        except CancelledError as error:
            raise ConnectionError(f"lost the Dask scheduler: {error}") from error
        finally:
            waiting.clear()


@contextlib.contextmanager
def connect(address: str) -> Iterator[Cluster]:
    if not address.strip():  # Dask would start a cluster of its own
        raise InputError("the scheduler's address is empty")
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ConnectionError(f"cannot reach a Dask scheduler at {address!r}: {error}") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=FIRST_WORKER_SECONDS)
        except TimeoutError:
            raise TimeoutError(
                f"the scheduler at {address} has no workers: start one with `dask worker {address}`"
            ) from None
        yield Cluster(client)


def _run(wanted_version: str, function: bytes, item: bytes) -> bytes:
    if __version__ != wanted_version:
        raise InputError(
            f"a worker has rts-gym {__version__}, and this machine has {wanted_version}"
        )
    with _ONE_JOB_AT_A_TIME:
        return cloudpickle.dumps(pickle.loads(function)(pickle.loads(item)))
