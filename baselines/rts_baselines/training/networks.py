"""The torch side of a policy, and its conversion to NumPy."""

from collections.abc import Sequence
from typing import Any

import gymnasium as gym
import numpy as np
import torch
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.base_class import BaseAlgorithm
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor, FlattenExtractor
from stable_baselines3.dqn.policies import DQNPolicy
from torch import Tensor, nn

from rts_agents.learned import Layer, Policy, PolicySpec
from rts_agents.learned.policy import Activation, Role

ACTIVATIONS: dict[Activation, type[nn.Module]] = {"relu": nn.ReLU, "tanh": nn.Tanh}

_MASKED_LOGIT = -1e8  # finite, so that a masked action adds 0 to the entropy instead of NaN


class ChosenFeatures(BaseFeaturesExtractor):
    """Shows a network only some columns of the observation."""

    def __init__(self, observation_space: gym.Space[Any], columns: list[int]) -> None:
        super().__init__(observation_space, len(columns))
        self.columns = columns

    def forward(self, observations: Tensor) -> Tensor:
        return observations[:, self.columns]


class LeanMaskablePolicy(MaskableActorCriticPolicy):
    """The stock policy with one softmax over all heads, where that one builds and validates three
    distributions for each head in turn. Heads may differ in size.
    """

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        space: Any = self.action_space
        sizes = torch.as_tensor(space.nvec if space.shape else [space.n])[:, None]
        choices = torch.arange(int(sizes.max()))
        # [heads, choices]: where each choice lies among the logits, and whether the head has it.
        self._places: Tensor
        self._exists: Tensor
        self.register_buffer("_exists", choices < sizes, persistent=False)
        places = (sizes.cumsum(0) - sizes + choices) * self._exists
        self.register_buffer("_places", places, persistent=False)
        self._is_ragged = not self._exists.all()

    def forward(
        self, obs: Tensor, deterministic: bool = False, action_masks: Any = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        values, log_probs = self._values_and_log_probs(obs, action_masks)
        if deterministic:
            actions = log_probs.argmax(dim=2)
        else:
            # The Gumbel-max trick, which is quicker than torch.multinomial.
            actions = (log_probs - (-torch.rand_like(log_probs).log()).log()).argmax(dim=2)
        shaped = actions if self.action_space.shape else actions[:, 0]
        return shaped, values, _summed_at(log_probs, actions)

    def evaluate_actions(
        self, obs: Tensor, actions: Tensor, action_masks: Any = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        values, log_probs = self._values_and_log_probs(obs, action_masks)
        entropy = -(log_probs.softmax(dim=2) * log_probs).sum(dim=(1, 2))
        return values, _summed_at(log_probs, actions.long()), entropy

    def _values_and_log_probs(self, obs: Tensor, masks: Any) -> tuple[Tensor, Tensor]:
        """The log-probabilities are [batch, heads, choices]."""
        actor, critic = self.mlp_extractor(self.extract_features(obs))
        logits = self.action_net(actor)
        if masks is not None:
            legal = torch.as_tensor(masks, dtype=torch.bool, device=logits.device)
            logits = logits.where(legal, _MASKED_LOGIT)
        if self._is_ragged:
            logits = logits[:, self._places].where(self._exists, -torch.finfo().max / 2)
        return self.value_net(critic), logits.view(-1, *self._places.shape).log_softmax(dim=2)


def _summed_at(log_probs: Tensor, actions: Tensor) -> Tensor:
    return log_probs.gather(2, actions.view(len(actions), -1, 1)).sum(dim=(1, 2))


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


def _unsupported(part: str) -> ValueError:
    return ValueError(
        f"only an MlpPolicy with ReLU or Tanh can be converted, not one with {part}"
        "; pass a function from observations and masks to actions instead"
    )
