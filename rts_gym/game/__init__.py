"""The full game on tiles."""
