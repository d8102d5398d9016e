"""RTS-Full-v0 as a native Gymnasium vector env, equal step for step to a SyncVectorEnv."""

import functools
import itertools
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

import joblib
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from rts_gym.envs.actions import checked_actions
from rts_gym.envs.core import METADATA, REFUSAL_NAMES, Core, Layout, Report
from rts_gym.envs.rewards import TERM_NAMES, Fact

MAX_ENVS = 16_384  # a game takes just under 1 MB
FEWEST_GAMES_A_THREAD = 16  # by default; below it a thread costs more than it saves

Array = NDArray[Any]
Info = dict[str, Any]
_REFUSAL_NAMES = np.array(REFUSAL_NAMES, object)


class FullVectorEnv(Layout, VectorEnv[Array, Array, Array]):
    """Each thread steps a core of its own, so the number of threads changes no result."""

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
            threads = max(min(joblib.cpu_count(), num_envs // FEWEST_GAMES_A_THREAD), 1)
        if not 1 <= num_envs <= MAX_ENVS or threads < 1:
            raise ValueError(f"num_envs must be from 1 to {MAX_ENVS:,}, and threads at least 1")
        self.num_envs = num_envs
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self.metadata = METADATA | {"autoreset_mode": self.autoreset_mode}
        self.single_observation_space, self.single_action_space = self._spaces()
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        edges = np.linspace(0, num_envs, min(threads, num_envs) + 1, dtype=int).tolist()
        self._shares = list(itertools.starmap(slice, itertools.pairwise(edges)))
        self.cores = [Core(share.stop - share.start, self._curriculum) for share in self._shares]
        self._places = [(core, row) for core in self.cores for row in range(len(core.seats))]
        self._generators = [seeding.np_random()[0] for _ in range(num_envs)]
        self._has_started = False

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Array, Info]:
        chosen = self._chosen_for_reset(options or {})
        seeds = (
            seed
            if isinstance(seed, Sequence)
            else [None if seed is None else seed + index for index in range(self.num_envs)]
        )
        if len(seeds) != self.num_envs:
            raise ValueError(f"give {self.num_envs} seeds, not {len(seeds)}")
        for index in np.flatnonzero(chosen).tolist():
            if seeds[index] is not None:
                self._generators[index] = seeding.np_random(seeds[index])[0]
        self._reset_games(chosen)
        self._has_started = True
        report = self._report()
        return report.observations, _infos(report, chosen)

    def step(self, actions: Array) -> tuple[Array, Array, Array, Array, Info]:
        was_over = self._are_over()
        resets_itself = self.autoreset_mode != AutoresetMode.DISABLED
        if not self._has_started or (not resets_itself and was_over.any()):
            raise ResetNeeded("a game is not in progress: call reset()")
        self._step_cores(checked_actions(actions, (self.num_envs,), len(self.action_names)))
        self._reset_games(was_over)
        report, is_over = self._report(), self._are_over()
        rewards, truncated = report.terms.sum(axis=1), np.zeros(self.num_envs, bool)
        if self.autoreset_mode == AutoresetMode.SAME_STEP and is_over.any():
            ended = self._ended(report, is_over)
            self._reset_games(is_over)
            report = self._report()
            infos = _infos(report) | ended
        else:
            infos = self._with_endings(_infos(report), is_over)
        return report.observations, rewards, is_over, truncated, infos

    def action_masks(self) -> NDArray[np.bool_]:
        return np.concatenate([core.report.masks for core in self.cores])

    def render(self) -> Any:
        return tuple(core.picture(row) for core, row in self._places) if self.render_mode else None

    def _chosen_for_reset(self, options: Info) -> NDArray[np.bool_]:
        chosen = np.asarray(options.get("reset_mask", np.ones(self.num_envs, bool)))
        if chosen.dtype != bool or chosen.shape != (self.num_envs,):
            raise ValueError(f"reset_mask must be a bool array of shape ({self.num_envs},)")
        if not (self._has_started or chosen.all()):
            raise ResetNeeded("the first reset must be of every env")
        return chosen

    def _step_cores(self, actions: Array) -> None:
        (first, own_share), *others = zip(self.cores, self._shares, strict=True)
        pool = _pool(os.getpid(), len(self.cores))
        jobs = [pool.submit(core.step, actions[share]) for core, share in others]
        try:
            first.step(actions[own_share])
        finally:
            wait(jobs)  # no thread may still be playing when the caller sees an error
        for job in jobs:
            job.result()

    def _reset_games(self, chosen: NDArray[np.bool_]) -> None:
        for index in chosen.nonzero()[0]:
            core, row = self._places[index]
            core.reset(row, self._generators[index])

    def _are_over(self) -> NDArray[np.bool_]:
        return np.concatenate([core.batch.games["over"] for core in self.cores])

    def _report(self) -> Report:
        return Report(*map(np.concatenate, zip(*(core.report for core in self.cores), strict=True)))

    def _with_endings(self, infos: Info, is_over: NDArray[np.bool_]) -> Info:
        for index in is_over.nonzero()[0].tolist():
            core, row = self._places[index]
            self._add_info(infos, core.last_info(row), index)
        return infos

    def _ended(self, report: Report, is_over: NDArray[np.bool_]) -> Info:
        """What SAME_STEP tells of the games that have just ended."""
        last_infos = self._with_endings(_infos(report, is_over), is_over)
        ended = {"final_info": last_infos, "_final_info": is_over.copy()}
        for index in is_over.nonzero()[0].tolist():
            self._add_info(ended, {"final_obs": report.observations[index]}, index)
        return ended


@functools.cache
def _pool(process: int, threads: int) -> ThreadPoolExecutor:
    """Kept outside the env, so that it can be copied; and per process, as a fork has no threads."""
    return ThreadPoolExecutor(threads, thread_name_prefix="rts-gym")


def _infos(report: Report, present: NDArray[np.bool_] | None = None) -> Info:
    """In Gymnasium's form: a `_key` beside each key says which rows hold a value."""
    refusals = _REFUSAL_NAMES[report.facts[:, Fact.REFUSAL]]
    masks, terms, facts = report.masks, report.terms, report.facts
    if present is None:
        present = np.ones(len(masks), bool)
    else:
        rows = present[:, None]
        masks, terms, facts = masks & rows, terms * rows, facts * rows
        refusals[~present] = None
    columns = {
        "action_mask": masks,
        "tick": facts[:, Fact.TICK],
        "refusal": refusals,
        "illegal_actions": facts[:, Fact.ILLEGAL_ACTIONS],
        "reward_terms": _flagged(dict(zip(TERM_NAMES, terms.T, strict=True)), present),
    }
    return _flagged(columns, present)


def _flagged(columns: Info, present: NDArray[np.bool_]) -> Info:
    return columns | {f"_{key}": present.copy() for key in columns}
