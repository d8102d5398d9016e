"""A seed and actions give one game: today and tomorrow, in any batch, thread or process."""

import functools
import json
import multiprocessing
from pathlib import Path

import gymnasium as gym
import pytest
from reliability.playthroughs import SETTINGS, Playthrough, finish

GOLDEN_FILE = Path(__file__).with_name("golden_episodes.json")


@functools.cache
def played_alone():
    return {env_id: Playthrough(env_id).play() for env_id in SETTINGS}


def test_golden_episodes_are_unchanged(request):
    """After a deliberate change: make golden. If more than `state` differs, agents can tell."""
    assert set(SETTINGS) == {env_id for env_id in gym.registry if env_id.startswith("RTS-")}
    if request.config.getoption("regenerate"):
        GOLDEN_FILE.write_text(json.dumps(played_alone(), indent=2) + "\n")
    assert played_alone() == json.loads(GOLDEN_FILE.read_text())


@pytest.mark.parametrize("env_id", SETTINGS)
@pytest.mark.parametrize(("games", "threads"), [(3, 1), (5, 3)])
def test_neither_the_batch_nor_the_threads_change_a_game(env_id, games, threads):
    assert Playthrough(env_id, games, threads).play() == played_alone()[env_id]


@pytest.mark.filterwarnings("ignore:.*multi-threaded.*fork:DeprecationWarning")
@pytest.mark.parametrize("method", ["fork", "forkserver", "spawn"])
def test_a_child_process_plays_the_same_games_after_threads_have_run(method, monkeypatch):
    if method not in multiprocessing.get_all_start_methods():
        pytest.skip(f"this system cannot {method}")
    monkeypatch.setenv("PYTHONHASHSEED", "1")  # so a spawned child's sets are in another order
    begun = {env_id: Playthrough(env_id, games=2, threads=2) for env_id in SETTINGS}
    for each in begun.values():
        each.play(lines=3)
    context = multiprocessing.get_context(method)
    expected, results = played_alone(), context.Queue()
    child = context.Process(target=finish, args=(begun, results), daemon=True)
    child.start()
    child.join(timeout=120)  # the results are small enough to wait in the pipe
    child.kill()
    assert child.exitcode == 0
    assert results.get() == (expected, expected)
