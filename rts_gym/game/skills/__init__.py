"""What deciders build on: compiled routines over commands, which use only what a player knows."""
