"""The infos of many games in Gymnasium's form: an array for each key, and a `_key` beside it that
says which rows hold a value.

`VectorEnv._add_info` builds the same a game at a time, which takes longer than a short fight.
"""

import functools
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rts_gym.envs.core import BaseCore, Info
from rts_gym.envs.report import Fact, Report

Array = NDArray[Any]
_TICK, _REFUSAL, _ILLEGAL_ACTIONS = map(int, Fact)  # NumPy is slow to index with an enum


class Selection(NamedTuple):
    """Some games of one core."""

    core: BaseCore
    rows: list[int]
    present: NDArray[np.bool_]  # whether each row of the core is one of them

    @classmethod
    def of(cls, core: BaseCore, rows: list[int]) -> Selection:
        present = np.zeros(len(core.seats), bool)
        for row in rows:
            present[row] = True
        return cls(core, rows, present)


def step_infos(report: Report, core: BaseCore, present: NDArray[np.bool_]) -> Info:
    """`core.info` for every row of a report, whose arrays it keeps."""
    refusals = _objects(core.refusal_names)[report.facts[:, _REFUSAL]]
    return _infos(core, report.masks, report.terms, report.facts, refusals, present)


def selected_infos(games: Selection) -> Info:
    """`core.info` of the games."""
    core, rows, present = games
    report, count = core.report, len(present)
    masks = np.zeros((count, report.masks.shape[1]), bool)
    terms = np.zeros((count, report.terms.shape[1]))
    facts = np.zeros((count, report.facts.shape[1]), np.int64)
    refusals = np.empty(count, object)  # of None
    for row in rows:
        masks[row], terms[row], facts[row] = report.masks[row], report.terms[row], report.facts[row]
        refusals[row] = core.refusal_names[facts.item(row, _REFUSAL)]
    return _infos(core, masks, terms, facts, refusals, present)


def last_infos(games: Selection) -> Info:
    """`core.last_info` of the games, which are over."""
    core, rows, present = games
    count, columns = len(present), {}
    for row in rows:
        for key, value in core.last_info(row).items():
            if key not in columns:
                is_text = type(value) is str
                columns[key] = np.empty(count, object) if is_text else np.zeros(count, type(value))
            columns[key][row] = value
    return _flagged(columns, present)


def final_infos(games: Selection) -> Info:
    """What SAME_STEP keeps of games that are over, before it resets them."""
    core, rows, present = games
    observations = np.empty(len(present), object)
    for row in rows:
        observations[row] = core.observation(row)
    infos = selected_infos(games)
    infos |= last_infos(games)
    return _flagged({"final_obs": observations, "final_info": infos}, present)


def rows_in(infos: Info) -> Array:
    """Which rows hold a value, for infos whose keys all have the same rows."""
    return infos["_" + next(iter(infos))]


def joined_infos(parts: Sequence[Info], shares: Sequence[slice]) -> Info:
    """The infos of several cores as one. Those that are not empty have the same keys."""
    if len(parts) == 1:
        return parts[0]
    infos: Info = {}
    for part, share in zip(parts, shares, strict=True):
        if part:
            _write(infos, part, share, shares[-1].stop)
    return infos


def _write(infos: Info, part: Info, share: slice, count: int) -> None:
    for key, column in part.items():
        if isinstance(column, dict):
            _write(infos.setdefault(key, {}), column, share, count)
            continue
        if key not in infos:
            blank = np.empty if column.dtype == object else np.zeros  # None, or 0
            infos[key] = blank((count, *column.shape[1:]), column.dtype)
        infos[key][share] = column


def _infos(
    core: BaseCore, masks: Array, terms: Array, facts: Array, refusals: Array, present: Array
) -> Info:
    by_term = {name: terms[:, term] for term, name in enumerate(core.term_names)}
    columns = {
        "action_mask": masks,
        "tick": facts[:, _TICK],
        "refusal": refusals,
        "illegal_actions": facts[:, _ILLEGAL_ACTIONS],
        "reward_terms": _flagged(by_term, present),
    }
    return _flagged(columns, present)


def _flagged(columns: Info, present: Array) -> Info:
    for name in _flag_names(*columns):
        columns[name] = present.copy()  # wrappers change flags in place
    return columns


@functools.cache
def _flag_names(*keys: str) -> list[str]:
    return ["_" + key for key in keys]


@functools.cache
def _objects(names: tuple[str, ...]) -> Array:
    return np.array(names, object)
