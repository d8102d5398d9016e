"""What an agent is thinking, as blocks for the side panel."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from rts_agents.manager import Production, Team
from rts_agents.manager.messages import Request
from rts_agents.micro.cases.agent import CaseMind
from rts_baselines.window.controls import spoken
from rts_gym.envs.full.actions import action_names
from rts_gym.game.agents import Controller
from rts_gym.rules.tables import TICKS_PER_SECOND
from rts_gym.view.canvas import DIM_TEXT, clock_text
from rts_gym.view.panel import Panel

MOST_GOALS, MOST_METERS, MOST_LINES, MOST_CASES = 2, 5, 20, 3
LINE_LETTERS = 120


class Thought(NamedTuple):
    heading: str
    lines: tuple[str, ...] = ()
    remarks: tuple[str, ...] = ()  # fainter lines
    meters: tuple[tuple[str, float], ...] = ()


def draw_thoughts(panel: Panel, thoughts: list[Thought]) -> None:
    for heading, lines, remarks, meters in thoughts:
        if lines or remarks or meters:
            panel.heading(heading)
        for line in lines:
            panel.line(line)
        for remark in remarks:
            panel.line(remark, DIM_TEXT)
        for meter in meters:
            panel.meter(*meter)


def of_controller(controller: Controller | None) -> list[Thought]:
    """As of its latest decision in the first game of its batch."""
    found: Any = controller
    if hasattr(found, "actors"):
        return of_actor(found.actors[0])
    if hasattr(found, "advisers"):
        return [*of_actor(getattr(found.advisers[0][0], "team", None)), _last_action(found)]
    if hasattr(getattr(found, "policy", None), "scores"):
        return [_probabilities(found), _last_action(found)]
    return [_last_action(found)] if hasattr(found, "masks") else []


def of_mind(mind: Any, bouts: Any) -> list[Thought]:
    """In the arena. A Python agent's mind is a function with the agent for its first argument."""
    if isinstance(mind, CaseMind):
        return _cases(mind, bouts)
    return of_actor(mind.args[0]) if getattr(mind, "args", None) else []


def of_actor(actor: Any) -> list[Thought]:
    if isinstance(actor, Team):
        return list(of_managers(actor).values())
    if callable(getattr(actor, "explain", None)):
        lines = str(actor.explain()).splitlines()[:MOST_LINES]
        return [Thought("Its own account", tuple(line[:LINE_LETTERS] for line in lines))]
    return []


def of_managers(team: Team) -> dict[str, Thought]:
    """By role: the goals that each is pursuing, and its latest decision."""
    if (planner := team.planner) is None:
        return {}
    roles, thoughts = [role for role, kind in team.classes.items() if kind], {}
    for role, manager in zip(roles, planner.managers, strict=True):
        goals = [_plain_goal(goal) for goal in planner.goals_of(manager)[:MOST_GOALS]]
        if isinstance(manager, Production) and (wanted := requests_of(team)):
            goals.append(wanted)
        latest = tuple(_plain_note(note) for _, note in manager.notes[-1:])
        thoughts[role] = Thought(role.title(), tuple(goals), latest)
    return thoughts


def requests_of(team: Team) -> str:
    """What is waiting for production, the most urgent first."""
    requests = team.planner.memory.all(Request) if team.planner else ()
    names = dict.fromkeys(each.name for each in sorted(requests, key=lambda each: -each.priority))
    return spoken("wanted: " + ", ".join(list(names)[:4])) if names else ""


def likeliest(heading: str, shares: Mapping[str, float], count: int = MOST_METERS) -> Thought:
    ranked = sorted(shares.items(), key=lambda item: -item[1])[:count]
    return Thought(heading, meters=tuple((spoken(name), share) for name, share in ranked))


def _plain_goal(goal: str) -> str:
    """A line of the planner's tree without its tags, its punctuation and its numbers."""
    if timed := re.search(r"wait for has_reached\((\d+)\)", goal):
        clock = clock_text(int(timed[1]) // TICKS_PER_SECOND)
        return spoken(f"{goal[: timed.start()]}wait until {clock}")
    words = re.sub(r"\[.*|\w+\.|\b(\d+|None)\b", "", goal)
    return spoken(" ".join(re.findall(r"^\w+:|\w+", words)))


def _plain_note(note: str) -> str:
    """A message's repr, such as `EnemyStyle(name='rush')`, becomes `enemy style: rush`."""
    if message := re.fullmatch(r"([A-Z]\w+)\((.*)\)", note):
        name = re.sub(r"\B(?=[A-Z])", " ", message[1])
        note = name + ": " + re.sub(r"\w+=|[()']|, \w+=None", "", message[2])
    return spoken(note)


def _probabilities(controller: Any) -> Thought:
    [scores] = controller.policy.scores(controller.observations[:1])
    allowed = controller.masks[0] | (not controller.policy.spec.masked)
    odds = np.exp(scores[allowed] - scores[allowed].max())
    names = np.array(action_names(controller.rules))[allowed].tolist()
    return likeliest("Policy", dict(zip(names, (odds / odds.sum()).tolist(), strict=True)))


def _last_action(controller: Any) -> Thought:
    return Thought("Last action", (spoken(action_names(controller.rules)[controller.actions[0]]),))


def _cases(mind: CaseMind, bouts: Any) -> list[Thought]:
    nearest = mind.explain(bouts, MOST_CASES)
    if not nearest:
        return [Thought("Retrieved case", remarks=("none can be carried out",))]
    first, *others = (f"{case.name} (distance {case.distance:.2f})" for case in nearest)
    note = mind.base.cases[nearest[0].number].note[:LINE_LETTERS]
    return [
        Thought("Retrieved case", (first,), (note,) if note else ()),
        *([Thought("Next nearest", remarks=tuple(others))] if others else []),
    ]
