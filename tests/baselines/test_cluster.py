"""`--scheduler`, against a real Dask scheduler and two workers."""

import json
import os
import socket
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from clusters import DaskProcesses, has_ended, parent_of, wait_for

from rts_baselines import cluster
from rts_baselines.workers import on_cluster, run_jobs, worker_count

# Whichever game first finds the file stalls, so that its worker is killed in mid-job.
STALLER = """
import contextlib, os, pathlib, time

class Staller:
    def act(self, view):
        with contextlib.suppress(FileNotFoundError):
            os.remove("stall")
            pathlib.Path("referee").write_text(str(os.getppid()))
            time.sleep(100)
        view.attack(view.own[0], view.enemies[0])
"""


@pytest.fixture(scope="module")
def processes(tmp_path_factory):
    processes = DaskProcesses(tmp_path_factory.mktemp("dask"))
    yield processes
    processes.stop()


@pytest.fixture
def dask(processes):
    processes.keep_workers(2)
    return processes


def test_a_scheduler_without_workers_is_named(processes, monkeypatch):
    if processes.workers:
        pytest.skip("another test has started them")
    monkeypatch.setattr(cluster, "FIRST_WORKER_SECONDS", 0.1)
    with pytest.raises(TimeoutError, match="no workers"), on_cluster(processes.address):
        pass


def test_jobs_run_on_the_workers_in_the_callers_folder(dask, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with on_cluster(dask.address):
        assert worker_count(jobs=1) == 2
        found = run_jobs(lambda item: (item, os.getpid(), Path.cwd()), range(6), jobs=1)
        with pytest.raises(ZeroDivisionError):
            run_jobs(lambda item: 1 / item, [1, 0], jobs=1)
    items, pids, folders = zip(*found, strict=True)
    assert items == tuple(range(6))
    assert set(pids) <= {worker.pid for worker in dask.workers}
    assert set(folders) == {tmp_path}
    assert run_jobs(lambda _: os.getpid(), [0], jobs=1) == [os.getpid()]


@pytest.mark.parametrize(
    "line",
    [
        "match soldiers-rush random --map small --games 4 --json",
        "match kiter random --arena protoss-5 --games 5 --json",
        "evaluate random --map small --games 2 --opponent soldiers-rush --json",
    ],
)
def test_a_cluster_changes_no_result(dask, run, line):
    def figures(line):
        return json.loads(run(line)[1], object_hook=lambda found: found | {"seconds": None})

    assert figures(f"{line} --scheduler {dask.address}") == figures(line)


def test_a_cluster_writes_the_same_dataset(dask, run):
    run("dataset --games 1 --out here")
    run(f"dataset --games 1 --out there --scheduler {dask.address}")
    for name in ("games.csv", "test.npz"):
        assert Path("here", name).read_bytes() == Path("there", name).read_bytes()


def test_an_address_where_no_scheduler_listens_is_one_line(run, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        code, out, errors = run(f"match passive passive --scheduler {address}")
    assert (code, out, errors.count("\n")) == (2, "", 1)
    assert f"cannot reach a Dask scheduler at '{address}'" in errors


def test_a_tournament_outlives_a_killed_worker(dask, run, monkeypatch):
    monkeypatch.setattr("rts_baselines.tournament.ratings.RESAMPLES", 20)
    Path("staller.py").write_text(STALLER)
    line = "tournament kiter random staller.py --arena marines-3 --games 12 --decision-seconds 100"
    alone = run(f"{line} --out alone --json")[1]
    Path("stall").touch()

    def kill_the_stalled_worker():
        note = Path("referee")
        referee = wait_for(lambda: note.exists() and note.read_text())
        wait_for(lambda: Path("tournament/journal.jsonl").read_text().count("\n") > 1)
        dask.kill_worker(parent_of(referee))
        return referee

    with ThreadPoolExecutor() as thread:
        killing = thread.submit(kill_the_stalled_worker)
        code, out, _ = run(f"{line} --scheduler {dask.address} --json")
    assert (code, out) == (0, alone)
    assert Path("tournament/games.csv").read_text() == Path("alone/games.csv").read_text()
    assert [worker.poll() is None for worker in dask.workers].count(True) == 1
    wait_for(lambda: has_ended(killing.result()), seconds=20)


def test_seeds_are_trained_on_the_workers(dask, run):
    options = "--env RTS-Micro-v0 --scenario marines-3 --steps 1 --games 0 --seeds 2 --out runs"
    assert run(f"train {options} --scheduler {dask.address}")[0] == 0
    records = [json.loads(path.read_text()) for path in sorted(Path("runs").glob("*/config.json"))]
    assert [record["config"]["seed"] for record in records] == [0, 1]
    assert all("dask worker" in record["commands"][0] for record in records)
