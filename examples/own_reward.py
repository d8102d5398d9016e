"""Pay the learner for what you like: here for wins, and a little for each new worker."""

import gymnasium as gym


class WorkerBonus(gym.Wrapper):
    """Pays the change in a potential, so that losing and retraining workers earns nothing."""

    def reset(self, **keywords):
        observation, info = super().reset(**keywords)
        self.column = self.unwrapped.observation_names.index("own_peasant")
        self.potential = float(observation[self.column])
        return observation, info

    def step(self, action):
        observation, _, terminated, truncated, info = super().step(action)
        before, self.potential = self.potential, float(observation[self.column])
        reward = info["reward_terms"]["outcome"] + 0.5 * (self.potential - before)
        return observation, reward, terminated, truncated, info


env = WorkerBonus(gym.make("rts_gym:RTS-Full-v0", opponent="passive"))
train_peasant = env.unwrapped.action_names.index("train_peasant")
env.reset(seed=0)
print(
    "Reward for a minute of training workers:", sum(env.step(train_peasant)[1] for _ in range(30))
)
