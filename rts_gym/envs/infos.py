"""The infos of many games in Gymnasium's form: an array for each key, and a `_key` beside it that
says which rows hold a value. The keys of one dict that have the same rows share that array.

`VectorEnv._add_info` builds the same a game at a time, which takes longer than a short fight.
"""

import functools
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rts_gym.envs.base import BaseCore, Info
from rts_gym.envs.report import Fact

Array = NDArray[Any]
_TICK, _REFUSAL, _ILLEGAL_ACTIONS = map(int, Fact)  # NumPy is slow to index with an enum


class Snapshot(NamedTuple):
    """What `core.info` tells of some games, copied out of their report."""

    envs: Array
    masks: Array
    terms: Array
    facts: Array

    @classmethod
    def of(cls, core: BaseCore, rows: Array, first_env: int) -> "Snapshot":
        _, masks, terms, facts, _ = core.report
        envs = rows + first_env if first_env else rows
        return cls(envs, masks.take(rows, 0), terms.take(rows, 0), facts.take(rows, 0))

    @classmethod
    def joined(cls, parts: Sequence["Snapshot"]) -> "Snapshot":
        return parts[0] if len(parts) == 1 else cls(*map(np.concatenate, zip(*parts, strict=True)))


def step_infos(core: BaseCore, masks: Array, terms: Array, facts: Array, present: Array) -> Info:
    """`core.info` for every row of these arrays, which it keeps."""
    by_term = {name: terms[:, term] for term, name in enumerate(core.term_names)}
    columns = {
        "action_mask": masks,
        "tick": facts[:, _TICK],
        "refusal": _objects(core.refusal_names).take(facts[:, _REFUSAL]),
        "illegal_actions": facts[:, _ILLEGAL_ACTIONS],
        "reward_terms": flagged(by_term, present),
    }
    return flagged(columns, present)


def snapshot_infos(core: BaseCore, snapshot: Snapshot, present: Array) -> Info:
    """`core.info` for the snapshot's games, which `present` marks among all."""
    envs, masks, terms, facts = snapshot
    count = len(present)
    spread = _spread(masks, envs, count), _spread(terms, envs, count), _spread(facts, envs, count)
    infos = step_infos(core, *spread, present)
    infos["refusal"][~present] = None
    return infos


def sparse_infos(infos: Sequence[Info], envs: Sequence[int], present: Array) -> Info:
    """The infos of some games. They must all have the same keys, with a number or text for each."""
    count = len(present)
    columns = {
        key: np.empty(count, object) if isinstance(sample, str) else np.zeros(count, type(sample))
        for key, sample in infos[0].items()
    }
    for env, info in zip(envs, infos, strict=True):
        for key, value in info.items():
            columns[key][env] = value
    return flagged(columns, present)


def object_column(values: Sequence[Any], envs: Sequence[int], count: int) -> Array:
    column = np.empty(count, object)  # of None
    for env, value in zip(envs, values, strict=True):
        column[env] = value
    return column


def flagged(columns: Info, present: Array) -> Info:
    """Add each key's `_key`."""
    for name in _flag_names(*columns):
        columns[name] = present
    return columns


@functools.cache
def _flag_names(*keys: str) -> list[str]:
    return ["_" + key for key in keys]


@functools.cache
def _objects(names: tuple[str, ...]) -> Array:
    return np.array(names, object)


def _spread(rows: Array, envs: Array, count: int) -> Array:
    whole = np.zeros((count, rows.shape[1]), rows.dtype)
    whole[envs] = rows
    return whole
