"""Build a Stable-Baselines3 model for a run, and keep its state as plain arrays."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

import torch
from sb3_contrib import MaskablePPO
from stable_baselines3 import A2C, DQN, PPO
from stable_baselines3.common.base_class import BaseAlgorithm
from stable_baselines3.common.vec_env import VecEnv

from rts_agents.learned.files import Arrays
from rts_baselines.training.config import RunConfig
from rts_baselines.training.networks import ACTIVATIONS, ChosenFeatures, LeanMaskablePolicy

FINAL_LEARNING_RATE_SHARE = 0.1

# The algorithm's class, and its policy.
ALGORITHMS: dict[str, tuple[Callable[..., BaseAlgorithm], Any]] = {
    "maskable-ppo": (MaskablePPO, LeanMaskablePolicy),
    "ppo": (PPO, "MlpPolicy"),
    "a2c": (A2C, "MlpPolicy"),
    "dqn": (DQN, "MlpPolicy"),
}


def build_model(config: RunConfig, envs: VecEnv) -> BaseAlgorithm:
    if config.algorithm not in ALGORITHMS:
        raise ValueError(
            f"unknown algorithm {config.algorithm!r}; choose from {', '.join(ALGORITHMS)}"
        )
    algorithm, policy = ALGORITHMS[config.algorithm]
    settings = config.settings
    policy_keywords: dict[str, Any] = {
        "net_arch": settings.hidden_sizes,
        "activation_fn": ACTIVATIONS[settings.activation],
    }
    if config.observe:
        columns = _columns(config.observe, envs.get_attr("observation_names", 0)[0])
        policy_keywords["features_extractor_class"] = ChosenFeatures
        policy_keywords["features_extractor_kwargs"] = {"columns": columns}
    torch.set_num_threads(settings.torch_threads)
    try:
        return algorithm(
            policy,
            envs,
            learning_rate=settings.learning_rate,
            policy_kwargs=policy_keywords,
            seed=config.seed,
            **{"device": "cpu"} | settings.keywords,
        )
    except (TypeError, AssertionError) as error:  # how SB3 refuses a keyword, or its value
        raise ValueError(f"the keywords of {config.algorithm}: {error}") from error


def _columns(features: Sequence[str], names: Sequence[str]) -> list[int]:
    if unknown := [feature for feature in features if feature not in names]:
        raise ValueError(f"unknown feature {unknown[0]!r}; choose from {', '.join(names)}")
    return [names.index(feature) for feature in features]


def schedule_by(model: BaseAlgorithm, share_left: Callable[[], float]) -> None:
    """Decay the learning rate and exploration with `share_left`, which falls from 1 to 0.

    SB3's own measure of progress counts steps, so it knows nothing of a limit in minutes.
    """
    rate, floor = model.lr_schedule(1), FINAL_LEARNING_RATE_SHARE
    model.lr_schedule = lambda _: rate * (floor + (1 - floor) * share_left())
    if isinstance(model, DQN):
        exploration = model.exploration_schedule
        model.exploration_schedule = lambda _: exploration(share_left())


def model_state(model: BaseAlgorithm) -> Arrays:
    """The weights and the optimiser's moments. SB3's own `save` would pickle them."""
    tensors = {f"policy/{name}": tensor for name, tensor in model.policy.state_dict().items()}
    for index, moments in model.policy.optimizer.state_dict()["state"].items():
        tensors |= {f"optimizer/{index}/{name}": tensor for name, tensor in moments.items()}
    return {name: tensor.numpy(force=True) for name, tensor in tensors.items()}


def restore_model_state(model: BaseAlgorithm, arrays: Arrays) -> None:
    weights: dict[str, torch.Tensor] = {}
    moments: dict[int, dict[str, torch.Tensor]] = defaultdict(dict)
    for key, array in arrays.items():
        match key.split("/"):
            case ["policy", name]:
                weights[name] = torch.tensor(array)
            case ["optimizer", index, name]:
                moments[int(index)][name] = torch.tensor(array)
    model.policy.load_state_dict(weights)
    optimizer = model.policy.optimizer
    optimizer.load_state_dict(optimizer.state_dict() | {"state": moments})
