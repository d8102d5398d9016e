"""sb3-contrib's MaskablePPO and its policy, with the same mathematics in fewer tensor operations.

On networks this small, starting an operation costs more than its arithmetic.
"""

from typing import Any

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.utils import obs_as_tensor
from stable_baselines3.common.vec_env import VecEnv
from torch import Tensor

_MASK_PENALTY = 1e8  # finite, so that a masked action adds 0 to the entropy instead of NaN
_PADDING_LOGIT = -1e30  # far below a masked action's


class LeanMaskablePolicy(MaskableActorCriticPolicy):
    """One softmax over all heads, where the stock policy builds and validates three distributions
    for each head in turn. Heads may differ in size.

    Log-probabilities are [heads, choices, batch]: torch vectorises along the last axis, and is
    ten times slower if that is a short head.
    """

    action_net: torch.nn.Linear
    _places: Tensor  # [heads * choices]: where each choice lies among the logits
    _padding: Tensor  # [heads, choices, 1]: added to the logits, for choices that a head lacks

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        keywords.setdefault("optimizer_kwargs", {"eps": 1e-5, "fused": True})  # SB3's epsilon
        super().__init__(*arguments, **keywords)
        space: Any = self.action_space
        sizes = torch.as_tensor(space.nvec if space.shape else [space.n])[:, None]
        choices = torch.arange(int(sizes.max()))
        exists = choices < sizes
        places = (sizes.cumsum(0) - sizes + choices) * exists
        self.register_buffer("_places", places.flatten(), persistent=False)
        self.register_buffer("_padding", ~exists[..., None] * _PADDING_LOGIT, persistent=False)
        self._is_ragged = not exists.all()

    def forward(
        self, obs: Tensor, deterministic: bool = False, action_masks: Any = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        actions, log_probs = self.act(obs, action_masks, deterministic)
        return actions, self.predict_values(obs), log_probs

    def act(self, obs: Any, masks: Any, deterministic: bool = False) -> tuple[Tensor, Tensor]:
        """Actions and their log-probabilities, without the critic's work."""
        log_probs = self._log_probs(self.extract_features(obs), masks)
        actions = log_probs.argmax(dim=1) if deterministic else _drawn(log_probs)
        return actions.T if self.action_space.shape else actions[0], _summed_at(log_probs, actions)

    def evaluate_actions(
        self, obs: Tensor, actions: Tensor, action_masks: Any = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        features: Any = self.extract_features(obs)
        values = self.value_net(self.mlp_extractor.forward_critic(features))
        log_probs = self._log_probs(features, action_masks)
        entropy = -(log_probs.softmax(dim=1) * log_probs).sum(dim=(0, 1))
        return values, _summed_at(log_probs, actions.long().reshape(len(actions), -1).T), entropy

    def _log_probs(self, features: Any, masks: Any) -> Tensor:
        hidden, last = self.mlp_extractor.forward_actor(features), self.action_net
        logits = torch.addmm(last.bias[:, None], last.weight, hidden.T)
        if masks is not None:
            legal = torch.empty_like(logits).copy_(torch.as_tensor(masks).T)
            # What `where` gives, in a tenth of its time.
            logits = torch.addcmul((legal - 1) * _MASK_PENALTY, logits, legal)
        shape = *self._padding.shape[:2], -1
        if self._is_ragged:
            logits = logits.index_select(0, self._places).view(shape) + self._padding
        return logits.view(shape).log_softmax(dim=1)


def _drawn(log_probs: Tensor) -> Tensor:
    """A choice for each head, [heads, batch], with one random number each."""
    cumulative = log_probs.softmax(dim=1).cumsum(dim=1)
    totals = cumulative[:, -1:]
    return (cumulative <= torch.rand_like(totals) * totals).sum(dim=1)


def _summed_at(log_probs: Tensor, actions: Tensor) -> Tensor:
    return log_probs.gather(1, actions[:, None]).sum(dim=(0, 1))


class LeanMaskablePPO(MaskablePPO):
    """Only the actor runs between steps; the critic values the whole rollout at its end.

    The update is the stock one. Our games end by their rules, so none is ever truncated.
    """

    policy: LeanMaskablePolicy
    batch_size: int

    @torch.inference_mode()
    def collect_rollouts(
        self,
        env: VecEnv,
        callback: BaseCallback,
        rollout_buffer: Any,
        n_rollout_steps: int,
        use_masking: bool = True,
    ) -> bool:
        self.policy.set_training_mode(False)
        rollout_buffer.reset()
        callback.on_rollout_start()
        no_values = torch.zeros(env.num_envs)
        for _ in range(n_rollout_steps):
            seen: Any = self._last_obs
            masks = np.asarray(env.env_method("action_masks")) if use_masking else None
            chosen, log_probs = self.policy.act(obs_as_tensor(seen, self.device), masks)
            actions = chosen.numpy(force=True)
            new_obs, rewards, dones, infos = env.step(actions)
            self.num_timesteps += env.num_envs
            callback.update_locals(locals())
            if not callback.on_step():
                return False
            self._update_info_buffer([infos[index] for index in np.flatnonzero(dones)])
            starts = self._last_episode_starts
            rollout_buffer.add(
                seen, actions, rewards, starts, no_values, log_probs, action_masks=masks
            )
            self._last_obs, self._last_episode_starts = new_obs, dones  # type: ignore[assignment]
        self._estimate_advantages(rollout_buffer)
        callback.on_rollout_end()
        return True

    def _estimate_advantages(self, rollout: Any) -> None:
        stride = max(self.batch_size // self.n_envs, 1)  # a minibatch fits the processor's cache
        for first in range(0, rollout.buffer_size, stride):
            steps = slice(first, first + stride)
            values = self._values(_rows(rollout.observations, steps))
            rollout.values[steps] = values.view(-1, self.n_envs).numpy(force=True)
        last_values = self._values(self._last_obs)
        rollout.compute_returns_and_advantage(last_values, self._last_episode_starts)

    def _values(self, observations: Any) -> Tensor:
        return self.policy.predict_values(obs_as_tensor(observations, self.device))


def _rows(observations: Any, steps: slice) -> Any:
    """Some steps of observations that are [steps, envs, ...], as one batch."""
    if isinstance(observations, dict):
        return {key: _rows(part, steps) for key, part in observations.items()}
    return observations[steps].reshape(-1, *observations.shape[2:])
