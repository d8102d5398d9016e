"""Play a fixed list of games of RTS-Classify-v0, and keep all that the host saw."""

import functools
import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rts_agents.policy_function import PolicyFunction, call_policy, sampling_seed
from rts_baselines.matches import schedule
from rts_baselines.workers import play_in_processes
from rts_gym.envs.checks import checked_actions
from rts_gym.envs.classify.core import ClassifyCore
from rts_gym.envs.classify.evidence import TICKS_PER_MINUTE
from rts_gym.envs.classify.steps import ACTION_NAMES, DEADLINE_TICKS, STEP_TICKS
from rts_gym.envs.classify.tasks import ClassifyCurriculum, Episode
from rts_gym.errors import InputError
from rts_gym.game.match import GAMES_AT_ONCE

STEPS = DEADLINE_TICKS // STEP_TICKS + 1  # observations in the longest game
STEPS_A_MINUTE = TICKS_PER_MINUTE // STEP_TICKS
MINUTES = (4, 6, 8, 12, 20)  # at which models are scored
MAX_GAMES = 20_000  # of 100 kB each

Array = NDArray[Any]


class Game(NamedTuple):
    observations: NDArray[np.float32]  # [step, feature]
    labels: NDArray[np.int8]  # the style in force at each step
    ticks: NDArray[np.int64]
    reward: float
    info: dict[str, Any]  # of the last step


class Tapes:
    """Games side by side, as [game, step]."""

    def __init__(self, games: Sequence[Game]) -> None:
        self.games = games
        last_steps = np.array([len(game.labels) - 1 for game in games])
        self._steps = np.minimum(np.arange(STEPS), last_steps[:, None])
        self.is_live = self._steps == np.arange(STEPS)
        pairs = list(zip(games, self._steps, strict=True))
        self.observations = np.stack([game.observations[steps] for game, steps in pairs])
        self.labels = np.stack([game.labels[steps] for game, steps in pairs])

    def played(self, function: Callable[[Array], Array]) -> Array:
        """A model's [game, step, class], held from each game's end on."""
        return np.take_along_axis(function(self.observations), self._steps[..., None], axis=1)


def record_games(
    policy: PolicyFunction, games: int, *, seed: int = 0, jobs: int = 1, **options: Any
) -> list[Game]:
    """`games` games against each opponent, each on a map of its own. Options are the env's."""
    curriculum = ClassifyCurriculum(options)
    opponents, maps = curriculum.task
    if not 1 <= games * len(opponents) <= MAX_GAMES:
        raise InputError(f"games must be from 1 to {MAX_GAMES // len(opponents):,}, not {games}")
    fixtures = schedule(maps, games * len(opponents), curriculum.options.split, seed)
    episodes = [
        Episode(opponents[opponent_of(number, len(opponents), len(maps))], *fixture)
        for number, fixture in enumerate(fixtures)
    ]
    play = functools.partial(_play, policy, options)
    warm_up = functools.partial(_warm_up, options, episodes[0])
    return play_in_processes(play, warm_up, episodes, jobs)[0]


def opponent_of(game: int, opponents: int, maps: int) -> int:
    """Opponents take turns, and so do maps, for two games each. Where the two cycles would lock,
    and the map give the label away, the opponents move on by a map after each joint cycle."""
    shifts = math.ceil(math.gcd(opponents, 2 * maps) / 2)
    return (game + 2 * (game // math.lcm(opponents, 2 * maps) % shifts)) % opponents


def _warm_up(options: Mapping[str, Any], episode: Episode) -> None:
    core = ClassifyCore(1, ClassifyCurriculum(options))
    core.start(0, episode)
    core.step(np.zeros(1, np.int64))


def _play(
    policy: PolicyFunction, options: Mapping[str, Any], episodes: Sequence[Episode]
) -> list[Game]:
    curriculum = ClassifyCurriculum(options)
    starts = range(0, len(episodes), GAMES_AT_ONCE)
    groups = (episodes[start : start + GAMES_AT_ONCE] for start in starts)
    return [game for group in groups for game in _play_together(policy, curriculum, group)]


def _play_together(
    policy: PolicyFunction, curriculum: ClassifyCurriculum, episodes: Sequence[Episode]
) -> list[Game]:
    core, count = ClassifyCore(len(episodes), curriculum), len(episodes)
    for row, episode in enumerate(episodes):
        core.start(row, episode)
    report, frames, rewards, finished = core.report, [], np.zeros(count), 0
    lengths = np.zeros(count, int)
    seeds = [sampling_seed(episode.seed, episode.seat) for episode in episodes]
    while finished < count:
        frames.append(report.observations.copy())
        lengths += core.watches["is_open"]
        actions = call_policy(policy, frames[-1], report.masks.copy(), seeds)
        finished = core.step(checked_actions(actions, (count,), len(ACTION_NAMES)))
        rewards += report.rewards
    observations, games = np.stack(frames, axis=1), []
    for row, (episode, length) in enumerate(zip(episodes, lengths, strict=True)):
        first, later, change = episode.opponent.story(episode.seed)
        ticks = np.minimum(STEP_TICKS * np.arange(length), core.info(row)["tick"])
        labels = np.where(ticks < change, first, later).astype(np.int8)
        facts = {key: core.info(row)[key] for key in ("tick", "illegal_actions")}
        info = core.last_info(row) | facts
        games.append(
            Game(observations[row, :length].copy(), labels, ticks, float(rewards[row]), info)
        )
    return games
