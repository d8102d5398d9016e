"""Maps: generated from a seed, read from a file, or given as arrays."""

from rts_gym.game.maps.map_file import read_terrain, save_map
from rts_gym.game.maps.sources import MAP_NAMES, MapChoice, MapSource, open_map
from rts_gym.game.maps.spec import MapSpec

__all__ = ["MAP_NAMES", "MapChoice", "MapSource", "MapSpec", "open_map", "read_terrain", "save_map"]
