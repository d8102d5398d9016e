"""Train the supervised classifier on games of many kinds of observer. It needs torch."""

import functools
import itertools
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
from torch import nn

from rts_agents.learned import Policy, PolicySpec
from rts_agents.modelling import Classifier
from rts_agents.modelling.policies import scout_as_usual, scout_harder
from rts_agents.scripted.styles import ChangingStyle
from rts_baselines.modelling.benchmark import share_right
from rts_baselines.modelling.recording import MINUTES, STEPS_A_MINUTE, Game, Tapes, record_games
from rts_baselines.training.export import layer_of
from rts_gym.envs.classify.evidence import TICKS_PER_MINUTE, evidence_names
from rts_gym.envs.classify.steps import observation_names
from rts_gym.envs.classify.styles import STYLES
from rts_gym.game.maps import MAP_NAMES
from rts_gym.game.splits import Split
from rts_gym.rules import load_rules

# These tell more of the observer, and of how often it looks, than of its opponent.
UNREAD_PREFIXES = ("own_", "scouting", "sighted_")
CHANGE_TICKS = 5 * TICKS_PER_MINUTE, 14 * TICKS_PER_MINUTE
# Who plays, and how it scouts, in games on every kind of map. None is the built-in host.
OBSERVERS = {
    "host": (scout_harder, None),
    "host, routine": (scout_as_usual, None),
    "manager": (scout_as_usual, "manager-no-model"),
    "random": (scout_as_usual, "random"),
    "rush, no scouts": (scout_as_usual, "soldiers-rush"),
}
HIDDEN_SIZE = 64
BATCH_SIZE = 512
LEARNING_RATE = 0.01
WEIGHT_DECAY = 0.03
# Test games have other timings and counts, so each sample's clock and counts are scaled by a
# random factor: the spread of its logarithm.
CLOCK_JITTER = 0.12
COUNT_JITTER = 0.3


def varied_games(games: int, split: Split, jobs: int = 1) -> Iterator[tuple[str, list[Game]]]:
    """`games` a style for each kind of observer, and as many in all with a change of style."""
    changes = [ChangingStyle(*pair, CHANGE_TICKS) for pair in itertools.permutations(STYLES, 2)]
    record = functools.partial(record_games, jobs=jobs, split=split)
    yield "host, coast", record(scout_harder, games)
    for seed, (name, (policy, host)) in enumerate(OBSERVERS.items(), start=1):
        yield name, record(policy, games, seed=seed, host=host, map=list(MAP_NAMES))
    count, seed = -(-games * len(STYLES) // len(changes)), len(OBSERVERS) + 1
    yield "host, changes", record(scout_harder, count, seed=seed, opponent=changes)


def accuracies(policy: Policy, games: Sequence[Game]) -> dict[int, dict[str, Any]]:
    """By game-minute."""
    tapes, classifier = Tapes(games), Classifier(policy, observation_names(load_rules()))
    is_right = classifier.confidences(tapes.observations).argmax(axis=-1) == tapes.labels
    rights = is_right.sum(axis=0).tolist()
    return {minute: share_right(rights[minute * STEPS_A_MINUTE], len(games)) for minute in MINUTES}


def learn_classifier(games: Sequence[Game], updates: int, seed: int = 0) -> Policy:
    names = evidence_names(load_rules())
    inputs = [name for name in names if not name.startswith(UNREAD_PREFIXES)]
    columns = [names.index(name) for name in inputs]
    features = torch.tensor(np.concatenate([game.observations[:, columns] for game in games]))
    labels = torch.tensor(np.concatenate([game.labels for game in games])).long()
    torch.set_num_threads(1)
    torch.manual_seed(seed)
    linears = nn.Linear(len(inputs), HIDDEN_SIZE), nn.Linear(HIDDEN_SIZE, len(STYLES))
    network = nn.Sequential(linears[0], nn.ReLU(), linears[1])
    optimizer = torch.optim.AdamW(network.parameters(), LEARNING_RATE, weight_decay=WEIGHT_DECAY)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, updates)
    spreads = torch.tensor(list(map(_jitter_of, inputs)))
    for _ in range(updates):
        rows = torch.randint(len(labels), (BATCH_SIZE,))
        scores = network(_jittered(features[rows], spreads))
        optimizer.zero_grad()
        torch.autograd.backward(nn.functional.cross_entropy(scores, labels[rows]))
        optimizer.step()
        schedule.step()
    spec = PolicySpec(
        name="styles",
        observation_names=names,
        action_names=STYLES,
        inputs=tuple(inputs),
        hidden_sizes=(HIDDEN_SIZE,),
        activation="relu",
        masked=False,
        sampled=False,
    )
    return Policy(spec, list(map(layer_of, linears)))


def _jitter_of(name: str) -> float:
    return CLOCK_JITTER if name == "clock" else 0.0 if name == "coast" else COUNT_JITTER


def _jittered(features: torch.Tensor, spreads: torch.Tensor) -> torch.Tensor:
    """Scales the amount that each feature stands for."""
    scaled = features * (spreads * torch.randn_like(features)).exp()
    return scaled / (scaled + 1 - features)
