"""What a player has seen of its opponent, remembered and turned into named features from 0 to 1.

RTS-Classify-v0, OpponentBelief and the manager all gather it here. It reads the player's own units
and sightings, and of the enemy only where it started.
"""

import math
from collections.abc import Sequence
from enum import IntEnum
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from rts_gym.compiled import I16, I32, Matrix, Vector, entry, kernel, record
from rts_gym.envs.full.observations import AGE_SCALE, squash
from rts_gym.game.bitboards import has_bit
from rts_gym.game.grid import gap, x_of, y_of
from rts_gym.game.lookup import clamped_tile, enemy_of, is_alive
from rts_gym.game.state import NO_SQUAD, Game, Player, Sighting
from rts_gym.rules import Rules
from rts_gym.rules.tables import MAX_KINDS, TICKS_PER_SECOND, Role

TICKS_PER_MINUTE = 60 * TICKS_PER_SECOND
HALF_LIFE_TICKS = 2 * TICKS_PER_MINUTE
CLOCK_SCALE = 10 * TICKS_PER_MINUTE
UNITS_SCALE = 40
COUNT_SCALE = 2
RAID_SCALE = 30  # seconds, summed over the raiders
BASE_TILES = 9  # how far from its first hall the enemy's base is taken to reach
BASE_SAMPLE_TILES = 3


class Feature(IntEnum):
    CLOCK = 0
    COAST = 1
    OWN_UNITS = 2
    OWN_LOSSES = 3
    SCOUTING = 4
    BASE_EXPLORED = 5
    BASE_AGE = 6
    ATTACK_SHARE = 7
    ATTACK_AGE = 8
    SHELLING_AGE = 9


FIRST_KIND = len(Feature)
COUNTS = ("sighted", "met", "fresh", "raiding")  # a feature of each for every kind
COUNTS_A_KIND = len(COUNTS)


@record
class Trace:
    """Of one kind of enemy."""

    sighted: I16  # since the look before
    known: I16  # seen, and not seen destroyed
    met: I16  # ever: it stays when they are destroyed
    fresh: np.float32  # as `met`, but it fades
    raiding: np.float32  # seconds spent near the player's home; it fades too


@record
class Evidence:
    looked_at: I32
    labels_met: I32
    units_lost: I32
    new_losses: I32
    base_seen_at: I32
    attacked_at: I32
    attack_ticks: I32
    shelled_at: I32
    traces: Annotated[Sequence[Trace], MAX_KINDS]


def evidence_names(rules: Rules) -> tuple[str, ...]:
    spec = rules.spec
    return (
        *(feature.name.lower() for feature in Feature),
        *(f"{count}_{name}" for name in spec.units for count in COUNTS),
        *(f"{count}_{name}" for name in spec.buildings for count in COUNTS[:-1]),
    )


def amounts(features: NDArray[np.float32], scale: float) -> NDArray[np.float32]:
    """What features with a scale stand for."""
    return scale * features / (1 - features)


@kernel
def _is_raider(game: Game, player: Player, sighting: Sighting) -> bool:
    """A fighter that has come two thirds of the way. One that meets our own attack has not."""
    kind = player.kinds[sighting.kind]
    if kind.role != Role.SOLDIER or kind.weapon.targets == 0:
        return False
    behind = gap(sighting.tile, 1, enemy_of(game, player).start, 1)
    return behind >= 2 * gap(sighting.tile, 1, player.start, 1)


@kernel
def _note_sighting(game: Game, player: Player, evidence: Evidence, sighting: Sighting) -> None:
    trace = evidence.traces[sighting.kind]
    trace.known += 1
    if sighting.tick <= evidence.looked_at:
        return
    trace.sighted += 1
    if sighting.label > evidence.labels_met:
        trace.met += 1
        trace.fresh += 1
    if player.kinds[sighting.kind].stores != 0:
        evidence.base_seen_at = max(evidence.base_seen_at, sighting.tick)
    if _is_raider(game, player, sighting):
        trace.raiding += (game.tick - evidence.looked_at) / TICKS_PER_SECOND
        evidence.attacked_at = game.tick


