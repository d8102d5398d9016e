"""Cores of many games as a native Gymnasium vector env, equal step for step to a SyncVectorEnv."""

import functools
import itertools
import math
import sys
from collections.abc import Collection, Sequence
from typing import Any

import joblib
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from rts_gym.envs.core import BaseCore, Info
from rts_gym.envs.crew import side_by_side
from rts_gym.envs.infos import (
    Selection,
    final_infos,
    joined_infos,
    last_infos,
    rows_in,
    selected_infos,
    step_infos,
)
from rts_gym.envs.layout import Layout
from rts_gym.envs.report import Report
from rts_gym.errors import InputError
from rts_gym.game.stepping import Pause, Step, complete, decide

MAX_ENVS = 16_384  # a full game takes 0.8 MB
_CORES_IN_CACHE = 4
_RESETS = (sys.maxsize,)  # as a pause's moment: after all else, and on the caller's thread

Array = NDArray[Any]


class NativeVectorEnv[CoreT: BaseCore](Layout[CoreT], VectorEnv[Any, Array, Array]):
    """Each thread steps cores of its own, so the number of threads changes no result. Users' code
    runs on the caller's thread, while the cores' steps are paused."""

    _fewest_games_a_thread = 16  # by default; below it a thread costs more than it saves
    _most_games_a_core = 64  # so that its games stay in the cache from a step's start to its end

    def __init__(
        self,
        num_envs: int = 1,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        threads: int | None = None,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        Layout.__init__(self, render_mode, options)
        if threads is None:
            threads = max(min(joblib.cpu_count(), num_envs // self._fewest_games_a_thread), 1)
        if not 1 <= num_envs <= MAX_ENVS or threads < 1:
            raise InputError(f"num_envs must be from 1 to {MAX_ENVS:,}, and threads at least 1")
        self.num_envs = num_envs
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self.metadata = self.metadata | {"autoreset_mode": self.autoreset_mode}
        threads = min(threads, num_envs)
        core_count = threads * math.ceil(num_envs / threads / self._most_games_a_core)
        self._shares, self._cores_by_thread = _cut(num_envs, core_count), _cut(core_count, threads)
        self.cores = [self._new_core(share.stop - share.start) for share in self._shares]
        self.single_observation_space = self.cores[0].observation_space()
        self.single_action_space = self._action_space()
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._places = [(core, row) for core in self.cores for row in range(len(core.seats))]
        # Made at the first reset, so that unseeded copies of a new env play different games.
        self._generators: dict[int, np.random.Generator] = {}

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Any, Info]:
        chosen, seeds = self._chosen_for_reset(options or {}), self._seed_of_each(seed)
        if not self._is_ready:  # after Ctrl-C, other threads may still be in the last step
            side_by_side([int] * len(self._cores_by_thread))
        for env in np.flatnonzero(chosen).tolist():
            if seeds[env] is not None or env not in self._generators:
                self._generators[env] = seeding.np_random(seeds[env])[0]
        super().reset(seed=seeds[0])
        self._is_ready = False
        infos = [
            self._reset_chosen(core, share, np.flatnonzero(chosen[share]).tolist())
            for core, share in zip(self.cores, self._shares, strict=True)
        ]
        self._is_ready = True
        self._show(self.cores[0])
        return self._observations(self._report()), joined_infos(infos, self._shares)

    def step(self, actions: Array) -> tuple[Any, Array, Array, Array, Info]:
        self._require_game()
        is_manual = self.autoreset_mode == AutoresetMode.DISABLED
        if is_manual and any(core.finished_rows() for core in self.cores):
            raise ResetNeeded("a game is over: call reset(options={'reset_mask': terminated})")
        actions = self._checked(actions, (self.num_envs,))
        self._is_ready = False
        endings = self._play_in_threads(actions)
        self._is_ready = True
        self._show(self.cores[0])
        report = self._report()
        terminated, truncated = np.zeros(self.num_envs, bool), np.zeros(self.num_envs, bool)
        infos = step_infos(report, self.cores[0], ~truncated)
        if endings:
            infos |= endings
            terminated[:] = rows_in(endings)
        return self._observations(report), report.rewards, terminated, truncated, infos

    def action_masks(self) -> NDArray[np.bool_]:
        self._require_game()
        return np.concatenate([core.report.masks for core in self.cores])

    def close_extras(self, **kwargs: Any) -> None:
        self._hide()

    def render(self) -> Any:
        if self.render_mode == "rgb_array":
            return tuple(core.picture(row) for core, row in self._places)
        return self._render(self.cores[0])

    def _chosen_for_reset(self, options: Info) -> NDArray[np.bool_]:
        self._refuse_options(options, known=("reset_mask",))
        chosen = np.asarray(options.get("reset_mask", np.ones(self.num_envs, bool)))
        if chosen.dtype != bool or chosen.shape != (self.num_envs,):
            raise InputError(f"reset_mask must be a bool array of shape ({self.num_envs},)")
        if not (self._is_ready or chosen.all()):
            raise ResetNeeded("no game is in progress: reset every env")
        return chosen

    def _seed_of_each(self, seed: int | Sequence[int | None] | None) -> Sequence[int | None]:
        if not isinstance(seed, Sequence):
            return [None if seed is None else seed + env for env in range(self.num_envs)]
        if len(seed) != self.num_envs:
            raise InputError(f"give {self.num_envs} seeds, not {len(seed)}")
        return seed

    def _play_in_threads(self, actions: Array) -> Info:
        steps = [
            self._play(core, share, actions)
            for core, share in zip(self.cores, self._shares, strict=True)
        ]
        if len(steps) == 1:
            return complete(steps[0])
        infos: list[Info] = [{}] * len(steps)
        pauses: dict[int, Pause] = {}  # of the cores that wait, by number

        def resume(number: int) -> None:
            try:
                pauses[number] = next(steps[number])
            except StopIteration as end:
                infos[number] = end.value

        def resume_ready(own: slice) -> None:
            for number in range(own.start, own.stop):
                if number in ready:
                    if own.stop - own.start > _CORES_IN_CACHE:
                        self.cores[number].warm_up()
                    resume(number)

        ready: Collection[int] = range(len(steps))
        jobs = [functools.partial(resume_ready, own) for own in self._cores_by_thread]
        side_by_side(jobs)
        while pauses:
            moment = min(pause.moment for pause in pauses.values())
            ready = sorted(number for number in pauses if pauses[number].moment == moment)
            decide([pauses.pop(number) for number in ready])
            if moment == _RESETS:
                for number in ready:
                    resume(number)
            else:
                side_by_side(jobs)
        return joined_infos(infos, self._shares)

    def _play(self, core: CoreT, share: slice, actions: Array) -> Step[Info]:
        """One core's step, with the resets that the autoreset mode asks for. Returns what the
        infos gain from the games that it ends."""
        mode = self.autoreset_mode
        ended_before = core.finished_rows() if mode is AutoresetMode.NEXT_STEP else []
        if (yield from core.play(actions[share])) == 0:
            return {}
        if not self._curriculum.thread_safe:  # an agent's code also runs when it joins a game
            yield Pause(_RESETS, [])
        if ended_before:
            self._reset_rows(core, share, ended_before)
        if not (rows := core.finished_rows()):
            return {}
        ended = Selection.of(core, rows)
        if mode is not AutoresetMode.SAME_STEP:
            return last_infos(ended)
        infos, rewards = final_infos(ended), core.report.rewards.copy()
        self._reset_rows(core, share, rows)
        core.report.rewards[:] = rewards
        return infos

    def _reset_chosen(self, core: CoreT, share: slice, rows: list[int]) -> Info:
        if not rows:
            return {}
        self._reset_rows(core, share, rows)
        return selected_infos(Selection.of(core, rows))

    def _reset_rows(self, core: CoreT, share: slice, rows: list[int]) -> None:
        core.reset_rows(rows, [self._generators[share.start + row] for row in rows])

    def _observations(self, report: Report) -> Any:
        cores = self.cores
        parts = {key: np.concatenate([core.parts[key] for core in cores]) for key in cores[0].parts}
        return {"features": report.observations} | parts if parts else report.observations

    def _report(self) -> Report:
        if len(self.cores) == 1:
            return Report._make([array.copy() for array in self.cores[0].report])
        return Report(*map(np.concatenate, zip(*(core.report for core in self.cores), strict=True)))


def _cut(count: int, parts: int) -> list[slice]:
    edges = [count * part // parts for part in range(parts + 1)]
    return list(itertools.starmap(slice, itertools.pairwise(edges)))
