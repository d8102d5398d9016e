"""Managers, and the decorators that say when their behaviours are tried."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

if TYPE_CHECKING:
    from rts_agents.planner.memory import Memory
    from rts_agents.planner.steps import Step


NOTES_KEPT = 5


@dataclass(frozen=True)
class _Daemon:
    priority: int


@dataclass(frozen=True)
class _Alternative:
    goal: str
    specificity: int


def daemon[RootBehaviour: Callable[[Any], Step | None]](
    *, priority: int = 0
) -> Callable[[RootBehaviour], RootBehaviour]:
    """Pursue this behaviour's goal for ever: whenever it ends, it restarts in the next cycle."""
    return _marker(_Daemon(priority))


def alternative[Behaviour: Callable[..., Step | None]](
    goal: Callable[..., Step | None], *, specificity: int = 0
) -> Callable[[Behaviour], Behaviour]:
    """Offer this behaviour as another way to reach `goal`, whose own method has specificity 0."""
    return _marker(_Alternative(goal.__name__, specificity))


def _marker[Behaviour: Callable[..., Step | None]](
    role: _Daemon | _Alternative,
) -> Callable[[Behaviour], Behaviour]:
    def mark(method: Behaviour) -> Behaviour:
        if "planner_role" in vars(method):
            raise TypeError(f"{method.__name__} takes only one @daemon or @alternative")
        vars(method)["planner_role"] = role
        return method

    return mark


class Manager[View]:
    """One competence of an agent, whose methods are its behaviours, conditions and acts.

    A behaviour returns the step to carry out, or None if its precondition does not hold.
    An override keeps the decorator of the method it overrides, unless it has its own.
    """

    # The planner sets these three, so subclasses need not call __init__.
    memory: Memory
    view: View
    cycle_number: int

    notes: tuple[tuple[int, str], ...] = ()  # (cycle, decision), oldest first

    daemon_priorities: ClassVar[dict[str, int]] = {}
    # For each goal with alternatives: its behaviours, grouped by falling specificity.
    ranked_behaviours: ClassVar[dict[str, list[list[str]]]] = {}

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        roles = {
            name: member.planner_role
            for base in reversed(cls.__mro__)
            for name, member in vars(base).items()
            if hasattr(member, "planner_role")
        }
        cls.daemon_priorities = {
            name: role.priority for name, role in roles.items() if isinstance(role, _Daemon)
        }
        specificities: dict[str, dict[str, int]] = {}
        for name, role in roles.items():
            if isinstance(role, _Alternative):
                specificities.setdefault(role.goal, {role.goal: 0})[name] = role.specificity
        cls.ranked_behaviours = {goal: _ranked(found) for goal, found in specificities.items()}

    def note(self, decision: str) -> None:
        """Keep a decision for Planner.decisions(), unless it repeats the last one."""
        if not self.notes or self.notes[-1][1] != decision:
            self.notes = (*self.notes, (self.cycle_number, decision))[-NOTES_KEPT:]

    def __getstate__(self) -> dict[str, Any]:
        # The view belongs to the game, and every cycle brings it anew.
        return {name: value for name, value in vars(self).items() if name != "view"}


def _ranked(specificities: dict[str, int]) -> list[list[str]]:
    return [
        [name for name, specificity in specificities.items() if specificity == rank]
        for rank in sorted(set(specificities.values()), reverse=True)
    ]
