"""What a picture of a game may show: all of it, or only what one player knows."""

import functools
from typing import Any

import numpy as np
import pygame
from numpy.typing import NDArray

from rts_gym.errors import InputError
from rts_gym.game.grid import STRIDE, TILES, x_of, y_of
from rts_gym.game.state import NOBODY, Order
from rts_gym.game.terrain import MINE_SIDE
from rts_gym.game.vision import VISION_TICKS
from rts_gym.rules import Rules
from rts_gym.rules.tables import TICKS_PER_SECOND, Domain, Resource
from rts_gym.view.art import drawing_of
from rts_gym.view.scene import NO_TEAM, Burst, Figure, Light, Look, Point, Scene, Stock, Streak

MISSILE_COLOUR = "#fff3a8"
BURNS_BELOW = 0.5  # of a building's health
MINES = {
    has_gold: Look(name, ("things", name), MINE_SIDE)
    for has_gold, name in ((True, "mine"), (False, "spent_mine"))
}
_LOADS = {Resource.GOLD: ("gold_load",), Resource.WOOD: ("wood_load",)}
_UNIT_FIELDS = ("id", "kind", "tile", "hp", "unfinished", "load", "load_resource", "mana_from")
_SHOT_FIELDS = ("attacker", "kind", "origin", "tile", "due_at", "released", "storm")


def game_scene(game: Any, rules: Rules, seat: int | None = None) -> Scene:
    """With only what `seat` knows, if one is given. A seat's team is its number."""
    if seat not in (None, 0, 1):
        raise InputError(f"seat must be 0, 1 or None, not {seat!r}")
    if game.width == 0:
        raise InputError("the game has not started: call reset() first")
    kinds, tick = _kinds_of(rules), int(game.tick)
    shots = game.shots[: game.shot_count]
    if seat is None:
        players, light = list(game.players), None
        terrain, gold = game.terrain, game.mines["gold"]
    else:
        players = [player := game.players[seat]]
        terrain, gold = player.chart, player.known_gold
        light = _bits(player.explored) + _bits(player.visible)
        # A missile's trail shows where it came from, so both of its ends must be in sight.
        is_lit = light[[shots["tile"], shots["origin"]]] == Light.VISIBLE
        shots = shots[is_lit[0] & (is_lit[1] | shots["storm"])]
    streaks, bursts, aims = _effects(_rows(shots, _SHOT_FIELDS), kinds, tick)
    figures = [] if seat is None else _sighted_figures(players[0], kinds, tick, aims)
    for player in players:
        figures += _own_figures(game, player, kinds, aims)
    for tile, left in zip(game.mines["tile"][: game.mine_count].tolist(), gold, strict=False):
        place = _centre(tile, MINE_SIDE)
        figures.append(Figure(tile, NO_TEAM, MINES[bool(left > 0)], *place, is_memory=True))
    return Scene(
        tick // TICKS_PER_SECOND,
        pygame.FRect(0, 0, int(game.width), int(game.height)),
        _on_map(game, terrain),
        None if light is None else _on_map(game, light),
        figures,
        streaks,
        bursts,
        {int(player.seat): _stocks(player) for player in players},
    )


class _Kind:
    """A kind's figures as plain Python values, which read much faster than a record's."""

    def __init__(self, rules: Rules, name: str) -> None:
        kind, unit = rules.table[0].kinds[rules.kind(name)], rules.spec.units.get(name)
        drawing = drawing_of(name, unit.domain if unit else None)
        pace = 1 / unit.step_ticks if unit else 0.0
        self.look = Look(name, drawing, int(kind.side), pace, bool(kind.domain == Domain.AIR))
        self.hp, self.ticks, self.flight = int(kind.hp), int(kind.ticks), int(kind.weapon.flight)
        self.casts, self.storm_radius = bool(kind.spell.effect), int(kind.spell.radius)

    def damage_marks(self, hp: int) -> tuple[str, ...]:
        return ("fire",) if hp < BURNS_BELOW * self.hp and not self.look.pace else ()


