"""The whole state of one game, as one record: a copy of its bytes is a copy of the game."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Annotated

import numpy as np

from rts_gym.compiled import I8, I16, I32, I64, Matrix, Vector, record
from rts_gym.compiled.random import Generator
from rts_gym.game.grid import TILES
from rts_gym.game.terrain import MAX_MINES, MAX_SIDE
from rts_gym.rules.tables import MAX_KINDS, Constants, Kind, Role

MAX_UNITS = 200  # for each player, and as many buildings again
SLOTS = 2 * MAX_UNITS + 1  # slot 0 stays empty, and ends the linked lists
SLOT_BITS = 9  # a unit's id is, from its low bits up: its slot, its seat, a serial number
SERIALS = 1 << (30 - SLOT_BITS)  # after this many they start again, so that an id stays positive
NOBODY = 0
MAX_SHOTS = 1024
MAX_SIGHTINGS = 512
ROUTE_STEPS = 24
WHEEL_TICKS = 256
CELL_SIDE = 8
CELLS_ACROSS = MAX_SIDE // CELL_SIDE
FIELDS = 5
SEARCH_BUDGET = 400
COST_BUCKETS = 512  # dearer routes than this count as equally dear
LOG_ROOM = 1024
SQUADS = 8
LOST_SITES = 4
# Of the standing skills. A replay runs them again, so it names the revision that it was played by.
SKILLS_REVISION = 2
NO_SQUAD, ARMY = 0, 1  # new soldiers join ARMY; the other squads are for deciders to fill

BAND_WORDS = 8  # a bitboard is worked on in bands, as most of it is empty
BAND_TILES = 64 * BAND_WORDS
BANDS = TILES // BAND_TILES + 1
Bitboard = Annotated[Vector[np.int64], BANDS * BAND_WORDS]  # a bit per tile


class Order(IntEnum):
    STOP = 0
    MOVE = 1
    ATTACK = 2
    ATTACK_MOVE = 3
    PATROL = 4
    STAND_GROUND = 5
    HARVEST = 6
    REPAIR = 7
    BUILD = 8
    PRODUCE = 9  # train, research, or upgrade the building itself
    CAST = 10
    CANCEL = 11


class Stance(IntEnum):
    FREE = 0  # the squad's units get no orders
    GATHER = 1
    DEFEND = 2
    ATTACK = 3
    RETREAT = 4
    HUNT = 5


@record
class Unit:
    """A unit or a building."""

    id: I32  # NOBODY in an empty slot
    role: I8
    kind: I8
    seat: I8
    side: I8
    domain: I8
    order: I8
    squad: I8
    inside: bool  # a mine, a depot or a building site, and so off the map
    unfinished: bool
    drafted: bool  # a worker called to fight
    needs_field: bool  # until its next order: a quicker way to plan has led it astray
    hp: I16
    tile: I16
    goal: I16  # the order's tile
    wake_at: I32
    busy_until: I32  # a step or a blow cannot be interrupted
    next_to_wake: I16  # slots
    previous_to_wake: I16
    next_in_cell: I16
    origin: I16  # the other end of a patrol
    target: I32  # the order's unit; for a building, the worker that builds or repairs it
    foe: I32  # the enemy that it has picked for itself
    loaded_at: I32  # its weapon
    ready_at: I32  # its product
    swing_ends_at: I32  # its axe; for a site, when its work was last counted
    calm_until: I32  # it chases nobody, having found no way to a foe
    hit_at: I32
    exposed_until: I32  # the enemy sees it, because it has struck
    shot_at_until: I32  # by a squad that avoids overkill, which expects to do this damage
    damage_coming: I16
    mana_from: I32  # the tick at which its mana would have been zero
    work: I16  # ticks spent chopping, or under construction
    load: I16
    load_resource: I8
    resource: I8
    mine: I8
    product: I8
    stuck: I8  # failed attempts at the next step
    steps_left: I8
    route_goal: I16
    route: Annotated[Vector[np.int16], ROUTE_STEPS]  # tiles, the next step last


@record
class Roll:
    """The slots of a player's units of one role, in rising order."""

    count: I16
    slots: Annotated[Vector[np.int16], MAX_UNITS]


@record
class Sighting:
    """An enemy as it was last seen."""

    unit: I32  # never shown to a decider: ids would betray how many units the enemy has made
    label: I32  # what deciders know it by
    tick: I32
    tile: I16
    hp: I16
    kind: I8
    unfinished: bool
    drift: I16  # the step that it had just taken, as a difference of tiles
    storms: I16  # cast at it since
    vain_seconds: I16  # since workers were sent to pull it down, and none has got to it


@record
class LostSite:
    """Where the enemy destroyed an unfinished building."""

    tick: I32
    tile: I16  # its centre


@record
class Field:
    """The cost of the way from each tile to one goal."""

    made_at: I32
    used_at: I32
    goal: I16
    domain: I16
    barrier: I16  # at this cost or less, no way leads nearer
    costs: Annotated[Vector[np.int16], TILES]


@record
class Squad:
    stance: I8
    drilled: bool  # holds formation, focuses fire and dances
    kites: bool
    avoids_overkill: bool
    besieges: bool  # lets its casters and siege engines strike first
    shelled_at: I32  # when they last did
    stormed_at: I32  # when the enemy's last did
    leash: I16  # how far from its post it goes to a fight; 0 for any distance
    post: I16  # where it gathers or whither it retreats
    goal: I16  # where it attacks
    ordered_at: I32
    hit_at: I32
    hit_from: I16
    # As of the last survey.
    members: I16
    centre: I16
    fight: I16  # a tile where a member's foe stands
    sum_x: I32
    sum_y: I32


