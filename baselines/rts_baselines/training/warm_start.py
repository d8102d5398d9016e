"""Put a saved policy's weights into a Stable-Baselines3 model: the reverse of `export`."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from rts_agents.learned import Layer, Policy
from rts_baselines.names import named
from rts_baselines.training.settings import AlgorithmSettings
from rts_gym.envs.full.tasks import able_agent
from rts_gym.errors import InputError
from rts_gym.game.registry import agent_names
from rts_gym.rules import RulesChoice, load_rules

# As the normaliser's count of samples, which no run's steps can then move. Unlike its `training`
# flag, this is in the checkpoint, and leaves the scaling of rewards free to adapt.
FROZEN_COUNT = 1e15


def starting_policy(settings: AlgorithmSettings, rules: RulesChoice) -> Policy:
    """Only built-in ones, so that resuming a stranger's run imports nothing."""
    assert settings.warm_start
    name = settings.warm_start.policy
    named("warm start", name, agent_names())
    policy = getattr(able_agent(name, load_rules(rules)), "policy", None)
    if not isinstance(policy, Policy):
        raise InputError(f"a warm start needs a trained policy, and {name} is none")
    sizes, activation = list(policy.spec.hidden_sizes), policy.spec.activation
    if (sizes, activation) != (settings.hidden_sizes, settings.activation):
        raise InputError(
            f'a warm start from {name} needs hidden_sizes = {sizes} and activation = "{activation}"'
        )
    return policy


def take_over(model: Any, policy: Policy, observations: NDArray[np.float32]) -> None:
    """Make a new model play as the policy does, with a normaliser fitted to the observations."""
    statistics = model.get_vec_normalize_env().obs_rms
    statistics.update(observations)
    statistics.count = FROZEN_COUNT  # any drift would change what the weights mean
    load_actor(model, policy)
    # The critic starts from the actor's features, which already describe the game.
    networks = model.policy.mlp_extractor
    networks.value_net.load_state_dict(networks.policy_net.state_dict())
    torch.nn.init.zeros_(model.policy.value_net.weight)


def load_actor(model: Any, policy: Policy) -> None:
    """A saved policy takes raw features, so its first layer is made to undo the normaliser."""
    normalizer = model.get_vec_normalize_env()
    deviation = np.sqrt(normalizer.obs_rms.var + normalizer.epsilon)
    (weights, biases), *later = policy.layers
    first = Layer(weights * deviation[:, None], biases + normalizer.obs_rms.mean @ weights)
    modules = *model.policy.mlp_extractor.policy_net, model.policy.action_net
    linears = (module for module in modules if isinstance(module, torch.nn.Linear))
    for linear, layer in zip(linears, [first, *later], strict=True):
        linear.load_state_dict(
            {"weight": torch.tensor(layer.weights.T), "bias": torch.tensor(layer.biases)}
        )
