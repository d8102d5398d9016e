"""An army's power as a fuzzy integral over its unit types, for searches to judge states by.

Python loads a measure and checks that it covers a fight; compiled code then evaluates::

    measure = load_measure(None)              # the shipped one, or a file
    measure.check(bouts[0].fight, units)      # once, when the agent joins
    studies["measure"] = measure.table()      # a field declared as `measure: MeasureTable`
    fuzzy_value(fight, table, seat, study.measure)    # in a kernel
"""

from rts_agents.micro.fuzzy.integrals import Integral, MeasureTable, fuzzy_value
from rts_agents.micro.fuzzy.measure import Measure, MeasureChoice, load_measure

__all__ = ["Integral", "Measure", "MeasureChoice", "MeasureTable", "fuzzy_value", "load_measure"]
