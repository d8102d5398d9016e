"""The lean MaskablePPO beside sb3-contrib's own."""

import copy

import numpy as np
import pytest
import torch
from gymnasium import spaces
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.logger import Logger

from rts_baselines import make_vec_env
from rts_baselines.extractor import GameExtractor
from rts_baselines.training.ppo import LeanMaskablePolicy, LeanMaskablePPO

ACTIONS = [spaces.Discrete(9), spaces.MultiDiscrete([4, 4, 4]), spaces.MultiDiscrete([2, 7, 3])]
ENVS = {
    "RTS-Full-v0": {"map": "small"},
    "RTS-Micro-v0": {"scenario": "marines-3"},  # whose fights end within the rollout
    "RTS-FullUnits-v0": {"map": "small", "planes": False, "own_rows": 8, "enemy_rows": 4},
}


@pytest.fixture(autouse=True)
def seeded_torch():
    torch.set_num_threads(1)
    torch.manual_seed(0)


def policy_of(kind, actions):
    return kind(spaces.Box(0, 1, (5,)), actions, lambda _: 0.1, ortho_init=False)


@pytest.mark.parametrize("actions", ACTIONS, ids=str)
def test_the_lean_policy_equals_the_stock_one(actions):
    lean, stock = (
        policy_of(kind, actions) for kind in (LeanMaskablePolicy, MaskableActorCriticPolicy)
    )
    stock.load_state_dict(lean.state_dict())
    observations, width = torch.rand(200, 5), lean.action_net.out_features
    masks = (torch.rand(200, width) < 0.5) | (torch.arange(width) % 3 == 0)
    chosen, values, log_probs = lean(observations, action_masks=masks)
    assert all(actions.contains(action) for action in chosen.numpy())
    assert log_probs.min() > -20  # so none was masked
    expected = stock.evaluate_actions(observations, chosen, masks)
    torch.testing.assert_close(lean.evaluate_actions(observations, chosen, masks), expected)
    torch.testing.assert_close((values, log_probs), expected[:2])
    best = [each(observations, True, masks)[0] for each in (lean, stock)]
    torch.testing.assert_close(*best)


def test_actions_are_drawn_as_often_as_their_probabilities_say():
    policy, draws = policy_of(LeanMaskablePolicy, spaces.MultiDiscrete([2, 5])), 40_000
    torch.nn.init.normal_(policy.action_net.bias)
    masks = torch.tensor([1, 1, 0, 1, 1, 1, 0]).expand(draws, -1)
    actions, log_probs = policy.act(torch.ones(draws, 5), masks)
    _, first, counts = np.unique(actions.numpy(), axis=0, return_index=True, return_counts=True)
    assert len(counts) == 2 * 3
    np.testing.assert_allclose(counts / draws, log_probs.detach().exp()[first], atol=0.01)


def collected(algorithm, policy, env_id):
    """A model that has played one rollout, and not yet learnt from it."""
    envs = make_vec_env(env_id, 4, **ENVS[env_id])
    network = {"features_extractor_class": GameExtractor} if "Units" in env_id else {}
    settings = {"n_steps": 75, "batch_size": 100, "n_epochs": 2, "ent_coef": 0.1, "seed": 0}
    model = algorithm(policy, envs, policy_kwargs=network, **settings)
    model.set_logger(Logger(None, []))
    _, callback = model._setup_learn(1)
    assert model.collect_rollouts(envs, callback, model.rollout_buffer, model.n_steps)
    return model


@pytest.mark.parametrize("env_id", ENVS)
def test_a_rollout_equals_the_stock_one(env_id):
    lean, stock = (
        collected(algorithm, LeanMaskablePolicy, env_id).rollout_buffer
        for algorithm in (LeanMaskablePPO, MaskablePPO)
    )
    for name in ("observations", "actions", "action_masks", "rewards", "episode_starts"):
        np.testing.assert_equal(getattr(lean, name), getattr(stock, name))
    for name in ("log_probs", "values", "advantages", "returns"):
        np.testing.assert_allclose(getattr(lean, name), getattr(stock, name), atol=1e-5)
    assert lean.episode_starts[1:].any() or "Micro" not in env_id


@pytest.mark.parametrize("env_id", ENVS)
def test_an_update_equals_the_stock_one(env_id):
    lean = collected(LeanMaskablePPO, LeanMaskablePolicy, env_id)
    stock = collected(MaskablePPO, MaskableActorCriticPolicy, env_id)
    stock.rollout_buffer = copy.deepcopy(lean.rollout_buffer)
    before, changes = lean.policy.parameters_to_vector(), []
    for model in (lean, stock):
        model.set_random_seed(1)  # for the order of the samples
        model.train()
        changes.append(model.policy.parameters_to_vector() - before)
    assert np.linalg.norm(changes[0] - changes[1]) < 1e-3 * np.linalg.norm(changes[1])
