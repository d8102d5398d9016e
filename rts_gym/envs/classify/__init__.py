"""RTS-Classify-v0: name a hidden opponent's style, early."""
