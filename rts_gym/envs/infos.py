"""The infos of many games in Gymnasium's form: an array for each key, and a `_key` beside it that
says which rows hold a value.

`VectorEnv._add_info` builds the same a game at a time, which takes longer than a short fight.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rts_gym.envs.base import BaseCore, Info
from rts_gym.envs.report import Report


def step_infos(report: Report, core: BaseCore) -> Info:
    """`core.info` for every row of a report."""
    present = np.ones(len(report.masks), bool)
    ticks, refusals, illegal_actions = report.facts.T
    terms = dict(zip(core.term_names, report.terms.T, strict=True))
    columns = {
        "action_mask": report.masks,
        "tick": ticks,
        "refusal": np.array(core.refusal_names, object)[refusals],
        "illegal_actions": illegal_actions,
        "reward_terms": _flagged(terms, present),
    }
    return _flagged(columns, present)


def sparse_infos(infos: Sequence[Info], rows: Sequence[int], count: int) -> Info:
    """The infos of some rows out of `count`. They must all have the same keys."""
    present = np.zeros(count, bool)
    present[rows] = True
    return _gathered(infos, rows, present) if infos else {}


def _gathered(infos: Sequence[Info], rows: Sequence[int], present: NDArray[np.bool_]) -> Info:
    columns: Info = {}
    for key, sample in infos[0].items():
        if isinstance(sample, dict) and key != "final_obs":
            columns[key] = _gathered([info[key] for info in infos], rows, present)
        else:
            column = columns[key] = _blank_column(key, sample, len(present))
            for row, info in zip(rows, infos, strict=True):
                column[row] = info[key]
    return _flagged(columns, present)


def _blank_column(key: str, sample: Any, count: int) -> NDArray[Any]:
    if isinstance(sample, str) or key == "final_obs":
        return np.empty(count, object)  # of None
    if isinstance(sample, np.ndarray):
        return np.zeros((count, *sample.shape), sample.dtype)
    return np.zeros(count, type(sample))


def _flagged(columns: Info, present: NDArray[np.bool_]) -> Info:
    return columns | {"_" + key: present.copy() for key in columns}
