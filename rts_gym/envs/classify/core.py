"""Games of RTS-Classify-v0, each with a host that plays and a learner that watches."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from rts_gym.compiled import new_records, recognised
from rts_gym.envs.classify.evidence import TICKS_PER_MINUTE
from rts_gym.envs.classify.steps import (
    ACTION_NAMES,
    STEP_TICKS,
    TERM_NAMES,
    UNDECLARED,
    Watch,
    fill_rows,
    guide_scouts,
    label_at,
    observation_names,
    take_actions,
)
from rts_gym.envs.classify.styles import STYLES
from rts_gym.envs.classify.tasks import ClassifyCurriculum, Episode
from rts_gym.envs.core import BaseCore, Info, refusal_names
from rts_gym.game.batch import Batch, Side
from rts_gym.game.commands import Refusal
from rts_gym.game.start import Terms
from rts_gym.game.stepping import Step
from rts_gym.rules.tables import TICKS_PER_SECOND

# The built-in host's. Half as much income again lets it hold out with few workers, which is quick.
HOST_TERMS = Terms(handicap=-0.5)
ROUTINE_TICKS = 2 * TICKS_PER_MINUTE


class ClassifyCore(BaseCore):
    term_names = TERM_NAMES
    refusal_names = refusal_names(Refusal)

    def __init__(self, count: int, curriculum: ClassifyCurriculum) -> None:
        super().__init__(count, len(observation_names(curriculum.rules)), len(ACTION_NAMES))
        self.report.masks[:] = True
        self.curriculum = curriculum
        self.batch = Batch(count, curriculum.rules)
        self.watches = new_records(Watch, count)
        self.episodes: dict[int, Episode] = {}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.watches = recognised(self.watches, Watch)

    def reset(self, index: int, generator: np.random.Generator) -> None:
        self.start(index, self.curriculum.draw(generator))

    def start(self, index: int, episode: Episode) -> None:
        self.episodes[index], self.seats[index] = episode, episode.seat
        is_built_in, agent = self.curriculum.options.host is None, episode.opponent.agent
        host = Side(self.curriculum.host, episode.seat, HOST_TERMS if is_built_in else Terms())
        opponent = Side(agent, 1 - episode.seat, Terms(agent.vision == "all"))
        self.batch.start(index, episode.map.draw(episode.seed), episode.seed, (host, opponent))
        self.watches[index : index + 1].view(np.uint8)[:] = self._potentials[index] = 0
        watch = self.watches[index]
        watch.is_open, watch.seat, watch.declared = True, episode.seat, UNDECLARED
        watch.first_style, watch.later_style, watch.changes_at = episode.opponent.story(
            episode.seed
        )
        watch.routine_ticks = ROUTINE_TICKS if is_built_in else 0
        self._fill(index, index + 1)

    def play(self, actions: NDArray[np.int64]) -> Step[int]:
        take_actions(self.batch.games, self.watches, actions)
        for start in range(0, STEP_TICKS, TICKS_PER_SECOND):
            guide_scouts(self.batch.games, self.watches)
            yield from self.batch.play(TICKS_PER_SECOND, start)
        return self._fill(0, len(self.seats))

    def _fill(self, start: int, stop: int) -> int:
        games, report = self.batch.games, self.report
        return fill_rows(start, stop, games, self.watches, self._potentials, *report)

    def finished_rows(self) -> list[int]:
        return np.flatnonzero(~self.watches["is_open"]).tolist()

    def last_info(self, index: int) -> Info:
        episode, watch = self.episodes[index], self.watches[index]
        label = STYLES[label_at(watch, self.batch.games["tick"][index])]
        declared = "" if watch.declared == UNDECLARED else STYLES[watch.declared]
        return {
            "label": label,
            "declared": declared,
            "outcome": "win" if declared == label else "loss",
            "scouts": int(watch.errands),
            "map": episode.map.name,
            "seed": episode.seed,
            "opponent": episode.opponent.agent.name,
            "seat": episode.seat,
        }

    def picture(self, index: int) -> NDArray[np.uint8]:
        from rts_gym.view import draw_game  # pygame is slow to import

        return draw_game(self.batch.games[index], self.batch.rules, int(self.seats[index]))
