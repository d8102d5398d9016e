"""RTS-Full-v0 as a native Gymnasium vector env, equal step for step to a SyncVectorEnv."""

import functools
import itertools
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any, NamedTuple

import joblib
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from rts_gym.envs.actions import checked_actions
from rts_gym.envs.core import METADATA, REFUSAL_NAMES, Core, Info, Layout, Report
from rts_gym.envs.rewards import TERM_NAMES, Fact

MAX_ENVS = 16_384  # a game takes just under 1 MB
FEWEST_GAMES_A_THREAD = 16  # by default; below it a thread costs more than it saves

Array = NDArray[Any]
_REFUSAL_NAMES = np.array(REFUSAL_NAMES, object)


class _Finish(NamedTuple):
    """The last step of a game, kept from the reset that may follow at once."""

    env: int
    observation: Array
    reward: float
    info: Info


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

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Array, Info]:
        chosen, seeds = self._chosen_for_reset(options or {}), self._seed_of_each(seed)
        for env in chosen:
            if seeds[env] is not None:
                self._generators[env] = seeding.np_random(seeds[env])[0]
        super().reset(seed=seeds[0])
        self._is_ready = False
        infos: Info = {}
        for env in chosen:
            core, row = self._places[env]
            core.reset(row, self._generators[env])
            self._add_info(infos, core.info(row), env)
        self._is_ready = True
        return self._report().observations, infos

    def step(self, actions: Array) -> tuple[Array, Array, Array, Array, Info]:
        self._require_game()
        if self.autoreset_mode == AutoresetMode.DISABLED and any(map(_finished_rows, self.cores)):
            raise ResetNeeded("a game is over: call reset(options={'reset_mask': terminated})")
        actions = checked_actions(actions, (self.num_envs,), len(self.action_names))
        self._is_ready = False
        finishes = self._play_in_threads(actions)
        self._is_ready = True
        report = self._report()
        infos, terminated = _infos(report), np.zeros(self.num_envs, bool)
        for env, observation, reward, info in finishes:
            terminated[env], report.rewards[env] = True, reward
            if self.autoreset_mode == AutoresetMode.SAME_STEP:
                info = {"final_obs": observation, "final_info": info}
            self._add_info(infos, info, env)
        return report.observations, report.rewards, terminated, np.zeros_like(terminated), infos

    def action_masks(self) -> NDArray[np.bool_]:
        self._require_game()
        return np.concatenate([core.report.masks for core in self.cores])

    def render(self) -> Any:
        return tuple(core.picture(row) for core, row in self._places) if self.render_mode else None

    def _chosen_for_reset(self, options: Info) -> list[int]:
        self._refuse_options(options, known=("reset_mask",))
        chosen = np.asarray(options.get("reset_mask", np.ones(self.num_envs, bool)))
        if chosen.dtype != bool or chosen.shape != (self.num_envs,):
            raise ValueError(f"reset_mask must be a bool array of shape ({self.num_envs},)")
        if not (self._is_ready or chosen.all()):
            raise ResetNeeded("no game is in progress: reset every env")
        return np.flatnonzero(chosen).tolist()

    def _seed_of_each(self, seed: int | Sequence[int | None] | None) -> Sequence[int | None]:
        if not isinstance(seed, Sequence):
            return [None if seed is None else seed + env for env in range(self.num_envs)]
        if len(seed) != self.num_envs:
            raise ValueError(f"give {self.num_envs} seeds, not {len(seed)}")
        return seed

    def _play_in_threads(self, actions: Array) -> list[_Finish]:
        (first, own_share), *others = zip(self.cores, self._shares, strict=True)
        pool = _pool(os.getpid(), len(self.cores))
        jobs = [pool.submit(self._play, core, share, actions) for core, share in others]
        try:
            finishes = self._play(first, own_share, actions)
        finally:
            wait(jobs)  # no thread may still be playing when the caller sees an error
        return finishes + [finish for job in jobs for finish in job.result()]

    def _play(self, core: Core, share: slice, actions: Array) -> list[_Finish]:
        """One core's step, with the resets that the autoreset mode asks for."""
        ended_before = _finished_rows(core)
        if core.step(actions[share]) == 0:
            return []
        self._reset_rows(core, share, ended_before)
        ended = _finished_rows(core)
        finishes = [
            _Finish(
                share.start + row,
                core.observation(row),
                core.report.rewards[row],
                core.info(row) | core.last_info(row),
            )
            for row in ended
        ]
        if self.autoreset_mode == AutoresetMode.SAME_STEP:
            self._reset_rows(core, share, ended)
        return finishes

    def _reset_rows(self, core: Core, share: slice, rows: list[int]) -> None:
        for row in rows:
            core.reset(row, self._generators[share.start + row])

    def _report(self) -> Report:
        return Report(*map(np.concatenate, zip(*(core.report for core in self.cores), strict=True)))


@functools.cache
def _pool(process: int, threads: int) -> ThreadPoolExecutor:
    """Kept outside the env, so that it can be copied; and per process, as a fork has no threads."""
    return ThreadPoolExecutor(threads, thread_name_prefix="rts-gym")


def _finished_rows(core: Core) -> list[int]:
    return core.batch.games["over"].nonzero()[0].tolist()


def _infos(report: Report) -> Info:
    """`Core.info` for every game at once, in Gymnasium's form."""
    present = np.ones(len(report.masks), bool)
    columns = {
        "action_mask": report.masks,
        "tick": report.facts[:, Fact.TICK],
        "refusal": _REFUSAL_NAMES[report.facts[:, Fact.REFUSAL]],
        "illegal_actions": report.facts[:, Fact.ILLEGAL_ACTIONS],
        "reward_terms": _flagged(dict(zip(TERM_NAMES, report.terms.T, strict=True)), present),
    }
    return _flagged(columns, present)


def _flagged(columns: Info, present: NDArray[np.bool_]) -> Info:
    """A `_key` beside each key says which rows hold a value."""
    return columns | {f"_{key}": present.copy() for key in columns}
