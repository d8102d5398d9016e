"""RTS-Full-v0: a whole game by macro actions."""
