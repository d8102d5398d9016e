"""Fixtures for tests of the command line."""

import pytest

from rts_baselines.cli import main


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Runs a command line in an empty folder, and returns its exit code, output and errors."""
    monkeypatch.chdir(tmp_path)

    def run(line, *more):
        with pytest.raises(SystemExit) as stop:
            main([*line.split(), *more])
        return stop.value.code or 0, *capsys.readouterr()

    return run
