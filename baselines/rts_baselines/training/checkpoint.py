"""A model's state as plain arrays. Stable-Baselines3's `save` would pickle it."""

from collections import defaultdict
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pydantic
import torch
from stable_baselines3.common.base_class import BaseAlgorithm

from rts_agents.learned.arrays import Arrays, check_arrays, read_arrays, write_arrays
from rts_gym.errors import InputError
from rts_gym.files import Strict, blaming, validated


class Progress(Strict):
    """How far a run has come, over all its sittings. Each is an array of the checkpoint."""

    format_version: Literal[1] = 1
    steps: int = pydantic.Field(ge=0, lt=2**40)
    seconds: float = pydantic.Field(ge=0, lt=1e12)
    cpu_seconds: pydantic.NonNegativeFloat


def write_checkpoint(path: Path, model: BaseAlgorithm, progress: Progress) -> None:
    write_arrays(path, {name: np.array(value) for name, value in progress} | model_state(model))


def restore_checkpoint(path: Path, model: BaseAlgorithm) -> Progress:
    arrays = read_arrays(path)
    facts = {name: arrays.pop(name) for name in Progress.model_fields if name in arrays}
    numbers = {name: None if fact.shape else fact.item() for name, fact in facts.items()}
    progress = validated(Progress, numbers, path)
    with blaming(path):
        # A fused optimiser takes the sizes of its moments on trust.
        check_arrays(arrays, _expected_arrays(model, arrays))
        _check_signs(arrays)
    _restore_model(model, arrays)
    model.num_timesteps = progress.steps
    return progress


def model_state(model: BaseAlgorithm) -> Arrays:
    """The weights, the optimiser's moments and the normaliser's."""
    tensors = {f"policy/{name}": tensor for name, tensor in model.policy.state_dict().items()}
    for index, moments in model.policy.optimizer.state_dict()["state"].items():
        tensors |= {f"optimizer/{index}/{name}": tensor for name, tensor in moments.items()}
    arrays = {name: tensor.numpy(force=True) for name, tensor in tensors.items()}
    return arrays | {key: np.array(getattr(*place)) for key, place in _statistics(model).items()}


def _expected_arrays(model: BaseAlgorithm, found: Arrays) -> dict[str, Any]:
    """The type and shape of each. A parameter has no moments until its first update."""
    expected = {name: (array.dtype, array.shape) for name, array in model_state(model).items()}
    optimizer = model.policy.optimizer
    is_adam = isinstance(optimizer, torch.optim.Adam)
    for index, parameter in enumerate(optimizer.param_groups[0]["params"]):
        if (step := f"optimizer/{index}/step") in found:
            expected[step] = np.dtype(np.float32), ()
            for name in ["exp_avg", "exp_avg_sq"] if is_adam else ["square_avg"]:
                expected[f"optimizer/{index}/{name}"] = np.dtype(np.float32), tuple(parameter.shape)
    return expected


def _check_signs(arrays: Arrays) -> None:
    never_negative = "/step", "/exp_avg_sq", "/square_avg", "/var", "/count"
    for name, array in arrays.items():
        if name.endswith(never_negative) and (array < 0).any():
            raise InputError(f"{name} holds negative values")


def _restore_model(model: BaseAlgorithm, arrays: Arrays) -> None:
    weights: dict[str, torch.Tensor] = {}
    moments: dict[int, dict[str, torch.Tensor]] = defaultdict(dict)
    for key, array in arrays.items():
        tensor = torch.tensor(array.copy(order="C"))
        match key.split("/"):
            case ["policy", name]:
                weights[name] = tensor
            case ["optimizer", index, name]:
                moments[int(index)][name] = tensor
    model.policy.load_state_dict(weights)
    optimizer = model.policy.optimizer
    optimizer.load_state_dict(optimizer.state_dict() | {"state": moments})
    for key, (statistic, part) in _statistics(model).items():
        setattr(statistic, part, arrays[key])


def _statistics(model: BaseAlgorithm) -> dict[str, tuple[object, str]]:
    """The object and attribute that hold each of the normaliser's figures."""
    normalizer: Any = model.get_vec_normalize_env()
    features = normalizer.obs_rms["features"] if normalizer.norm_obs_keys else normalizer.obs_rms
    return {
        f"normalizer/{name}/{part}": (statistic, part)
        for name, statistic in [("obs_rms", features), ("ret_rms", normalizer.ret_rms)]
        for part in ("mean", "var", "count")
    }
