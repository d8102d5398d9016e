"""Behaviour cloning, by DAgger (Ross, Gordon and Bagnell 2011).

The expert plays the first round of games. The learner plays the later ones, so that the expert
also shows the way out of the states to which the learner's own mistakes lead.
"""

from collections.abc import Iterator
from typing import Any

import torch

from rts_agents.learned import Policy
from rts_baselines.datasets import joined
from rts_baselines.demonstrations import Demonstration, demonstrate
from rts_baselines.training.run import Run
from rts_baselines.training.settings import CloningSettings, WarmStartSettings
from rts_baselines.training.warm_start import starting_policy, take_over

BATCH_SIZE = 256
LEARNING_RATE = 2e-3
FIRST_SEED = 2**39  # of a run's env seeds, of which its own games take the lower half


def clone(run: Run, settings: CloningSettings) -> Iterator[str]:
    """Teach the run's policy, with a line of progress after each round."""
    games: list[Demonstration] = []
    for number in range(settings.rounds):
        pupil = run.policy() if games else None
        played = _play(run, settings.expert, len(games), settings.games, pupil)
        games += played
        if number == 0:
            run.normalizer.obs_rms.update(joined(games)["observations"])
        loss = _fit(run, joined(games), settings.epochs)
        wins = sum(game.info["outcome"] == "win" for game in played)
        yield (
            f"Cloning, round {number + 1} of {settings.rounds}: the "
            f"{'learner' if pupil else 'expert'} won {wins} of {len(played)}; loss {loss:.3f}"
        )


def copy_weights(run: Run, settings: WarmStartSettings) -> Iterator[str]:
    """An expert that is a network of the learner's shape needs no imitating."""
    policy = starting_policy(run.config.settings, run.config.env_keywords.get("rules"))
    played = _play(run, settings.policy, 0, settings.games)
    take_over(run.model, policy, joined(played)["observations"])
    wins = sum(game.info["outcome"] == "win" for game in played)
    yield f"Starting from {settings.policy}, which won {wins} of {len(played)}."


def _play(
    run: Run, expert: str, earlier: int, count: int, pupil: Policy | None = None
) -> list[Demonstration]:
    options = {key: value for key, value in run.config.env_keywords.items() if key != "threads"}
    first = run.first_env_seed + FIRST_SEED + earlier
    return demonstrate(expert, options, range(first, first + count), pupil)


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
