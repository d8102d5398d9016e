"""RTS-Micro-v0: the learner gives an order to each unit of an army in the arena."""
