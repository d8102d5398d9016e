"""Build a Stable-Baselines3 model for a run."""

import fnmatch
from collections.abc import Callable
from typing import Any

import torch
from gymnasium import spaces
from stable_baselines3 import A2C, DQN, PPO
from stable_baselines3.common.base_class import BaseAlgorithm
from stable_baselines3.common.on_policy_algorithm import OnPolicyAlgorithm
from stable_baselines3.common.vec_env import VecEnv, VecNormalize

from rts_baselines.evaluation.suites import FULL_UNITS
from rts_baselines.extractor import ChosenFeatures, GameExtractor
from rts_baselines.names import named
from rts_baselines.training.config import RunConfig
from rts_baselines.training.export import ACTIVATIONS
from rts_baselines.training.ppo import LeanMaskablePolicy, LeanMaskablePPO
from rts_gym.errors import InputError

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
            device=_checked_device(config.device),
            **settings.keywords,
        )
    except (TypeError, AssertionError, MemoryError) as error:  # how SB3 refuses a keyword
        raise InputError(f"the keywords of {config.algorithm}: {error}") from error
    normalized.gamma = model.gamma
    if isinstance(model, OnPolicyAlgorithm):
        _set_first_logits(model, _places(envs, "action_names"), config.aids.first_logits)
    return model


def _checked_device(name: str) -> torch.device:
    """SB3 would fall back to the CPU without a word."""
    try:
        return torch.zeros(1, device=name).device
    except (AssertionError, RuntimeError) as error:
        raise InputError(f"cannot use the device {name!r}: {str(error).splitlines()[0]}") from None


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
            raise InputError(f"train takes planes only in {FULL_UNITS}, and there no --observe")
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
