"""Check cases against a table of units and store them as records, and read records back."""

from collections.abc import Iterable, Sequence
from typing import Any

from rts_agents.micro.cases.cycle import prepare_cases
from rts_agents.micro.cases.records import (
    ENEMY,
    OWN,
    Attribute,
    Habit,
    Matching,
    Method,
    StoredCase,
    Task,
)
from rts_agents.micro.cases.schema import (
    EVERY_KIND,
    Action,
    Behaviours,
    Case,
    CaseBase,
    Condition,
    OwnUnit,
    Settings,
    Unit,
)
from rts_gym.arena.units import Units
from rts_gym.compiled import new_records
from rts_gym.errors import InputError
from rts_gym.files import blaming

_FIGURES = ("hp", "mana", "x", "y", "activity")


def method_of(settings: Settings) -> Any:
    """An array of one `Method`."""
    methods = new_records(Method, 1)
    method = methods[0]
    method.matching = Matching[settings.matching.upper()]
    method.formation, method.activity = settings.formation, settings.activity
    method.at_random = settings.retrieval == "random"
    method.weights = [getattr(settings.weights, each.name.lower()) for each in Attribute]
    method.weights[Attribute.ACTIVITY] *= settings.activity
    return methods


def store(base: CaseBase, units: Units) -> Any:
    """An array of `StoredCase`. An InputError names the case and the field at fault."""
    stored = new_records(StoredCase, len(base.cases))
    for number, case in enumerate(base.cases):
        with blaming(case_label(number, case.name)):
            _store_case(case, stored[number], units)
    prepare_cases(stored, units.table, method_of(base.settings))
    return stored


def case_label(number: int, name: object) -> str:
    return f"case {number + 1}" + (f" ({name[:200]!r})" if isinstance(name, str) else "")


def _store_case(case: Case, stored: Any, units: Units) -> None:
    situation = stored.situation
    _store_roll("own", case.own, situation.sides[OWN], units)
    _store_roll("enemies", case.enemies, situation.sides[ENEMY], units)
    _store_condition(case.condition, situation, units)
    for place, unit in enumerate(case.own):
        with blaming(f"own.{place}"):
            store_action(unit, unit.slot, situation, stored.solution, units)
        situation.casters |= set_of([units.kind(unit.unit)] * (unit.do == "cast"))
        situation.drinkers |= set_of([units.kind(unit.unit)] * (unit.do == "drink"))
    for name in sorted(case.behaviours, key=lambda name: name != EVERY_KIND):
        with blaming(f"behaviours.{name}"):
            store_behaviours(name, case.behaviours[name], stored.solution, units)


def set_of(numbers: Iterable[int]) -> int:
    """As the bits of a signed 64-bit integer."""
    bits = sum({1 << number for number in numbers})
    return bits - (bits >> 63 << 64)


def _store_roll(key: str, army: Sequence[Unit], roll: Any, units: Units) -> None:
    slots = [unit.slot for unit in army]
    for place, unit in enumerate(army):
        with blaming(f"{key}.{place}.unit"):
            kind, spec = units.kind(unit.unit), units.spec.units[unit.unit]
        for field, most in (("hp", spec.hp + spec.shields), ("mana", spec.mana)):
            if getattr(unit, field) > most:
                raise InputError(f"{key}.{place}.{field}: a {unit.unit} has at most {most}")
        if slots.index(unit.slot) != place:
            raise InputError(f"{key}.{place}.slot: two units have the slot {unit.slot}")
        roll.units[unit.slot] = (kind, *(getattr(unit, field) for field in _FIGURES), 0)
    roll.alive, roll.living, roll.ranked[: len(slots)] = set_of(slots), len(slots), slots


def _caster_of(spell: str, units: Units) -> int:
    casters = {each.spell.name: name for name, each in units.spec.units.items() if each.spell}
    if spell not in casters:
        raise InputError(f"the spell {spell!r} is not one of {', '.join(casters)}")
    return units.kind(casters[spell])


def _store_condition(condition: Condition, situation: Any, units: Units) -> None:
    fields = {"own": "own_kinds", "enemies": "enemy_kinds", "potions": "drinkers"}
    for key, field in fields.items():
        with blaming(f"condition.{key}"):
            situation[field] = set_of(map(units.kind, getattr(condition, key)))
    with blaming("condition.spells"):
        situation.casters = set_of(_caster_of(spell, units) for spell in condition.spells)


def store_action(action: Action, slot: int, situation: Any, solution: Any, units: Units) -> None:
    kind = situation.sides[OWN].units[slot].kind
    name, spec = units.names[kind], units.spec.units[units.names[kind]]
    if action.spell is not None:
        with blaming("spell"):
            if _caster_of(action.spell, units) != kind:
                raise InputError(f"a {name} cannot cast {action.spell}")
    if action.do == "drink" and not spec.potion:
        raise InputError(f"do: a {name} carries no potion")
    heals = action.do == "cast" and spec.spell is not None and spec.spell.effect == "heal"
    if action.target is not None and action.target not in slots_of(
        situation, OWN if heals else ENEMY
    ):
        raise InputError(
            f"target: no {'own unit' if heals else 'enemy'} has the slot {action.target}"
        )
    solution.jobs[slot] = (Task[action.do.upper()], action.target or 0, *(action.to or (0, 0)))


def store_behaviours(name: str, behaviours: Behaviours, solution: Any, units: Units) -> None:
    """Only those that were given, so that a kind's are laid over everyone's."""
    kinds = slice(None) if name == EVERY_KIND else units.kind(name)
    for key in behaviours.model_fields_set:
        solution.habits[kinds, Habit[key.upper()]] = getattr(behaviours, key)


def slots_of(situation: Any, side: int) -> list[int]:
    """The living, by rank."""
    roll = situation.sides[side]
    return roll.ranked[: roll.living].tolist()


def case_from(name: str, note: str, situation: Any, solution: Any, units: Units) -> Case:
    """The case that records hold, with no condition but what its actions need."""
    own = [
        OwnUnit(**_unit(situation, OWN, slot, units), **_action(situation, solution, slot, units))
        for slot in slots_of(situation, OWN)
    ]
    enemies = [Unit(**_unit(situation, ENEMY, slot, units)) for slot in slots_of(situation, ENEMY)]
    behaviours = {
        units.names[kind]: {each.name.lower(): row[each] for each in Habit if row[each]}
        for kind, row in enumerate(solution.habits[: len(units.names)].tolist())
        if any(row)
    }
    parts = {"own": own, "enemies": enemies, "behaviours": behaviours}
    return Case.model_validate({"name": name, "note": note} | parts)


def _unit(situation: Any, side: int, slot: int, units: Units) -> dict[str, Any]:
    sketch = situation.sides[side].units[slot]
    return {"slot": slot, "unit": units.names[sketch.kind]} | {
        field: int(sketch[field]) for field in _FIGURES
    }


def _action(situation: Any, solution: Any, slot: int, units: Units) -> dict[str, Any]:
    """A job whose target has died is to fight."""
    task, target, x, y = solution.jobs[slot].item()
    action: dict[str, Any] = {"do": Task(task).name.lower()}
    spell = units.spec.units[units.names[situation.sides[OWN].units[slot].kind]].spell
    side = ENEMY
    if task == Task.CAST and spell:
        action["spell"], side = spell.name, OWN if spell.effect == "heal" else ENEMY
    if task in (Task.ATTACK, Task.CAST):
        return action | {"target": target} if target in slots_of(situation, side) else {}
    return action | {"to": (x, y)} if task == Task.MOVE else action
