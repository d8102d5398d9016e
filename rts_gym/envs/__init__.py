"""The Gymnasium environments: spaces, observations, actions and rewards over the engine."""
