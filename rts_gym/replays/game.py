"""Replays of the full game.

The engine and its standing skills follow from the seed. A replay therefore holds only what deciders
did between ticks: the commands that the engine accepted, and the settings that they changed.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rts_gym.compiled import entry
from rts_gym.errors import InputError
from rts_gym.game.batch import Batch, Side
from rts_gym.game.commands import Refusal, command
from rts_gym.game.lookup import is_alive, unit_of
from rts_gym.game.maps import open_map
from rts_gym.game.start import Terms, start_game
from rts_gym.game.state import LOG_ROOM, NOBODY, SKILLS_REVISION, Game
from rts_gym.game.terrain import GameMap
from rts_gym.game.tick import advance
from rts_gym.replays.files import Command, GameReplay, Moment, printable
from rts_gym.replays.playback import Playback, fingerprint
from rts_gym.replays.settings import Settings, is_id
from rts_gym.rules import Rules, load_rules


class GameRecorder(Batch):
    """A batch that hands `keep` the replay of its first game and each `every`th after it: when the
    game ends, when another takes its place, or at `flush`. `caller` names a seat with no agent."""

    def __init__(
        self,
        count: int,
        rules: Rules,
        keep: Callable[[GameReplay], None],
        every: int = 1,
        caller: str = "learner",
    ) -> None:
        super().__init__(count, rules)
        self._keep, self._every, self._caller = keep, every, caller
        self._started = 0
        self._replays: dict[int, GameReplay] = {}  # unfinished, by place in the batch
        self._before: dict[int, NDArray[np.int32]] = {}  # the settings as the engine left them
        self._settings: list[Settings] = []

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_settings": []}  # a copy of a view would be cut off from the games

    def start(self, index: int, game_map: GameMap, seed: int, sides: tuple[Side, Side]) -> None:
        self._finish(index)
        super().start(index, game_map, seed, sides)
        self._started += 1
        if (self._started - 1) % self._every == 0:
            self._replays[index] = self._opening(game_map, seed, sides)
            self._listen(index)

    def flush(self) -> None:
        """Keep the unfinished games as far as they have come, and record no more of them."""
        for index in list(self._replays):
            self._finish(index)

    def take_notes(self) -> None:
        """Empty the engine's log, for a caller that gives any number of commands in one tick."""
        for index in self._replays:
            self._note(index)
            self._listen(index)

    def _advance(self, ticks: int) -> int:
        for index in self._replays:
            self._note(index)
        finished = super()._advance(ticks)
        for index in list(self._replays):
            self._listen(index)
            if self.games["over"][index]:
                self._finish(index)
        return finished

    def _opening(self, game_map: GameMap, seed: int, sides: tuple[Side, Side]) -> GameReplay:
        west, east = sorted(sides, key=lambda side: side.seat)
        names = [
            printable(side.agent.name) if side.agent else self._caller for side in (west, east)
        ]
        return GameReplay(
            players=(names[0], names[1]),
            seat=sides[0].seat,
            seed=seed,
            skills_revision=SKILLS_REVISION,
            rules_digest=self.rules.digest,
            rules=None if self.rules.spec == load_rules().spec else self.rules.spec,
            terrain=game_map.terrain.tolist(),
            starts=[(x, y) for x, y in game_map.starts.tolist()],
            mines=[(x, y, gold) for x, y, gold in game_map.mines.tolist()],
            terms=(west.terms, east.terms),
        )

    def _settings_of(self, index: int) -> Settings:
        if not self._settings:
            self._settings = [Settings(self.games, each) for each in range(len(self.games))]
        return self._settings[index]

    def _listen(self, index: int) -> None:
        self.games["scratch"]["log_room"][index] = LOG_ROOM
        self._before[index] = self._settings_of(index).read()

    def _note(self, index: int) -> None:
        scratch = self.games["scratch"]
        if (room := scratch["log_room"][index]) == 0:
            raise InputError(f"a replay can hold {LOG_ROOM - 1:,} commands a tick, and no more")
        commands = scratch["log"][index, room:].tolist()[::-1] if room < LOG_ROOM else []
        changes = self._settings_of(index).changes_since(self._before[index])
        if commands or changes:
            self._replays[index].moments.append((int(self.games["tick"][index]), commands, changes))

    def _finish(self, index: int) -> None:
        if index in self._replays:
            self._note(index)
            tick = int(self.games["tick"][index])
            ending = {"ticks": tick, "state_hash": _game_hash(self.games, index)}
            self._keep(self._replays.pop(index).model_copy(update=ending))


def _game_hash(games: Any, index: int) -> str:
    game = games[index]
    units = game.players["units"]
    return fingerprint(
        game.tick,
        game.generator["state"],
        game.terrain,
        game.mines["gold"],
        game.players["gold"],
        game.players["wood"],
        game.players["tally"]["commands"],
        *(units[field][units["id"] != NOBODY] for field in ("id", "kind", "tile", "hp", "order")),
    )


class GamePlayback(Playback):
    """`game` is the state, with the commands of its tick already given."""

    replay: GameReplay

    def __init__(self, replay: GameReplay) -> None:
        self.replay = replay
        self.rules = Rules(replay.rules) if replay.rules else load_rules()
        self._check_rules(self.rules.digest)
        parts: Any = replay.terrain, replay.starts, replay.mines
        self._map = open_map(GameMap(*parts)).draw(replay.seed)
        self.games = Batch(1, self.rules).games
        self.game = self.games[0]
        self._settings = Settings(self.games, 0)
        self._verify()

    @property
    def tick(self) -> int:
        return int(self.game.tick)

    def state_hash(self) -> str:
        return _game_hash(self.games, 0)

    def _restart(self) -> None:
        terms = [Terms(*seat) for seat in self.replay.terms]
        start_game(self.games, 0, self.rules, self._map, self.replay.seed, terms)
        self.games["players"]["habits"]["revision"] = self.replay.skills_revision
        self._waiting: list[Moment] = self.replay.moments[::-1]
        self._play_to(0)

    def _play_to(self, tick: int) -> None:
        while self._waiting and self._waiting[-1][0] <= tick:
            due, commands, changes = self._waiting.pop()
            advance(self.games, due - self.tick)
            for given in commands:
                self._give(given)
            for change in changes:
                self._settings.apply(*change)
        advance(self.games, tick - self.tick)

    def _give(self, given: Command) -> None:
        unit, _, _, subject = given
        is_sound = is_id(self.game, unit) and is_id(self.game, subject)
        if not is_sound or _repeat_command(self.games, *given):
            raise self._divergence(f"it refuses a command at tick {self.tick}")


@entry
def _repeat_command(
    games: Sequence[Game], unit: int, order: int, tile: int, subject: int
) -> Refusal:
    if not is_alive(games[0], unit):
        return Refusal.NO_SUCH_UNIT
    return command(games[0], unit_of(games[0], unit), order, tile, subject)  # type: ignore[arg-type]
