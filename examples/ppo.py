"""PPO with action masks in one file, on plain torch: `python examples/ppo.py --steps 1000000`.

It learns RTS-Full-v0 against soldiers-rush, and ends with that rush's games of the benchmark.
"""

import argparse

import gymnasium as gym
import numpy as np
import torch
from torch import nn
from torch.distributions import Categorical

from rts_baselines import evaluate

OPPONENT = "soldiers-rush"
ENVS, ROLLOUT_STEPS, EPOCHS, BATCH_SIZE = 64, 128, 2, 512
LEARNING_RATE, GAMMA, LAMBDA, CLIP, ENTROPY_BONUS = 1e-3, 0.998, 0.96, 0.2, 0.005
FIRST_HANDICAP = 0.6  # the share of its income that the opponent lacks, until the learner wins
# A uniform policy recalls each attack before it arrives, so this one starts out patient.
FIRST_LOGITS = {"wait": 2, "attack": -1} | dict.fromkeys(
    ["more_gold", "more_wood", "scout", "gather", "defend", "retreat"], -2.5
)


class ActorCritic(nn.Module):
    def __init__(self, features, action_names):
        super().__init__()
        self.actor, self.critic = network(features, len(action_names)), network(features, 1)
        self.actor[-1].weight.data *= 0.01
        self.actor[-1].bias.data = torch.tensor([FIRST_LOGITS.get(a, 0.0) for a in action_names])

    def forward(self, observations, masks):
        inputs = 4 * observations  # features lie from 0 to 1, and most are small
        logits = self.actor(inputs).masked_fill(~masks, -1e8)
        return Categorical(logits=logits, validate_args=False), self.critic(inputs)[:, 0]

    @torch.no_grad()
    def choose(self, observations, masks):
        """What `evaluate` takes: from arrays with a row for each game to an action for each."""
        return self(torch.tensor(observations), torch.tensor(masks))[0].sample().numpy()


def network(inputs, outputs):
    hidden = nn.Linear(inputs, 128), nn.ReLU(), nn.Linear(128, 64), nn.ReLU()
    return nn.Sequential(*hidden, nn.Linear(64, outputs))


@torch.no_grad()
def collect(envs, model, observations, infos):
    """Tensors of [step, env], whether each finished game was won, and where to go on from."""
    steps, wins = [], []
    for _ in range(ROLLOUT_STEPS):
        seen = torch.tensor(observations), torch.tensor(infos["action_mask"])
        distribution, values = model(*seen)
        actions = distribution.sample()
        # The time limit is a rule of the game, so no episode is truncated.
        observations, rewards, ended, _, infos = envs.step(actions.numpy())
        if ended.any():
            outcomes = infos["final_info"]["outcome"]
            wins += list(outcomes[ended] == "win")
            rewards += outcomes == "loss"  # a penalty for losing teaches it to put off defeat
        results = torch.tensor(rewards).float(), torch.tensor(ended)
        steps.append((*seen, actions, distribution.log_prob(actions), values, *results))
    *samples, values, rewards, ended = map(torch.stack, zip(*steps, strict=True))
    _, last_values = model(torch.tensor(observations), torch.tensor(infos["action_mask"]))
    advantages = estimate_advantages(rewards, ended, values, last_values)
    return (*samples, advantages, advantages + values), wins, (observations, infos)


def estimate_advantages(rewards, ended, values, next_values):
    advantages, running = torch.zeros_like(rewards), 0
    for step in reversed(range(len(rewards))):
        discount = GAMMA * ~ended[step]
        surprise = rewards[step] + discount * next_values - values[step]
        running = advantages[step] = surprise + discount * LAMBDA * running
        next_values = values[step]
    return advantages


def update(model, optimizer, rollout):
    samples = [tensor.flatten(0, 1) for tensor in rollout]
    for _ in range(EPOCHS):
        for rows in torch.randperm(len(samples[0])).split(BATCH_SIZE):
            *seen, actions, old_log_probs, advantages, returns = (each[rows] for each in samples)
            distribution, values = model(*seen)
            advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
            ratios = (distribution.log_prob(actions) - old_log_probs).exp()
            gains = torch.min(ratios * advantages, ratios.clamp(1 - CLIP, 1 + CLIP) * advantages)
            losses = (values - returns) ** 2 - gains - ENTROPY_BONUS * distribution.entropy()
            optimizer.zero_grad()
            losses.mean().backward()
            nn.utils.clip_grad_norm_(model.parameters(), 0.5)
            optimizer.step()


def train(steps, seed):
    torch.set_num_threads(1)
    torch.manual_seed(seed)
    options = {"opponent": OPPONENT, "handicap": FIRST_HANDICAP, "autoreset_mode": "SameStep"}
    envs = gym.make_vec("rts_gym:RTS-Full-v0", ENVS, **options)
    model = ActorCritic(envs.single_observation_space.shape[0], envs.action_names)
    optimizer = torch.optim.Adam(model.parameters(), LEARNING_RATE, fused=True)
    state, handicap = envs.reset(seed=seed * ENVS), FIRST_HANDICAP
    for done in range(0, steps, ENVS * ROLLOUT_STEPS):
        optimizer.param_groups[0]["lr"] = LEARNING_RATE * (1 - 0.9 * done / steps)
        rollout, wins, state = collect(envs, model, *state)
        update(model, optimizer, rollout)
        handicap = np.clip(handicap + 0.005 * (len(wins) - 2 * sum(wins)), 0, FIRST_HANDICAP)
        envs.set_tasks([{"handicap": handicap}])
        print(f"{done:>9,} steps: won {sum(wins)} of {len(wins)}, handicap {handicap:.0%}")
    return model


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=1_000_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--games", type=int, default=200, help="in the benchmark")
    options = parser.parse_args(arguments)
    model = train(options.steps, options.seed)
    print(evaluate(model.choose, opponents=[OPPONENT], games=options.games))


if __name__ == "__main__":
    main()
