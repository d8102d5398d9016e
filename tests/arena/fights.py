"""Stage a few units, give orders, and let time pass."""

from hypothesis import strategies as st

from rts_gym.arena.agents import ScriptAgent
from rts_gym.arena.batch import Batch
from rts_gym.arena.orders import Verb, order_to
from rts_gym.arena.registry import load_agent
from rts_gym.arena.scenarios import load_scenario
from rts_gym.arena.scripts import Script
from rts_gym.arena.units import load_units

SCRIPTS = [ScriptAgent(script).name for script in Script]
HEROES = sorted(set(load_scenario("heroes-14").first))


def attack(enemy):
    return order_to(Verb.ATTACK, enemy)


def cast(target):
    return order_to(Verb.CAST, target)


class Stage:
    """Each army is a list of (name, x, y), and follows orders unless it is given an agent."""

    def __init__(self, west, east, agents=(None, None), units=None, **changes):
        first, second = ([name for name, _, _ in army] for army in (west, east))
        scenario = load_scenario("marines-3", first=first, second=second, stagger=False, **changes)
        self.batch = Batch(1, units)
        self.batch.start(0, scenario, 0, [agent and load_agent(agent) for agent in agents])
        self.fight = self.batch.bouts[0].fight
        self.west, self.east = self.fight.armies
        for army, placed in ((self.west, west), (self.east, east)):
            for slot, (_, x, y) in enumerate(placed):
                army.x[slot], army.y[slot] = x, y

    def run(self, frames, west=(), east=()):
        self.batch.order(0, 0, west)
        self.batch.order(0, 1, east)
        self.batch.advance(frames)

    def wounds(self, army):
        whole = self.batch.units.table[0].kinds["hp"][army.kind]
        return (whole - army.hp)[: army.slots].tolist()


def rosters(most=12, names=None):
    return st.lists(st.sampled_from(names or load_units().names), min_size=1, max_size=most)


@st.composite
def scenarios(draw, most=12, names=None):
    armies = {side: draw(rosters(most, names)) for side in ("first", "second")}
    switches = {key: draw(st.booleans()) for key in ("scatter", "shift", "stagger", "mirrored")}
    return load_scenario("marines-3", gap=draw(st.sampled_from([0, 480])), **armies, **switches)
