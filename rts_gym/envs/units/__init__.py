"""RTS-FullUnits-v0: the learner plays a whole game by commands to units and groups."""
