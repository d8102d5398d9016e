"""The time of one decision of `cbr` at 14 against 14, by matching and by the number of cases.

It is a whole call from Python: describing the fight, retrieval, adaptation and the units' orders.
The cases are those of a fight's first seconds, repeated: all have 14 a side and are executable.
"""

import statistics
import time
import timeit
from typing import get_args

import numpy as np

from rts_agents.micro.cases import CaseBase, Lesson, Settings
from rts_agents.micro.cases.schema import MatchingName

SIZES = (25, 100, 1000, 10_000)


def microseconds(matching: MatchingName, size: int) -> float:
    lesson = Lesson(CaseBase(settings=Settings(matching=matching)))
    for second in range(3):
        lesson.add_case(f"second {second}")
        lesson.play()
    assert len(lesson.view.own) == len(lesson.view.enemies) == 14
    mind, bouts = lesson.mind, lesson.batch.bouts
    mind.stored = mind.stored[np.arange(size) % len(mind.stored)]
    calls = max(1000 // size, 1)
    times = timeit.repeat(lambda: mind(bouts), timer=time.thread_time, number=calls, repeat=31)
    return 1e6 * statistics.median(times) / calls


if __name__ == "__main__":
    print("cases    ", *(f"{size:8,}" for size in SIZES))
    for matching in get_args(MatchingName):
        print(f"{matching:9}", *(f"{microseconds(matching, size):8,.0f}" for size in SIZES), "µs")
