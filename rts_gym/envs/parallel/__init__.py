"""PettingZoo envs: two players in the full game, and an agent for each unit in the arena."""
