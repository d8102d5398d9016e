"""Training runs on Stable-Baselines3. This is the only part of the project that needs torch."""