@record
class Habits:
    """Which standing skills run, and their memory."""

    revision: I8
    employs_workers: bool
    repairs: bool
    guards_workers: bool
    evades: bool  # workers who do not fight run from soldiers before they are hit
    site_helpers: I8  # workers who help the builder of anything larger than a farm
    largest_mob: I16  # of workers, against soldiers
    gold_percent: I8
    scout_leg: I8
    scout_stays: bool  # as a lookout
    intruder: I16  # the tile of an enemy building by the base, and the towers that guard it
    intruder_towers: I16
    scout: I32
    no_wood_until: I32
    sweep_cursor: I32


@record
class Tally:
    commands: I64  # a running hash of every accepted command
    first_attack_at: I32
    units_lost: I32
    sites_lost: I32
    worth_destroyed: I32  # of the enemies that it saw die
    illegal_actions: I32
    refusal: I8  # of the latest macro action


@record
class Player:
    seat: I8
    facing: I8
    sees_all: bool
    has_shore: bool
    buildings_changed: bool  # since `lit_by_buildings` was worked out
    recalls_ruins: bool  # it may remember a building that is gone
    start: I16  # the centre of the first hall
    rally: I16  # a little way from it towards the enemy
    income_percent: I16
    gold: I32
    wood: I32
    promised_gold: I32  # the cost of buildings whose workers are on their way
    promised_wood: I32
    food_used: I16  # with the units in training
    food_made: I16
    gold_bonus_percent: I16
    wood_bonus_percent: I16
    mobiles: I16  # with the units in training
    buildings: I16  # with the sites
    slots: I16  # no unit is in a later one
    sighting_count: I16
    units_made: I32
    labels_given: I32
    tech: I64  # the kinds of which it owns one
    habits: Habits
    tally: Tally
    squads: Annotated[Sequence[Squad], SQUADS]
    owned: Annotated[Vector[np.int16], MAX_KINDS]  # finished; a keep counts as a hall too
    coming: Annotated[Vector[np.int16], MAX_KINDS]  # ordered, and not finished
    kinds: Annotated[Sequence[Kind], MAX_KINDS]  # with its upgrades
    wheel: Annotated[Vector[np.int16], WHEEL_TICKS]  # by tick, the first slot to wake
    cells: Annotated[Vector[np.int16], CELLS_ACROSS**2]  # the first slot in each
    manned_cells: Annotated[Vector[np.int64], CELLS_ACROSS**2 // 64]  # a bit for each
    rolls: Annotated[Sequence[Roll], Role.BUILDING - Role.WORKER + 1]
    units: Annotated[Sequence[Unit], SLOTS]
    # What it knows.
    visible_bands: I64  # a bit for each band that may have a tile set; likewise the next two
    building_bands: I64
    outdated_bands: I64
    visible: Bitboard
    lit_by_buildings: Bitboard
    explored: Bitboard
    swept: Bitboard  # seen during the present search for buildings
    outdated: Bitboard  # where the chart differs from the terrain
    known_gold: Annotated[Vector[np.int32], MAX_MINES]
    lost_sites: Annotated[Sequence[LostSite], LOST_SITES]  # the latest few
    sighting_of: Annotated[Vector[np.int16], SLOTS]  # by the enemy's slot
    sightings: Annotated[Sequence[Sighting], MAX_SIGHTINGS]
    chart: Annotated[Vector[np.int8], TILES]  # the terrain as last seen
    from_home: Annotated[Vector[np.int16], TILES]  # path costs over the empty map
    fields: Annotated[Sequence[Field], FIELDS]


@record
class Shot:
    """A blow, missile or storm between the decision to strike and its landing."""

    due_at: I32
    attacker: I32
    target: I32
    origin: I16
    tile: I16
    seat: I8
    kind: I8
    in_air: bool  # aimed at a flyer
    released: bool
    storm: bool


@record
class Mine:
    gold: I32
    tile: I16


@record
class Node:
    """One way to a tile, in a search."""

    tile: I16
    cost: I16
    parent: I16
    below: I16  # in the stack of its bucket; 0 at the bottom


@record
class Logged:
    """An accepted command."""

    unit: I32
    order: I8
    tile: I16
    subject: I32


@record
class Scratch:
    """Working memory of path searches and recorders. No result depends on what it held before."""

    log_room: I32  # commands are logged while there is any, from the end of `log` backwards
    tiles_visited: I32  # by the latest breadth-first search that found nothing
    visited: Bitboard
    tops: Annotated[Vector[np.int16], COST_BUCKETS]  # by estimated cost, the latest waiting node
    nodes: Annotated[Sequence[Node], 8 * SEARCH_BUDGET + 2]
    queue: Annotated[Vector[np.int16], TILES]
    histogram: Annotated[Vector[np.int16], 256]
    log: Annotated[Sequence[Logged], LOG_ROOM]


@record
class Game:
    tick: I32
    over: bool
    width: I16
    height: I16
    mine_count: I16
    shot_count: I16
    next_shot_at: I32
    unit_seconds: I64  # the units and buildings of both sides, summed each second
    generator: Generator
    constants: Constants
    mines: Annotated[Sequence[Mine], MAX_MINES]
    players: Annotated[Sequence[Player], 2]
    shots: Annotated[Sequence[Shot], MAX_SHOTS]
    terrain: Annotated[Vector[np.int8], TILES]
    occupants: Annotated[Matrix[np.int16], (2, TILES)]  # ground, then air: an id's seat and slot
    scratch: Scratch
