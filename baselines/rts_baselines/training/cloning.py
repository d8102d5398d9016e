"""Behaviour cloning, by DAgger (Ross, Gordon and Bagnell 2011).

The expert plays the first round of games. The learner plays the later ones, so that the expert
also shows the way out of the states to which the learner's own mistakes lead.
"""

from collections.abc import Iterator
from typing import Any

import torch

from rts_baselines.datasets import joined
from rts_baselines.demonstrations import Demonstration, demonstrate
from rts_baselines.training.run import Run
from rts_baselines.training.settings import CloningSettings

BATCH_SIZE = 256
LEARNING_RATE = 2e-3
FIRST_SEED = 2**39  # of a run's env seeds, of which its own games take the lower half


def clone(run: Run, settings: CloningSettings) -> Iterator[str]:
    """Teach the run's policy, with a line of progress after each round."""
    options = {key: value for key, value in run.config.env_keywords.items() if key != "threads"}
    games: list[Demonstration] = []
    for number in range(settings.rounds):
        first = run.first_env_seed + FIRST_SEED + len(games)
        pupil = run.policy() if games else None
        played = demonstrate(settings.expert, options, range(first, first + settings.games), pupil)
        games += played
        if number == 0:
            run.normalizer.obs_rms.update(joined(games)["observations"])
        loss = _fit(run, joined(games), settings.epochs)
        wins = sum(game.info["outcome"] == "win" for game in played)
        yield (
            f"Cloning, round {number + 1} of {settings.rounds}: the "
            f"{'learner' if pupil else 'expert'} won {wins} of {len(played)}; loss {loss:.3f}"
        )


def _fit(run: Run, steps: dict[str, Any], epochs: int) -> float:
    """Lower the cross-entropy of the expert's actions. Returns its mean in the last epoch."""
    policy: Any = run.model.policy
    arrays = run.normalizer.normalize_obs(steps["observations"]), steps["actions"], steps["masks"]
    observations, actions, masks = (torch.as_tensor(each, device=policy.device) for each in arrays)
    optimizer = torch.optim.Adam(policy.parameters(), LEARNING_RATE, fused=True)
    updates = epochs * -(-len(actions) // BATCH_SIZE)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, updates)
    for _ in range(epochs):
        losses = []
        for rows in torch.randperm(len(actions)).split(BATCH_SIZE):  # type: ignore[no-untyped-call]
            _, log_probs, _ = policy.evaluate_actions(
                observations[rows], actions[rows], masks[rows]
            )
            losses.append(-log_probs.mean())
            optimizer.zero_grad()
            losses[-1].backward()
            optimizer.step()
            schedule.step()
    return torch.stack(losses).mean().item()
