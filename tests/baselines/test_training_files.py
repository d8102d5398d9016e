"""The settings file and the files of a run, as people save them and as they get damaged."""

import io
import json
import shutil
import tomllib
from pathlib import Path

import numpy as np
import pytest
from baselines.training_runs import ROLLOUT, games_of, trained
from envs.playing import SHORT_RULES
from formats import SAVINGS, as_toml, damaged_bytes, damaged_data, quick, read_back, read_or_refuse
from hypothesis import given
from hypothesis import strategies as st

from rts_agents.learned.arrays import read_arrays
from rts_baselines.training.checkpoint import restore_checkpoint
from rts_baselines.training.config import configure
from rts_baselines.training.episodes import read_episodes
from rts_baselines.training.folder import read_record
from rts_baselines.training.run import Run
from rts_baselines.training.settings import DEFAULT_SETTINGS, read_settings

SETTINGS = DEFAULT_SETTINGS.read_text()


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    options = {"changes": {"hidden_sizes": [4]}, "rules": str(SHORT_RULES)}
    return trained(tmp_path_factory.mktemp("run"), steps=3 * ROLLOUT, **options)


@pytest.fixture
def folder(finished, tmp_path):
    return shutil.copytree(finished.folder, tmp_path / "run")


@pytest.mark.parametrize("save", SAVINGS.values(), ids=SAVINGS)
def test_text_files_read_the_same_however_they_were_saved(finished, folder, save):
    assert read_back(read_settings, save(SETTINGS)) == read_settings()
    for path in (folder / "config.json", folder / "episodes.csv"):
        path.write_bytes(save(path.read_text()))
    assert read_record(folder).config == finished.config
    assert games_of(folder) == list(finished.episodes.recent) != []


@quick
@given(damaged_bytes(SETTINGS) | damaged_data(tomllib.loads(SETTINGS)).map(as_toml))
def test_damaged_settings_are_read_or_refused_by_name(content):
    read_or_refuse(read_settings, content)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        pytest.param(SETTINGS, "", "no table of an environment", id="empty"),
        ("format_version = 1", "format_version = 2", "reads only version 1"),
        ("n_steps = 128", "n_steps = 0", r"maskable-ppo\.keywords\.n_steps: .* 1"),
        ("gamma = 0.998", "Gamma = 0.998", r"keywords\.Gamma: unknown key"),
        ("n_epochs = 2", 'tensorboard_log = "x"', "tensorboard_log: unknown key"),
        ("[128, 64]", "[4096, 4096]", "hidden_sizes: the layers may have 4,096 units"),
        ('suite = "micro-v0"', 'suite = "micro"', "RTS-Micro-v0: unknown suite 'micro'"),
        ('base = "maskable-ppo"', 'base = "sac"', r"algorithms\.cloned-ppo: 'sac'"),
    ],
)
def test_a_fault_in_the_settings_is_found_before_training(old, new, message):
    with pytest.raises(ValueError, match=message):
        read_back(read_settings, SETTINGS.replace(old, new, 1))


def test_the_settings_may_name_one_opponent_without_a_list(tmp_path):
    path, table = tmp_path / "settings.toml", "[RTS-Full-v0.algorithms.maskable-ppo]\n"
    path.write_text(SETTINGS.replace(table, table + 'env = { opponent = "passive" }\n'))
    assert list(Run(configure(settings_file=path), tmp_path).curriculum.handicaps) == ["passive"]


@quick
@given(data=st.data())
def test_a_damaged_config_is_used_or_refused_by_name(data):
    text = (Path(__file__).parents[1] / "stored/v1/run/config.json").read_text()
    content = data.draw(damaged_bytes(text) | damaged_data(json.loads(text)).map(json.dumps))

    def rebuild(path):
        return Run._rebuilt(read_record(path.parent), path.parent)

    read_or_refuse(rebuild, content, "config.json")


@quick
@given(data=st.data())
def test_a_damaged_log_or_checkpoint_is_read_or_refused_by_name(finished, data):
    log, checkpoint = (
        data.draw(damaged_bytes((finished.folder / name).read_bytes()))
        for name in ("episodes.csv", "checkpoint.npz")
    )
    read_or_refuse(lambda path: list(read_episodes(path)), log)
    read_or_refuse(lambda path: restore_checkpoint(path, finished.model), checkpoint)


@pytest.mark.parametrize(
    ("name", "array", "message"),
    [
        ("format_version", 2, "reads only version 1"),
        ("steps", -1, "steps: .* 0"),
        ("steps", [1, 2], "steps: .* integer"),
        ("seconds", np.nan, "seconds: .* finite"),
        ("optimizer/0/exp_avg", np.zeros(1, np.float32), r"exp_avg must be float32 \(4, "),
        ("optimizer/0/exp_avg", None, "missing or unexpected arrays: optimizer/0/exp_avg"),
        ("optimizer/99/step", np.float32(1), "unexpected arrays: optimizer/99/step"),
        ("policy/value_net.bias", np.full(1, np.inf, np.float32), "not finite"),
        ("normalizer/ret_rms/var", -1.0, "var holds negative values"),
    ],
)
def test_a_checkpoint_that_does_not_fit_is_refused(finished, name, array, message):
    arrays, content = read_arrays(finished.folder / "checkpoint.npz") | {name: array}, io.BytesIO()
    np.savez(content, **{name: array for name, array in arrays.items() if array is not None})
    with pytest.raises(ValueError, match=message):
        read_back(lambda path: restore_checkpoint(path, finished.model), content.getvalue())
