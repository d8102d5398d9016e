"""Keep a squad together, with its shooters behind its brawlers."""

from rts_gym.compiled import kernel
from rts_gym.game.fields import UNREACHED, downhill
from rts_gym.game.grid import NOWHERE, STRAIGHT, near, x_of, y_of
from rts_gym.game.lookup import clamped_tile, each, enemy_of
from rts_gym.game.skills.sites import NEAREST_FIRST
from rts_gym.game.state import Game, Player, Unit
from rts_gym.rules.tables import Domain, Role

RANK_GAP_TILES = 3
# How far ahead of the squad's middle member a unit may march.
BRAWLER_LEAD_TILES = 4
SHOOTER_LEAD_TILES = 1


@kernel
def is_brawler(player: Player, unit: Unit) -> bool:
    return player.kinds[unit.kind].weapon.range == 1


@kernel
def along_road(game: Game, player: Player, tile: int, tiles: int) -> int:
    """Go from a tile towards the enemy, until it is so far from home as the crow flies."""
    to_enemy = enemy_of(game, player).from_home
    while near(tile, player.start, tiles - 1):
        ahead = downhill(player, to_enemy, tile, Domain.LAND)
        if ahead == NOWHERE:
            break
        tile = ahead
    return tile


@kernel
def rear_rank(player: Player, post: int) -> int:
    """Where shooters stand when the brawlers stand at `post`."""
    for _ in range(RANK_GAP_TILES):
        post = downhill(player, player.from_home, post, Domain.LAND) or post
    return post


@kernel
def next_place(game: Game, player: Player, post: int, taken: int) -> tuple[int, int]:
    """A tile of its own for one more member, nearest the post first; and the new `taken`."""
    for place in range(taken, len(NEAREST_FIRST)):
        x = x_of(post) + NEAREST_FIRST[place, 0] * player.facing
        tile = clamped_tile(game, x, y_of(post) + NEAREST_FIRST[place, 1] * player.facing)
        if player.chart[tile] & Domain.LAND and player.from_home[tile] != UNREACHED:
            return tile, place + 1
    return post, taken


@kernel
def _marches(player: Player, unit: Unit) -> bool:
    return unit.domain == Domain.LAND and player.from_home[unit.tile] != UNREACHED


@kernel
def median_progress(game: Game, player: Player, squad: int) -> int:
    """How many tiles from home the squad's middle member is. A few stragglers do not move it."""
    histogram, members = game.scratch.histogram, 0
    last = nearest = len(histogram) - 1
    for tiles in range(len(histogram)):
        histogram[tiles] = 0
    for unit in each(player, Role.SOLDIER):
        if unit.squad == squad and _marches(player, unit):
            tiles = min(player.from_home[unit.tile] // STRAIGHT, last)
            histogram[tiles] += 1
            members, nearest = members + 1, min(nearest, tiles)
    behind = 0
    for tiles in range(nearest, last):
        behind += histogram[tiles]
        if 2 * behind > members:
            return tiles
    return UNREACHED


@kernel
def is_too_far_ahead(player: Player, unit: Unit, median: int, goal: int) -> bool:
    lead = BRAWLER_LEAD_TILES if is_brawler(player, unit) else SHOOTER_LEAD_TILES
    cost = player.from_home[unit.tile]
    is_outward_bound = cost < player.from_home[goal]
    return _marches(player, unit) and is_outward_bound and cost // STRAIGHT > median + lead
