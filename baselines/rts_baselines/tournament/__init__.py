"""Round-robin tournaments in the full game and the arena. `round_robin` puts the parts together."""
