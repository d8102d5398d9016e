"""Convert a Stable-Baselines3 model to a policy that plays in NumPy."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.base_class import BaseAlgorithm
from stable_baselines3.common.torch_layers import FlattenExtractor
from stable_baselines3.dqn.policies import DQNPolicy
from torch import nn

from rts_agents.learned import Layer, Policy, PolicySpec
from rts_agents.learned.policy import Activation, Role
from rts_baselines.extractor import ChosenFeatures
from rts_gym.errors import InputError

ACTIVATIONS: dict[Activation, type[nn.Module]] = {"relu": nn.ReLU, "tanh": nn.Tanh}


def export_policy(
    model: BaseAlgorithm,
    name: str,
    observation_names: Sequence[str],
    action_names: Sequence[str],
    role: Role | None = None,
) -> Policy:
    """A copy of a model's MlpPolicy that plays as it did in training, without torch."""
    extractor, modules = _actor(model.policy)
    columns = getattr(extractor, "columns", range(len(observation_names)))
    linears = [module for module in modules if isinstance(module, nn.Linear)]
    spec = PolicySpec(
        name=name,
        observation_names=tuple(observation_names),
        action_names=tuple(action_names),
        inputs=tuple(observation_names[column] for column in columns),
        hidden_sizes=tuple(linear.out_features for linear in linears[:-1]),
        activation=_activation(extractor, modules),
        masked=isinstance(model.policy, MaskableActorCriticPolicy),
        sampled=not isinstance(model.policy, DQNPolicy),
        heads=model.action_space.shape[0] if model.action_space.shape else None,
        role=role,
    )
    layers = [layer_of(linear) for linear in linears]
    if (normalizer := model.get_vec_normalize_env()) and normalizer.norm_obs:
        layers[0] = _normalizing(layers[0], normalizer, list(columns))
    return Policy(spec, layers)


def _normalizing(first: Layer, normalizer: Any, columns: list[int]) -> Layer:
    """A first layer that takes raw features, as normalising them is linear too."""
    mean = normalizer.obs_rms.mean[columns]
    deviation = np.sqrt(normalizer.obs_rms.var[columns] + normalizer.epsilon)
    if (np.maximum(mean, 1 - mean) / deviation > normalizer.clip_obs).any():
        raise _unsupported("a VecNormalize that clips")
    weights = first.weights / deviation[:, None]
    return Layer(weights.astype(np.float32), (first.biases - mean @ weights).astype(np.float32))


def _actor(policy: Any) -> tuple[nn.Module, list[nn.Module]]:
    """The features extractor, and the modules that lead from it to a score for each action."""
    if isinstance(policy, DQNPolicy):
        return policy.q_net.features_extractor, list(policy.q_net.q_net.children())
    if not hasattr(policy, "mlp_extractor") or hasattr(policy, "lstm_actor"):
        raise _unsupported(type(policy).__name__)
    return policy.pi_features_extractor, [*policy.mlp_extractor.policy_net, policy.action_net]


def _activation(extractor: nn.Module, modules: list[nn.Module]) -> Activation:
    if type(extractor) not in (FlattenExtractor, ChosenFeatures):
        raise _unsupported(type(extractor).__name__)
    for name, kind in ACTIVATIONS.items():
        if all(isinstance(module, nn.Linear | kind) for module in modules):
            return name
    raise _unsupported(type(modules[1]).__name__)


def layer_of(linear: nn.Linear) -> Layer:
    return Layer(linear.weight.numpy(force=True).T.copy(), linear.bias.numpy(force=True).copy())


def _unsupported(part: str) -> InputError:
    return InputError(
        f"only an MlpPolicy with ReLU or Tanh can be converted, not one with {part}"
        "; pass a function from observations and masks to actions instead"
    )
