"""A finished game or fight, with what its players thought: all that `watch` shows."""

import bisect
import contextlib
from collections.abc import Iterator
from typing import Any

from rts_agents.modelling import Recogniser
from rts_baselines.matches import Fixture
from rts_baselines.matches.full_game import begin_game
from rts_baselines.window.thoughts import Thought, likeliest, of_controller, of_mind
from rts_gym.arena.registry import load_agent as load_arena_agent
from rts_gym.arena.state import FRAMES_PER_SECOND, winner
from rts_gym.arena.units import UnitsChoice
from rts_gym.game.agents import DECISION_TICKS
from rts_gym.game.knowledge import Knowledge
from rts_gym.game.registry import load_agent
from rts_gym.replays import (
    FightPlayback,
    FightRecorder,
    FightReplay,
    GamePlayback,
    GameRecorder,
    GameReplay,
)
from rts_gym.rules import RulesChoice, load_rules
from rts_gym.rules.tables import TICKS_PER_SECOND
from rts_gym.view.fight import fight_scene
from rts_gym.view.game_scene import game_scene
from rts_gym.view.scene import Scene

STYLES_SHOWN = 3

Diary = list[tuple[int, list[list[Thought]]]]  # from a tick on, by seat


class Footage:
    """Team 0 is blue: seat 0 in a game, and in a fight the first agent, wherever it sits."""

    def __init__(self, playback: GamePlayback | FightPlayback, diary: Diary | None = None) -> None:
        self.playback, self.replay = playback, playback.replay
        self._diaries = [diary or []]
        if isinstance(playback, GamePlayback):
            self.ticks_per_second, self.seats = TICKS_PER_SECOND, (0, 1)
            with contextlib.suppress(ValueError):  # the model knows only the standard kinds
                self._diaries.append(list(_model_opponents(playback)))
        else:
            self.ticks_per_second = FRAMES_PER_SECOND
            self.seats = self.replay.seat, 1 - self.replay.seat
        self.names = [self.replay.players[seat] for seat in self.seats]
        self.result = self._result()
        playback.seek(0)

    def scene(self, team: int | None) -> Scene:
        """As one team knows it, or whole. A fight has no fog."""
        if isinstance(self.playback, GamePlayback):
            return game_scene(self.playback.game, self.playback.rules, team)
        return fight_scene(self.playback.bout, self.playback.units, self.seats[0])

    def thoughts(self, team: int) -> list[Thought]:
        found = []
        for diary in self._diaries:
            if page := bisect.bisect(diary, self.playback.tick, key=lambda entry: entry[0]):
                found += diary[page - 1][1][self.seats[team]]
        return found

    def _result(self) -> str:
        self.playback.seek(self.replay.ticks)
        if isinstance(self.playback, GamePlayback):
            game = self.playback.game
            is_over, stand = game.over, (game.players["buildings"] > 0).tolist()
        else:
            fight = self.playback.bout.fight
            is_over, stand = fight.ending, [winner(fight) == seat for seat in range(2)]
        if not is_over:
            return "The recording ends here"
        if stand[0] == stand[1]:
            return "A draw"
        team = self.seats.index(stand.index(True))
        return f"{self.names[team]} wins as {('blue', 'red')[team]}"


def film_game(a: Any, b: Any, fixture: Fixture, rules: RulesChoice = None) -> Footage:
    """The game that a match would play."""
    kept: list[GameReplay] = []
    batch = GameRecorder(1, load_rules(rules), kept.append)
    begin_game(batch, load_agent(a), load_agent(b), fixture)
    diary: Diary = []
    while not kept:
        tick = int(batch.games["tick"][0])
        batch.step()
        diary.append((tick, [of_controller(batch.controller(0, seat)) for seat in range(2)]))
    return Footage(GamePlayback(kept[0]), diary)


def film_fight(a: Any, b: Any, fixture: Fixture, units: UnitsChoice = None) -> Footage:
    kept: list[FightReplay] = []
    batch = FightRecorder(1, units, kept.append)
    agents = load_arena_agent(a), load_arena_agent(b)
    batch.start(0, fixture.place, fixture.seed, agents, fixture.seat)
    diary: Diary = []
    while not kept:
        frame = int(batch.bouts[0].fight.frame)
        diary.append((frame, [of_mind(batch.mind(0, seat), batch.bouts) for seat in range(2)]))
        batch.advance(FRAMES_PER_SECOND)
    return Footage(FightPlayback(kept[0]), diary)


def _model_opponents(playback: GamePlayback) -> Iterator[tuple[int, list[list[Thought]]]]:
    """What the opponent model makes of each seat's sightings, whether or not its agent asks."""
    models = Recogniser(), Recogniser()
    for tick in range(0, playback.replay.ticks, DECISION_TICKS):
        playback.seek(tick)
        views = (Knowledge(playback.games, 0, seat, playback.rules, 0) for seat in range(2))
        beliefs = (model.update(view) for model, view in zip(models, views, strict=True))
        yield tick, [[likeliest("Opponent model", each, STYLES_SHOWN)] for each in beliefs]
