"""Open-field combat: the micro environments' game, and the searches' forward model."""
