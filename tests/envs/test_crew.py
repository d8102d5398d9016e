"""Threads that run a step's jobs side by side."""

import gc
import signal
import threading
import time
import weakref
from concurrent.futures import ThreadPoolExecutor

import gymnasium as gym
import pytest

from rts_gym.envs.crew import side_by_side
from rts_gym.game.python_agent import PythonAgent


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


def test_a_job_may_run_jobs_of_its_own():
    def both():
        return side_by_side([int, str])

    assert side_by_side([both, both]) == [[0, ""]] * 2


@pytest.mark.skipif(not hasattr(signal, "pthread_kill"), reason="needs POSIX signals")
def test_a_reset_after_ctrl_c_waits_for_the_threads_of_the_last_step(request):
    # A shell's background jobs inherit a SIGINT that is ignored.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))
    interrupted = threading.Event()

    class Slow(PythonAgent):
        thread_safe = True

    class Actor:
        def act(self, view):
            if (
                threading.current_thread() is not threading.main_thread()
                and not interrupted.is_set()
            ):
                interrupted.set()
                time.sleep(0.3)  # until the caller has only this thread to wait for
                signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
                time.sleep(0.3)

    envs = gym.make_vec("rts_gym:RTS-Full-v0", 2, threads=2, opponent=Slow(Actor()), map="small")
    envs.reset(seed=0)
    with pytest.raises(KeyboardInterrupt):
        envs.step([0, 0])
    envs.reset(seed=0)
    assert envs.step([0, 0])[-1]["tick"].tolist() == [60, 60]