@functools.lru_cache(8)
def _kinds_of(rules: Rules) -> list[_Kind]:
    return [_Kind(rules, name) for name in rules.names]


def _own_figures(game: Any, player: Any, kinds: list[_Kind], aims: dict[int, int]) -> list[Figure]:
    units, team, tick = player.units[: player.slots], int(player.seat), int(game.tick)
    making = np.flatnonzero(units["order"] == Order.PRODUCE.value)
    progress = {
        unit: 1 - (ready_at - tick) / kinds[product].ticks
        for unit, product, ready_at in _rows(units, ("id", "product", "ready_at"), making)
    }
    on_map = np.flatnonzero((units["id"] != NOBODY) & ~units["inside"])
    full_mana, figures = TICKS_PER_SECOND * max(int(game.constants.max_mana), 1), []
    for unit, number, tile, hp, is_site, load, resource, since in _rows(
        units, _UNIT_FIELDS, on_map
    ):
        kind = kinds[number]
        x, y = _centre(tile, kind.look.side)
        mana = min((tick - since) / full_mana, 1) if kind.casts and not is_site else None
        marks = ("site",) if is_site else _LOADS[resource] if load else kind.damage_marks(hp)
        condition = hp / kind.hp, mana, progress.get(unit), marks, aims.get(unit, 0)
        figures.append(Figure(unit, team, kind.look, x, y, *condition))
    return figures


def _sighted_figures(
    player: Any, kinds: list[_Kind], tick: int, aims: dict[int, int]
) -> list[Figure]:
    sightings, team = player.sightings[: player.sighting_count], 1 - int(player.seat)
    last_look, figures = tick - tick % VISION_TICKS, []
    fields = ("unit", "label", "kind", "tile", "hp", "tick")
    for unit, label, number, tile, hp, seen_at in _rows(sightings, fields):
        kind = kinds[number]
        x, y = _centre(tile, kind.look.side)
        condition = hp / kind.hp, None, None, (), aims.get(unit, 0), seen_at < last_look
        figures.append(Figure(label, team, kind.look, x, y, *condition))
    return figures


def _effects(
    shots: Any, kinds: list[_Kind], tick: int
) -> tuple[list[Streak], list[Burst], dict[int, int]]:
    """And which way each attacker faces."""
    streaks, bursts, aims = [], [], {}
    for attacker, number, origin, tile, due_at, is_released, is_storm in shots:
        kind, source, target = kinds[number], _centre(origin), _centre(tile)
        if is_storm:
            bursts.append(Burst("storm", target, 2 * kind.storm_radius + 1))
            continue
        aims[attacker] = (target[0] > source[0]) - (target[0] < source[0])
        if kind.flight == 0:
            bursts.append(Burst("spark", _towards(target, source, 0.4), 0.7))
        elif is_released:
            head = _towards(target, source, (due_at - tick) / kind.flight)
            streaks.append(Streak(MISSILE_COLOUR, _towards(head, source, 2), head))
    return streaks, bursts, aims


def _stocks(player: Any) -> list[Stock]:
    food = f"{player.food_used}/{player.food_made}"
    return [Stock("gold", str(player.gold)), Stock("wood", str(player.wood)), Stock("food", food)]


def _rows(records: Any, fields: tuple[str, ...], chosen: Any = slice(None)) -> Any:
    return zip(*(records[field][chosen].tolist() for field in fields), strict=True)


def _centre(tile: int, side: float = 1) -> Point:
    return x_of(tile) + side / 2, y_of(tile) + side / 2


def _towards(point: Point, other: Point, tiles: float) -> Point:
    x, y = pygame.Vector2(point).move_towards(other, tiles)
    return x, y


def _on_map(game: Any, tiles: NDArray[Any]) -> NDArray[Any]:
    return tiles.reshape(STRIDE, STRIDE)[1 : game.height + 1, 1 : game.width + 1]


def _bits(bitboard: NDArray[np.int64]) -> NDArray[np.uint8]:
    return np.unpackbits(bitboard.astype("<i8").view(np.uint8), count=TILES, bitorder="little")
