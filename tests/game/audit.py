"""What must be true of every game at every tick, worked out again from its units."""

import numpy as np

from rts_gym.game.grid import STRIDE, tile_at, x_of, y_of
from rts_gym.game.lookup import SEAT_AND_SLOT_MASK, SLOT_MASK
from rts_gym.game.state import CELL_SIDE, CELLS_ACROSS, MAX_UNITS, WHEEL_TICKS, Order
from rts_gym.game.terrain import Terrain
from rts_gym.rules.tables import MAX_KINDS, Domain, Role


def audit(game):
    _check_board(game)
    for player in game.players:
        _check_counts(player)
        _check_lists(game, player)
        units = living(player)
        assert (units["hp"] > 0).all()
        assert (units["hp"] <= player.kinds["hp"][units["kind"]]).all()
        assert min(player.gold, player.wood) >= 0


def living(player):
    return player.units[player.units["id"] != 0]


def _check_board(game):
    """No two units share a tile of one layer, and each stands on ground that bears it."""
    occupants, is_built_on = np.zeros_like(game.occupants), np.zeros(len(game.terrain), bool)
    for player in game.players:
        units = living(player)
        fields = ["id", "tile", "side", "domain", "role"]
        for unit_id, tile, side, domain, role in units[~units["inside"]][fields].tolist():
            tiles = [tile + y * STRIDE + x for y in range(side) for x in range(side)]
            layer = occupants[int(domain == Domain.AIR)]
            assert not layer[tiles].any(), f"two units at {x_of(tile)}, {y_of(tile)}"
            layer[tiles] = unit_id & SEAT_AND_SLOT_MASK
            is_built_on[tiles] |= role == Role.BUILDING
            assert role == Role.BUILDING or game.terrain[tile] & domain
    assert (occupants == game.occupants).all()
    assert (is_built_on == (game.terrain == Terrain.BUILDING)).all()


def _products(units, *orders):
    return units["product"][np.isin(units["order"], orders)]


def _check_counts(player):
    units, kinds = living(player), player.kinds
    finished, sites = units["kind"][~units["unfinished"]], units["kind"][units["unfinished"]]
    ordered = _products(units, Order.BUILD, Order.PRODUCE)
    owned = (kinds["counts_as"][finished, None] >> np.arange(MAX_KINDS) & 1).sum(axis=0)
    is_upgrade = kinds["role"] == Role.UPGRADE
    assert (player.owned == owned)[~is_upgrade].all()
    assert (player.owned + player.coming <= 1)[is_upgrade].all()
    assert player.tech == sum(1 << int(kind) for kind in np.flatnonzero(player.owned))
    assert (player.coming == np.bincount([*sites, *ordered], minlength=MAX_KINDS)).all()
    mouths = kinds[[*units["kind"], *ordered]]
    mouths = mouths[np.isin(mouths["role"], (Role.WORKER, Role.SOLDIER))]
    assert player.mobiles == len(mouths) <= MAX_UNITS
    assert player.buildings == (units["role"] == Role.BUILDING).sum() <= MAX_UNITS
    assert player.food_used == mouths["eats"].sum()
    assert player.food_made == kinds["feeds"][finished].sum()
    planned = kinds[_products(units, Order.BUILD)]
    assert player.promised_gold == planned["gold"].sum()
    assert player.promised_wood == planned["wood"].sum()


def _listed(heads, links):
    """The pairs of list and slot in some linked lists."""
    pairs, links = [], links.tolist()
    for head in np.flatnonzero(heads).tolist():
        slot = int(heads[head])
        while slot:
            pairs.append((head, slot))
            slot = links[slot]
            assert len(pairs) < len(links), "a list runs in a circle"
    return sorted(pairs)


def _pairs(heads, units):
    return sorted(zip(heads.tolist(), (units["id"] & SLOT_MASK).tolist(), strict=True))


def _check_lists(game, player):
    units = living(player)
    awake, outside = units[units["wake_at"] > 0], units[~units["inside"]]
    assert (awake["wake_at"] > game.tick).all()
    assert np.isin(units["order"][units["wake_at"] == 0], (Order.STOP, Order.STAND_GROUND)).all()
    spokes = awake["wake_at"] % WHEEL_TICKS
    assert _listed(player.wheel, player.units["next_to_wake"]) == _pairs(spokes, awake)
    cells = y_of(outside["tile"]) // CELL_SIDE * CELLS_ACROSS + x_of(outside["tile"]) // CELL_SIDE
    assert _listed(player.cells, player.units["next_in_cell"]) == _pairs(cells, outside)
    manned = player.manned_cells[:, None] >> np.arange(64) & 1
    assert (manned.ravel() == (player.cells != 0)).all()
    for role, roll in enumerate(player.rolls, Role.WORKER):
        slots = np.flatnonzero(player.units["role"] == role)
        assert roll.slots[: roll.count].tolist() == slots.tolist()
    for builder in units[units["inside"] & (units["wake_at"] == 0)]:
        assert builder.target in units["id"][units["unfinished"]], "a worker has vanished"


def visible_by_brute_force(game, seat):
    """By [y, x], whether a tile's distance to some unit, rounded down, is within its sight."""
    player = game.players[seat]
    y, x = np.indices((game.height, game.width))
    visible = np.zeros_like(x, bool)
    for unit in living(player):
        left, top, last = x_of(int(unit.tile)), y_of(int(unit.tile)), int(unit.side) - 1
        distance = np.hypot(x - x.clip(left, left + last), y - y.clip(top, top + last))
        visible |= (distance.astype(int) <= player.kinds[unit.kind].sight) & ~unit.inside
    return visible


def unpacked(game, bitboard):
    y, x = np.indices((game.height, game.width))
    return bitboard[tile_at(x, y) >> 6] >> (tile_at(x, y) & 63) & 1 == 1
