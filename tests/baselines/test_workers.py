"""Jobs on this machine's cores."""

import os
import subprocess
import sys
import time
from pathlib import Path

import joblib
import numpy as np
import pytest
from clusters import has_ended, wait_for

from rts_baselines.workers import on_cluster, run_jobs

needs_two_cores = pytest.mark.skipif(joblib.cpu_count() < 2, reason="there is one core")

STALLING = """
import os, pathlib, time
from rts_baselines.workers import run_jobs

run_jobs(lambda _: (pathlib.Path(str(os.getpid())).touch(), time.sleep(60)), [0, 1], jobs=2)
"""


@needs_two_cores
def test_results_keep_their_order_and_workers_follow_the_folder(tmp_path, monkeypatch):
    def job(seconds):
        time.sleep(seconds)
        return seconds, Path.cwd(), os.getpid()

    for folder in (tmp_path.parent, tmp_path):
        monkeypatch.chdir(folder)
        seconds, folders, pids = zip(*run_jobs(job, [0.2, 0, 0.01], jobs=2), strict=True)
        assert (seconds, set(folders)) == ((0.2, 0, 0.01), {folder})
        assert os.getpid() not in pids


@needs_two_cores
def test_workers_end_with_a_killed_command(tmp_path):
    command = subprocess.Popen([sys.executable, "-c", STALLING], cwd=tmp_path)
    try:
        wait_for(lambda: len(list(tmp_path.iterdir())) == 2)
    finally:
        command.kill()
        command.wait()
    wait_for(lambda: all(has_ended(note.name) for note in tmp_path.iterdir()), seconds=20)


@needs_two_cores
def test_a_dead_worker_is_a_plain_error():
    with pytest.raises(ChildProcessError, match="a worker process has died"):
        run_jobs(os._exit, [1, 1], jobs=2)


@needs_two_cores
def test_a_large_array_stays_writable():
    weights = np.zeros(500_000)
    assert run_jobs(lambda array: array.flags.writeable, [weights] * 2, jobs=2) == [True] * 2


def test_no_items_and_no_processes():
    assert run_jobs(abs, [], jobs=2) == []
    with pytest.raises(ValueError, match="at least 1"):
        run_jobs(abs, [1], jobs=0)


def test_a_scheduler_names_the_extra_that_it_needs(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(ValueError, match="cluster extra"), on_cluster("127.0.0.1:0"):
        pass
