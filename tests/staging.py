"""Stage a readable game: draw the ground, place a few units, run the clock and look.

stage = Stage("f..T..F")  # a footman of each seat, and a tree between them
archer = stage.place(0, "archer", (0, 2))
archer.command(Order.ATTACK_MOVE, (6, 0))
stage.run_until(lambda: not stage.units(1, "footman"))
"""

import inspect
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from rts_gym.compiled import entry, new_records
from rts_gym.game.commands import Refusal
from rts_gym.game.grid import tile_at, x_of, y_of
from rts_gym.game.lookup import SLOT_MASK, unit_of
from rts_gym.game.maps import MapChoice, open_map
from rts_gym.game.player_view import Place, PlayerView
from rts_gym.game.production import apply_upgrade
from rts_gym.game.roster import add_unit, remove_unit
from rts_gym.game.start import Terms, start_game
from rts_gym.game.state import ARMY, NO_SQUAD, NOBODY, Game, Order
from rts_gym.game.terrain import GameMap, Terrain
from rts_gym.game.tick import advance
from rts_gym.game.vision import update_vision
from rts_gym.rules import RulesChoice, load_rules
from rts_gym.rules.tables import Role

SIDE = 64
STARTS = (2, 58), (58, 2)  # out of the way of a picture, which is drawn from (0, 0)
GROUND = {"T": Terrain.FOREST, "W": Terrain.WATER, "@": Terrain.ROCK}
MINE = "$"  # the top left tile of one
# Seat 0's in lower case, and seat 1's in upper. A building's letter is on its top left tile.
LETTERS = {
    "p": "peasant",
    "f": "footman",
    "a": "archer",
    "k": "knight",
    "b": "ballista",
    "h": "hall",
}


