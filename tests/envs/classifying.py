"""What the tests of RTS-Classify-v0 and of the opponent models share."""

import gymnasium as gym

from rts_gym.envs.classify.steps import ACTION_NAMES, observation_names
from rts_gym.rules import load_rules

CLASSIFY_ID = "rts_gym:RTS-Classify-v0"
FEATURES = observation_names(load_rules())
WAIT, SCOUT = 0, 1
STEPS_A_MINUTE = 12


def make(opponent=None, seed=0, **options):
    """An env that has been reset."""
    env = gym.make(CLASSIFY_ID, **options | ({"opponent": opponent} if opponent else {}))
    env.reset(seed=seed)
    return env


def declare(style):
    return ACTION_NAMES.index(f"declare_{style.replace('-', '_')}")


def wait(env, minutes):
    """The result of the last step."""
    return [env.step(WAIT) for _ in range(round(minutes * STEPS_A_MINUTE))][-1]


def seen(observation):
    return dict(zip(FEATURES, observation.tolist(), strict=False))
