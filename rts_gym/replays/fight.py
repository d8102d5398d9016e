"""Replays of fights. The arena's scripts are part of its engine and follow from the seed; of any
other agent, a replay holds each change of a unit's order."""

from collections.abc import Callable
from typing import Any

import numpy as np

from rts_gym.arena.agents import ArenaAgent, Mind, ScriptAgent, ask_every
from rts_gym.arena.batch import Batch
from rts_gym.arena.bout import DECISION_FRAMES, Control
from rts_gym.arena.orders import STOP
from rts_gym.arena.scenarios import ScenarioChoice, load_scenario
from rts_gym.arena.state import MAX_UNITS
from rts_gym.arena.units import Units, UnitsChoice, load_units
from rts_gym.game.stepping import Step
from rts_gym.replays.files import Commander, FightReplay, GivenOrder, printable
from rts_gym.replays.playback import Playback, fingerprint


class FightRecorder(Batch):
    """The arena's `GameRecorder`. A caller that gives orders must advance as the env does, by
    DECISION_FRAMES."""

    def __init__(
        self,
        size: int,
        units: UnitsChoice,
        keep: Callable[[FightReplay], None],
        every: int = 1,
        caller: str = "learner",
    ) -> None:
        super().__init__(size, units)
        self._keep, self._every, self._caller = keep, every, caller
        self._started = 0
        self._replays: dict[int, FightReplay] = {}
        self._standing = np.zeros((size, 2, MAX_UNITS), np.int32)

    def start(
        self,
        index: int,
        scenario: ScenarioChoice,
        seed: int,
        agents: tuple[ArenaAgent | None, ArenaAgent | None],
        seat: int = 0,
    ) -> None:
        self._finish(index)
        super().start(index, scenario, seed, agents, seat)
        self._started += 1
        if (self._started - 1) % self._every == 0:
            names = [printable(agent.name) if agent else self._caller for agent in agents]
            west, east = map(_commander_of, self.bouts[index].players)
            self._standing[index] = STOP
            self._replays[index] = FightReplay(
                players=(names[seat], names[1 - seat]),
                seat=seat,
                seed=seed,
                rules_digest=self.units.digest,
                rules=None if self.units.spec == load_units().spec else self.units.spec,
                scenario=load_scenario(scenario),
                commanders=(west, east),
            )

    def play(self, frames: int) -> Step[None]:
        for index in self._replays:
            self._note(index)
        yield from super().play(frames)
        for index in np.flatnonzero(self.over).tolist():
            self._finish(index)

    def _answered(self, index: int, seat: int) -> None:
        super()._answered(index, seat)
        if index in self._replays:
            self._note(index)

    def flush(self) -> None:
        for index in list(self._replays):
            self._finish(index)

    def _note(self, index: int) -> None:
        replay, orders = self._replays[index], self.bouts["moves"]["orders"][index]
        frame = int(self.bouts["fight"]["frame"][index])
        sizes = self.bouts["fight"]["armies"]["slots"][index]
        for seat, slot in np.argwhere(orders != self._standing[index]).tolist():
            if replay.commanders[seat].script is None and slot < sizes[seat]:
                replay.orders.append((frame, seat, slot, int(orders[seat, slot])))
        self._standing[index] = orders

    def _finish(self, index: int) -> None:
        if index in self._replays:
            frame = int(self.bouts["fight"]["frame"][index])
            ending = {"ticks": frame, "state_hash": _fight_hash(self.bouts, index)}
            self._keep(self._replays.pop(index).model_copy(update=ending))


def _commander_of(player: Any) -> Commander:
    if player.control == Control.SCRIPT:
        return Commander(script=int(player.script))  # type: ignore[arg-type]
    is_asked = player.control == Control.ASKED
    return Commander(period=int(player.period) if is_asked else DECISION_FRAMES)


def _fight_hash(bouts: Any, index: int) -> str:
    fight, fields = bouts[index].fight, ("kind", "x", "y", "hp", "mana", "loaded_at")
    columns = (army[field][: army.slots] for army in fight.armies for field in fields)
    return fingerprint(fight.frame, *columns)


class FightPlayback(Playback):
    """`bout` is the state. A tick is a frame."""

    replay: FightReplay

    def __init__(self, replay: FightReplay) -> None:
        self.replay = replay
        self.units = Units(replay.rules) if replay.rules else load_units()
        self._check_rules(self.units.digest)
        self._batch = Batch(1, self.units)
        self.bout = self._batch.bouts[0]
        self._restart()
        for seat, slot, order in {given[1:] for given in replay.orders}:
            self._batch.order(0, seat, [STOP] * slot + [order])  # which refuses an unsound one
        self._verify()

    @property
    def tick(self) -> int:
        return int(self.bout.fight.frame)

    def state_hash(self) -> str:
        return _fight_hash(self._batch.bouts, 0)

    def _restart(self) -> None:
        replay = self.replay
        agents = self._agent_in(replay.seat), self._agent_in(1 - replay.seat)
        self._batch.start(0, replay.scenario, replay.seed, agents, replay.seat)

    def _agent_in(self, seat: int) -> ArenaAgent:
        commander = self.replay.commanders[seat]
        if commander.script is not None:
            return ScriptAgent(commander.script)
        return _Echo(commander.period, [each for each in self.replay.orders if each[1] == seat])

    def _play_to(self, tick: int) -> None:
        if tick > self.tick:
            self._batch.advance(tick - self.tick)


class _Echo(ArenaAgent):
    """Gives recorded orders, once."""

    name = "echo"

    def __init__(self, period: int, orders: list[GivenOrder]) -> None:
        self._period, self._waiting = period, orders[::-1]

    def join(self, bouts: Any, seat: int, units: Units) -> Mind:
        ask_every(bouts, seat, self._period)
        return self._give_orders

    def _give_orders(self, bouts: Any) -> None:
        frame, orders = bouts["fight"]["frame"][0], bouts["moves"]["orders"][0]
        while self._waiting and self._waiting[-1][0] <= frame:
            _, seat, slot, order = self._waiting.pop()
            orders[seat, slot] = order
