"""Record games of RTS-Classify-v0, learn opponent models from them, and score declarations."""