class Stage:
    """One game, on 64x64 tiles of grass with a picture in the corner, or else on `map`.

    Each seat has its usual hall, farm and peasant. Workers wait for commands unless `habits`.
    """

    def __init__(
        self,
        picture: str = "",
        *,
        map: MapChoice | None = None,
        rules: RulesChoice = None,
        seed: int = 0,
        fog: bool = True,
        habits: bool = False,
        handicap: float = 0.0,
        mine_gold: int = 10_000,
    ) -> None:
        signs = _signs(picture)
        self.rules, self.seed = load_rules(rules), seed
        self.map = open_map(map or _drawn_map(signs, mine_gold)).draw(seed)
        self.games = new_records(Game, 1)
        terms = Terms(not fog, handicap), Terms(not fog)
        start_game(self.games, 0, self.rules, self.map, seed, terms)
        self.game = self.games[0]
        for seat in range(2):
            self.view(seat).set_habits(harvest=habits, repair=habits, guard=habits)
        self.drawn = [
            self.place(int(sign.isupper()), LETTERS[sign.lower()], place)
            for place, sign in signs.items()
            if sign.lower() in LETTERS
        ]  # in reading order

    @property
    def tick(self) -> int:
        return int(self.game.tick)

    def view(self, seat: int = 0) -> PlayerView:
        return PlayerView(self.games, 0, seat, self.rules, self.seed)

    def player(self, seat: int = 0) -> Any:
        """The seat's record, to read or to tamper with."""
        return self.game.players[seat]

    def fund(self, seat: int = 0, gold: int = 100_000, wood: int = 100_000) -> None:
        self.player(seat).gold, self.player(seat).wood = gold, wood

    def place(self, seat: int, name: str, at: Place, squad: int = NO_SQUAD) -> Piece:
        """A finished unit or building, free of charge. It is in no squad unless one is given."""
        kind, tile = self.rules.kind(name), tile_at(*at)
        stats = self.player(seat).kinds[kind]
        assert self.game.terrain[tile] & stats.domain, f"no ground for a {name} at {at}"
        assert not self.game.occupants[int(stats.domain == 4), tile], f"{at} is taken"
        piece = Piece(self, seat, _conjure(self.games, seat, kind, tile, NOBODY))
        piece.record.squad = squad
        return piece

    def army(self, seat: int, name: str, count: int, at: Place, width: int = 5) -> list[Piece]:
        """A block of soldiers in the seat's army, which gathers at the rally unless told not to."""
        x, y = at
        return [self.place(seat, name, (x + n % width, y + n // width), ARMY) for n in range(count)]

    def research(self, seat: int, name: str) -> None:
        _conjure(self.games, seat, self.rules.kind(name), 0, NOBODY)

    def units(self, seat: int, name: str | None = None) -> list[Piece]:
        units = self.view(seat).units
        return [Piece(self, seat, unit.id) for unit in units if name in (None, unit.name)]

    def run(self, ticks: int) -> None:
        advance(self.games, ticks)

    def run_until(self, is_done: Callable[[], Any], limit: int = 6000, step: int = 1) -> int:
        """Returns the ticks that it took, and fails if that is more than `limit`."""
        for ticks in range(0, limit + 1, step):
            if is_done():
                return ticks
            self.run(step)
        raise AssertionError(f"still not so after {limit} ticks")


class Piece:
    """A handle on one unit or building, which shows it as it is now."""

    def __init__(self, stage: Stage, seat: int, unit_id: int) -> None:
        self.stage, self.seat, self.id = stage, seat, unit_id
        self.record = stage.player(seat).units[unit_id & SLOT_MASK]

    def __repr__(self) -> str:
        return f"<{self.name} of seat {self.seat} at {self.place}: {self.order.name}, {self.hp} hp>"

    @property
    def alive(self) -> bool:
        return bool(self.record.id == self.id)

    @property
    def name(self) -> str:
        return self.stage.rules.names[self.record.kind]

    @property
    def place(self) -> Place:
        return x_of(int(self.record.tile)), y_of(int(self.record.tile))

    @property
    def hp(self) -> int:
        return int(self.record.hp) if self.alive else 0

    @property
    def order(self) -> Order:
        return Order(self.record.order)

    @property
    def label(self) -> int:
        """The id by which the enemy knows it: NOBODY if it does not."""
        enemy = self.stage.player(1 - self.seat)
        sightings = enemy.sightings[: enemy.sighting_count]
        return int(sightings["label"][sightings["unit"] == self.id].sum())

    def command(
        self, order: Order, place: Place | None = None, subject: Piece | str | int = NOBODY
    ) -> Refusal:
        if isinstance(subject, Piece):
            subject = subject.id if subject.seat == self.seat else subject.label
        return self.stage.view(self.seat).command(self.id, order, place, subject)

    def remove(self) -> None:
        _conjure(self.stage.games, self.seat, 0, 0, self.id)


def _signs(picture: str) -> dict[Place, str]:
    rows = inspect.cleandoc(picture).splitlines()
    return {(x, y): sign for y, row in enumerate(rows) for x, sign in enumerate(row)}


def _drawn_map(signs: dict[Place, str], mine_gold: int) -> GameMap:
    terrain = np.full((SIDE, SIDE), Terrain.GRASS, np.uint8)
    for (x, y), sign in signs.items():
        terrain[y, x] = GROUND.get(sign, Terrain.GRASS)
    mines = [(*place, mine_gold) for place, sign in signs.items() if sign == MINE]
    return GameMap(terrain, np.array(STARTS), np.array(mines, np.int64))


@entry
def _conjure(games: Sequence[Game], seat: int, kind: int, tile: int, doomed: int) -> int:
    """Remove a unit, or else add a kind, and let both seats look. One entry compiles fastest."""
    game, made = games[0], NOBODY
    player = game.players[seat]
    if doomed != NOBODY:
        remove_unit(game, unit_of(game, doomed))
    elif player.kinds[kind].role == Role.UPGRADE:
        apply_upgrade(game, player, kind)
    else:
        made = add_unit(game, player, kind, tile, False).id
    for watcher in game.players:
        update_vision(game, watcher)
    return made
