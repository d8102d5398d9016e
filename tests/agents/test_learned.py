"""Policies as plain arrays and JSON."""

import json
import shutil
import subprocess
import sys

import gymnasium as gym
import numpy as np
import pytest
from formats import SAVINGS, damaged_bytes, damaged_data, quick, read_or_refuse
from hypothesis import given
from hypothesis import strategies as st

from rts_agents.learned import Layer, Policy, PolicySpec, load_policy, read_policy, save_policy
from rts_agents.learned import arrays as array_files
from rts_gym.envs.full.actions import action_names
from rts_gym.envs.full.observations import observation_names
from rts_gym.rules import load_rules

FEATURES, ACTIONS = observation_names(load_rules()), action_names(load_rules())


def random_policy(**changes):
    fields = {
        "name": "sample",
        "observation_names": FEATURES,
        "action_names": ACTIONS,
        "inputs": FEATURES,
        "hidden_sizes": (16,),
        "activation": "relu",
        "masked": True,
        "sampled": True,
    }
    spec, generator = PolicySpec(**fields | changes), np.random.default_rng(0)
    shapes = zip(spec.widths, spec.widths[1:], strict=False)
    layers = [
        Layer(*(generator.standard_normal(size, np.float32) / 4 for size in (shape, shape[1])))
        for shape in shapes
    ]
    return Policy(spec, layers)


def random_inputs(count):
    generator = np.random.default_rng(1)
    masks = generator.random((count, len(ACTIONS))) < 0.2
    masks[:, 0] = True
    return generator.random((count, len(FEATURES)), np.float32), masks


@pytest.fixture
def folder(tmp_path):
    save_policy(random_policy(), tmp_path)
    return tmp_path


def test_a_saved_policy_plays_as_it_did(folder):
    inputs = random_inputs(100)
    np.testing.assert_equal(load_policy(folder).policy(*inputs), random_policy()(*inputs))


@pytest.mark.parametrize("sampled", [True, False])
def test_actions_are_legal_and_independent_of_the_batch(sampled):
    policy, (observations, masks) = random_policy(sampled=sampled), random_inputs(200)
    actions = policy(observations, masks)
    assert masks[np.arange(200), actions].all()
    assert actions.tolist() == [policy(observations[[i]], masks[[i]])[0] for i in range(200)]


def test_samples_follow_the_softmax_when_only_the_clock_moves():
    policy = random_policy(inputs=("gold",))
    observations = np.zeros((5000, len(FEATURES)), np.float32)
    observations[:, FEATURES.index("clock")] = np.linspace(0, 1, 5000)
    actions = policy(observations, np.ones((5000, len(ACTIONS)), bool))
    weights = np.exp(policy.scores(observations)[0])
    shares = np.bincount(actions, minlength=len(ACTIONS)) / 5000
    np.testing.assert_allclose(shares, weights / weights.sum(), atol=0.01)


def test_a_folder_is_an_opponent_without_torch(folder):
    program = (
        "import sys, gymnasium; "
        "env = gymnasium.make('rts_gym:RTS-Full-v0', opponent=sys.argv[1]); "
        "env.reset(seed=0); env.step(0); "
        "assert 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program, folder], check=True)


def test_a_policy_for_other_features_is_refused(tmp_path):
    save_policy(random_policy(observation_names=(*FEATURES, "weather")), tmp_path)
    with pytest.raises(ValueError, match="trained on other features or actions: weather"):
        gym.make("rts_gym:RTS-Full-v0", opponent=tmp_path)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"weights_0": np.array([{}], object)}, "allow_pickle"),
        ({"weights_0": np.zeros((2, 2), np.float32)}, "weights_0 must be float32"),
        ({"biases_0": np.full(16, np.nan, np.float32)}, "not finite"),
        ({"weights_2": np.zeros(1)}, "unexpected arrays: weights_2"),
    ],
)
def test_bad_weights_are_refused(folder, changes, message):
    with np.load(folder / "policy.npz") as archive:
        arrays = dict(archive) | changes
    np.savez(folder / "policy.npz", **arrays)
    with pytest.raises(ValueError, match=message):
        load_policy(folder)


@pytest.mark.parametrize("name", ["policy.npz", "policy.json"])
def test_a_file_cut_short_is_named(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:500])
    with pytest.raises(ValueError, match=name):
        load_policy(folder)


@pytest.mark.parametrize("save", SAVINGS.values(), ids=SAVINGS)
def test_a_policy_reads_the_same_however_it_was_saved(folder, save):
    (folder / "policy.json").write_bytes(save((folder / "policy.json").read_text()))
    assert read_policy(folder).spec == random_policy().spec


@quick
@given(data=st.data())
def test_a_damaged_policy_plays_or_is_refused_by_name(folder, data):
    text = (folder / "policy.json").read_text()
    damage = {
        "policy.json": damaged_bytes(text) | damaged_data(json.loads(text)).map(json.dumps),
        "policy.npz": damaged_bytes((folder / "policy.npz").read_bytes()),
    }

    def play(path):
        for other in damage.keys() - {path.name}:
            shutil.copy(folder / other, path.parent)
        try:
            policy = read_policy(path.parent)
        except ValueError as error:  # two files that disagree are blamed on the weights
            raise ValueError(str(error).replace("policy.npz", path.name, 1)) from None
        features, actions = len(policy.spec.observation_names), policy.spec.widths[-1]
        assert policy(np.ones((1, features), np.float32), np.ones((1, actions), bool)) < actions

    for name, strategy in damage.items():
        read_or_refuse(play, data.draw(strategy), name)


def test_arrays_that_unpack_beyond_the_limit_are_refused(folder, monkeypatch):
    monkeypatch.setattr(array_files, "MAX_ARRAY_BYTES", 100_000)
    np.savez_compressed(folder / "policy.npz", weights_0=np.zeros(100_000))
    with pytest.raises(ValueError, match=r"policy\.npz.* over the limit"):
        read_policy(folder)


def test_a_newer_format_is_refused(folder):
    spec = json.loads((folder / "policy.json").read_text()) | {"format_version": 2}
    (folder / "policy.json").write_text(json.dumps(spec))
    with pytest.raises(ValueError, match="format_version"):
        load_policy(folder)
