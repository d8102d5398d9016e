"""Build a Stable-Baselines3 model for a run, and keep its state as plain arrays."""

import fnmatch
from collections import defaultdict
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from stable_baselines3 import A2C, DQN, PPO
from stable_baselines3.common.base_class import BaseAlgorithm
from stable_baselines3.common.on_policy_algorithm import OnPolicyAlgorithm
from stable_baselines3.common.vec_env import VecEnv, VecNormalize

from rts_agents.learned.files import Arrays
from rts_baselines.evaluation.suites import FULL_UNITS
from rts_baselines.extractor import GameExtractor
from rts_baselines.names import named
from rts_baselines.training.config import RunConfig
from rts_baselines.training.networks import ACTIVATIONS, ChosenFeatures
from rts_baselines.training.ppo import LeanMaskablePolicy, LeanMaskablePPO

FINAL_LEARNING_RATE_SHARE = 0.1
# Features lie from 0 to 1, so with this none reaches VecNormalize's clipping at 10.
VARIANCE_FLOOR = 0.01

# The algorithm's class, and its policy.
ALGORITHMS: dict[str, tuple[Callable[..., OnPolicyAlgorithm | DQN], Any]] = {
    "maskable-ppo": (LeanMaskablePPO, LeanMaskablePolicy),
    "ppo": (PPO, "MlpPolicy"),
    "a2c": (A2C, "MlpPolicy"),
    "dqn": (DQN, "MlpPolicy"),
}


def build_model(config: RunConfig, envs: VecEnv) -> BaseAlgorithm:
    algorithm, policy = named("algorithm", config.base, ALGORITHMS)
    settings = config.settings
    torch.set_num_threads(settings.torch_threads)
    has_parts = isinstance(envs.observation_space, spaces.Dict)
    keys = ["features"] if has_parts else None
    normalized = VecNormalize(envs, epsilon=VARIANCE_FLOOR, norm_obs_keys=keys)
    try:
        model = algorithm(
            "MultiInputPolicy" if has_parts and policy == "MlpPolicy" else policy,
            normalized,
            learning_rate=settings.learning_rate,
            policy_kwargs=_policy_keywords(config, envs),
            seed=config.seed,
            **{"device": _checked_device(config.device)} | settings.keywords,
        )
    except (TypeError, AssertionError) as error:  # how SB3 refuses a keyword, or its value
        raise ValueError(f"the keywords of {config.algorithm}: {error}") from error
    normalized.gamma = model.gamma
    if isinstance(model, OnPolicyAlgorithm):
        _set_first_logits(model, _places(envs, "action_names"), config.aids.first_logits)
    return model


def _checked_device(name: str) -> torch.device:
    """SB3 would fall back to the CPU without a word."""
    try:
        return torch.zeros(1, device=name).device
    except (AssertionError, RuntimeError) as error:
        raise ValueError(f"cannot use the device {name!r}: {str(error).splitlines()[0]}") from None


def _set_first_logits(
    model: OnPolicyAlgorithm, actions: dict[str, int], logits: dict[str, float]
) -> None:
    biases = model.policy.action_net.get_parameter("bias").data
    for pattern, logit in logits.items():
        for name in fnmatch.filter(actions, pattern) or [pattern]:
            biases[named("action", name, actions) :: len(actions)] = logit  # in every head


def freeze_actor(model: Any, is_frozen: bool) -> None:
    for part in (model.policy.mlp_extractor.policy_net, model.policy.action_net):
        part.requires_grad_(not is_frozen)


def _policy_keywords(config: RunConfig, envs: VecEnv) -> dict[str, Any]:
    keywords: dict[str, Any] = {
        "net_arch": config.settings.hidden_sizes,
        "activation_fn": ACTIVATIONS[config.settings.activation],
    }
    if isinstance(envs.observation_space, spaces.Dict):
        if config.observe or config.env_id != FULL_UNITS:
            raise ValueError(f"train takes planes only in {FULL_UNITS}, and there no --observe")
        keywords["features_extractor_class"] = GameExtractor
    elif config.observe:
        features = _places(envs, "observation_names")
        columns = [named("feature", name, features) for name in config.observe]
        keywords["features_extractor_class"] = ChosenFeatures
        keywords["features_extractor_kwargs"] = {"columns": columns}
    return keywords


def _places(envs: VecEnv, attribute: str) -> dict[str, int]:
    return {name: place for place, name in enumerate(envs.get_attr(attribute, 0)[0])}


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
    """The weights, the optimiser's moments and the normaliser's. SB3's `save` would pickle them."""
    tensors = {f"policy/{name}": tensor for name, tensor in model.policy.state_dict().items()}
    for index, moments in model.policy.optimizer.state_dict()["state"].items():
        tensors |= {f"optimizer/{index}/{name}": tensor for name, tensor in moments.items()}
    arrays = {name: tensor.numpy(force=True) for name, tensor in tensors.items()}
    return arrays | {key: np.array(getattr(*place)) for key, place in _statistics(model).items()}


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
    for key, (statistic, part) in _statistics(model).items():
        setattr(statistic, part, arrays[key].reshape(np.shape(getattr(statistic, part))))


def _statistics(model: BaseAlgorithm) -> dict[str, tuple[object, str]]:
    """The object and attribute that hold each of the normaliser's figures."""
    normalizer: Any = model.get_vec_normalize_env()
    features = normalizer.obs_rms["features"] if normalizer.norm_obs_keys else normalizer.obs_rms
    return {
        f"normalizer/{name}/{part}": (statistic, part)
        for name, statistic in [("obs_rms", features), ("ret_rms", normalizer.ret_rms)]
        for part in ("mean", "var", "count")
    }