@kernel
def _is_shelled(player: Player, since: int) -> bool:
    """A blow that raised no alarm came from nobody in sight."""
    since = max(since, player.squads[NO_SQUAD].hit_at)
    for unit in player.units[: player.slots]:
        if unit.role == Role.BUILDING and unit.hit_at > since:
            return True
    return False


@kernel
def gather(game: Game, player: Player, evidence: Evidence) -> None:
    """Add what was seen since the last look, which should be a few seconds ago at most."""
    elapsed = game.tick - evidence.looked_at
    if elapsed == 0:
        return
    traces = evidence.traces[: game.constants.kind_count]
    kept = np.float32(math.exp(-math.log(2) * elapsed / HALF_LIFE_TICKS))
    for trace in traces:
        trace.sighted = trace.known = 0
        trace.fresh *= kept
        trace.raiding *= kept
    for sighting in player.sightings[: player.sighting_count]:
        _note_sighting(game, player, evidence, sighting)
    for trace in traces:
        if trace.known > trace.met:  # a hall that has become a keep has its old label
            trace.fresh += trace.known - trace.met
            trace.met = trace.known
    if evidence.attacked_at == game.tick:
        evidence.attack_ticks += elapsed
    if _is_shelled(player, evidence.looked_at):
        evidence.shelled_at = game.tick
    evidence.new_losses = player.tally.units_lost - evidence.units_lost
    evidence.units_lost, evidence.labels_met = player.tally.units_lost, player.labels_given
    evidence.looked_at = game.tick


@kernel
def _share_of_base_explored(game: Game, player: Player) -> float:
    base, explored, samples = enemy_of(game, player).start, 0, 0
    for down in range(-BASE_TILES, BASE_TILES + 1, BASE_SAMPLE_TILES):
        for across in range(-BASE_TILES, BASE_TILES + 1, BASE_SAMPLE_TILES):
            tile = clamped_tile(game, x_of(base) + across, y_of(base) + down)
            explored, samples = explored + has_bit(player.explored, tile), samples + 1
    return explored / samples


@kernel
def _age(game: Game, tick: int) -> float:
    return squash(game.tick - tick, AGE_SCALE) if tick > 0 else 1.0


@kernel
def describe(game: Game, player: Player, evidence: Evidence, out: Vector[np.float32]) -> None:
    """Write the features of `evidence_names` at the start of `out`."""
    out[Feature.CLOCK] = squash(game.tick, CLOCK_SCALE)
    out[Feature.COAST] = player.has_shore
    out[Feature.OWN_UNITS] = squash(player.mobiles + player.buildings, UNITS_SCALE)
    out[Feature.OWN_LOSSES] = squash(evidence.new_losses, COUNT_SCALE)
    out[Feature.SCOUTING] = is_alive(game, player.habits.scout)
    out[Feature.BASE_EXPLORED] = _share_of_base_explored(game, player)
    out[Feature.BASE_AGE] = _age(game, evidence.base_seen_at)
    out[Feature.ATTACK_SHARE] = evidence.attack_ticks / max(game.tick, 1)
    out[Feature.ATTACK_AGE] = _age(game, evidence.attacked_at)
    out[Feature.SHELLING_AGE] = _age(game, evidence.shelled_at)
    place = FIRST_KIND
    for kind in range(game.constants.kind_count):
        trace, role = evidence.traces[kind], player.kinds[kind].role
        if role != Role.UPGRADE:
            out[place] = squash(trace.sighted, COUNT_SCALE)
            out[place + 1] = squash(trace.met, COUNT_SCALE)
            out[place + 2] = squash(float(trace.fresh), COUNT_SCALE)
            if role != Role.BUILDING:
                out[place + 3] = squash(float(trace.raiding), RAID_SCALE)
            place += COUNTS_A_KIND - (role == Role.BUILDING)


@entry
def look(
    games: Sequence[Game],
    seats: Vector[np.int64],
    evidences: Sequence[Evidence],
    features: Matrix[np.float32],
) -> None:
    """Gather and describe in each game. One that is over keeps its last features."""
    for index in range(len(games)):
        game = games[index]
        if not game.over:
            gather(game, game.players[seats[index]], evidences[index])
            describe(game, game.players[seats[index]], evidences[index], features[index])
