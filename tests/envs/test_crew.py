"""Threads that run a step's jobs side by side."""

import gc
import threading
import time
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest

from rts_gym.envs.crew import side_by_side


def test_the_jobs_run_at_once_and_their_results_keep_their_order():
    meeting = threading.Barrier(3, timeout=30)
    jobs = [lambda number=number: (meeting.wait(), number)[1] for number in range(3)]
    assert side_by_side(jobs) == [0, 1, 2]


@pytest.mark.parametrize("failing", [0, 1])
def test_an_error_is_raised_once_every_job_has_ended(failing):
    ended = []
    jobs = [lambda: ended.append(time.sleep(0.05))] * 3
    jobs[failing] = lambda: 1 // 0
    with pytest.raises(ZeroDivisionError):
        side_by_side(jobs)
    assert len(ended) == 2
    assert side_by_side([int, str]) == [0, ""]


def test_callers_in_different_threads_get_their_own_results():
    def call(number):
        return side_by_side([lambda: number, lambda: -number])

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(call, range(200))) == [[number, -number] for number in range(200)]


def test_an_idle_thread_keeps_no_job_alive():
    class Job:
        def __call__(self):
            return 0

    job = Job()
    watcher = weakref.ref(job)
    side_by_side([int, job])
    side_by_side([int, int])
    del job
    gc.collect()
    assert watcher() is None
