"""What the searches share: a decision's terms, the count of its work, and the value of a state."""

import math
from enum import IntEnum

from rts_agents.micro.fuzzy.integrals import MeasureTable, fuzzy_value
from rts_gym.arena.lanes import LANES
from rts_gym.arena.state import Fight, UnitTable
from rts_gym.compiled import I8, I32, I64, kernel, record
from rts_gym.compiled.bits import members

# Every search's playouts end this long after the decision, so that the evaluation has a say.
PLAYOUT_FRAMES = 240


class Evaluation(IntEnum):
    LTD = 0  # life-time damage: hit points times damage per frame (Kovarsky and Buro 2005)
    LTD2 = 1  # the same with the root of the hit points, which rewards keeping units alive
    FUZZY = 2


@record
class Study:
    """A search runs in slices, so that Python can watch the clock between them."""

    seat: I8
    evaluation: I8
    is_new: bool  # the decision's first slice is still to come
    playout_frames: I32
    work: I64  # done in this decision; a unit is about a nanosecond
    work_limit: I64  # at which this slice ends
    measure: MeasureTable


@kernel
def has_time(study: Study) -> bool:
    return study.work < study.work_limit


@kernel
def charge(study: Study, root: Fight, played: Fight) -> None:
    """Count the work of playing from `root` to `played`. The weights are fitted to timings."""
    scans = (root.armies[0].slots + root.armies[1].slots + 2 * LANES - 2) // LANES
    turns, actions = played.turns - root.turns, played.actions - root.actions
    study.work += 150 + turns * (32 + 2 * scans) + actions * (21 + 3 * scans // 2)


@kernel
def _life_time_damage(fight: Fight, table: UnitTable, seat: int, rooted: bool) -> float:
    army, total = fight.armies[seat], 0.0
    for slot in members(army.alive):
        hp = math.sqrt(army.hp[slot]) if rooted else float(army.hp[slot])
        total += hp * table.kinds[army.kind[slot]].dpf
    return total


@kernel
def evaluate(study: Study, fight: Fight, table: UnitTable) -> float:
    """The searching seat's strength less its enemy's."""
    if study.evaluation == Evaluation.FUZZY:
        return fuzzy_value(fight, table, study.seat, study.measure)
    rooted = study.evaluation == Evaluation.LTD2
    own = _life_time_damage(fight, table, study.seat, rooted)
    return own - _life_time_damage(fight, table, 1 - study.seat, rooted)
