"""A real-time strategy game for reinforcement learning."""
