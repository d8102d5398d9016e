"""Options of the test suite, and fixtures for any part of it."""

import itertools
import sys

import pytest


def pytest_addoption(parser):
    parser.addoption("--fuzz-games", type=int, default=1, help="games of each fuzzed kind")
    parser.addoption("--regenerate", action="store_true", help="rewrite the golden games")
    parser.addoption("--soak-steps", type=int, default=100_000, help="over all envs")
    parser.addoption("--soak-seed", type=int, default=0)
    parser.addoption("--masked-steps", type=int, default=1024, help="of stock MaskablePPO")


@pytest.fixture(autouse=True, scope="session")
def sb3_log_folder(tmp_path_factory):
    """Or each Stable-Baselines3 model leaves an empty folder in the system's temporary one."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SB3_LOGDIR", str(tmp_path_factory.mktemp("sb3")))
        yield


@pytest.fixture
def toml_file(tmp_path):
    """Writes its text to a new .toml file, and returns the path."""
    numbers = itertools.count()

    def write(text):
        path = tmp_path / f"file-{next(numbers)}.toml"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return write


@pytest.fixture
def no_display(monkeypatch):
    if sys.platform != "linux":
        pytest.skip("only Linux can be without a display")
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def unseen_display(monkeypatch):
    """Windows open, and take events, in memory."""
    from rts_gym.view.display import close_window

    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    yield
    close_window()
