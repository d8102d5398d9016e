"""How fast everything runs on this machine. `cases` lists what is timed, and `clock` times it."""
