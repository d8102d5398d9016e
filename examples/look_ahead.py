"""Plan with copies of a game: try each action, and keep the one that pays most in a minute."""

import copy

import gymnasium as gym


def gain(env, action):
    trial = copy.deepcopy(env)  # with the dice and the opponent's memory
    total = 0.0
    for step in range(30):
        _, reward, terminated, *_ = trial.step(0 if step else action)
        total += reward
        if terminated:
            break
    return total


env = gym.make("rts_gym:RTS-Full-v0", map="small")
_, info = env.reset(seed=0)
for _ in range(6):
    best = max(info["action_mask"].nonzero()[0], key=lambda action: gain(env, action))
    print(info["tick"], env.unwrapped.action_names[best])
    *_, info = env.step(best)
